"""Made-up files in every format and layout, through the command. cases.jsonl has the right values."""

import json
import shlex
from fractions import Fraction

import pytest

from tests.cli import as_json, run
from tests.formats import EXAMPLES

CASES = [json.loads(line) for line in (EXAMPLES / "cases.jsonl").read_text("utf-8").splitlines()]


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
    monkeypatch.chdir(EXAMPLES)
    got = as_json(shlex.join(case["command"]))
    assert "@example" not in str(got)
    for key, wanted in case["expect"].items():
        if key == "ballots":
            assert in_order(got[key]) == in_order(wanted)
        elif key == "candidates":
            assert sorted(got[key]) == sorted(wanted)
        elif key == "committees":
            assert sorted(got["committee"]) in wanted
        elif key == "rankings":
            assert got["ranking"] in wanted
        else:
            assert got[key] == wanted


@cases("refuse")
def test_refusals(case, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    result = run(shlex.join(case["command"]))
    assert (result.exit_code, result.stdout) == (case["exit"], "")
    assert [word for word in [case["command"][1], *case["mentions"]] if word not in result.stderr] == []
