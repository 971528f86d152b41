"""Made-up files in every format and layout, through the command. cases.jsonl has the right values."""

import json
import shlex
from fractions import Fraction

import pytest

from tests.cli import as_json, run
from tests.formats import EXAMPLES

CASES = [
    json.loads(line) | {"folder": folder}
    for folder in (EXAMPLES, EXAMPLES.with_name("misreads"))
    for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()
]


def cases(key):
    chosen = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", chosen, ids=[" ".join(case["command"][:2]) for case in chosen])


def in_order(ballots):
    return sorted(
        (
            Fraction(str(weight)),
            sorted(ballot) if all(isinstance(n, str) for n in ballot) else [*map(sorted, ballot)],
        )
        for weight, ballot in ballots
    )


@cases("expect")
def test_the_right_values(case, monkeypatch):
    """A case that `or_asks` may be refused with those words, and is read once it is `settled_by` options."""
    monkeypatch.chdir(case["folder"])
    command = shlex.join(case["command"])
    if "settled_by" in case:
        assert_right(as_json(f"{command} {shlex.join(case['settled_by'])}"), case)
    if "or_asks" in case and (result := run(command)).exit_code == 2:
        assert [word for word in case["or_asks"] if word not in result.stderr] == []
    else:
        assert_right(as_json(command), case)


def assert_right(got, case):
    assert "@example" not in str(got)
    for key, wanted in case["expect"].items():
        if key == "ballots":
            assert in_order(got[key]) == in_order(wanted)
        elif key == "candidates":
            assert sorted(got[key]) == sorted(wanted)
        elif key == "committees":
            assert sorted(got["committee"]) in wanted
        elif key == "tiers":
            assert list(map(sorted, got[key])) == wanted
        elif key == "rankings":
            assert got["ranking"] in wanted
        else:
            assert got[key] == wanted


@cases("refuse")
def test_refusals(case, monkeypatch):
    monkeypatch.chdir(case["folder"])
    result = run(shlex.join(case["command"]))
    assert (result.exit_code, result.stdout) == (case["exit"], "")
    assert [word for word in [case["command"][1], *case["mentions"]] if word not in result.stderr] == []
