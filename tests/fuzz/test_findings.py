"""What fuzzing has found, and that the harness still fits the parsers."""

import pytest

from tests.formats import assert_refused, ballots, read
from tests.formats.conftest import in_a_folder_of_its_own  # noqa: F401
from tests.formats.test_grammars import pabulib
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("=A:[]\n3: A > B\n", 1, "lacks its token or its name"),
        (pabulib("1;7;\n").replace("12;1,5;A", ";1,5;"), 7, "no id"),
        (pabulib("1;7;\n").partition("num_votes;\n")[2], 8, "no META"),
        ('{"title": "\\ud800"}\n1: A\n', 1, "JSON"),
    ],
)
def test_refusals(text, line, words):
    assert_refused(text, line, words)


def test_points_too_large_for_a_score():
    assert_refused(pabulib("1;12,7;1,1e999999999\n", "scoring"), 11, "points")


def test_long_runs_of_one_sign():
    """Each took time that grew with the square of its length."""
    assert ballots(read(f"1: A{' ' * 100_000}B/x > C\n")) == {"A B/x>C": 1}
    assert_refused(f"1: A > B\n1: {'[' * 100_000}#\n", 2, "is not a ballot")
    assert read(f"A{'[' * 100_000},B\n1,2\n").voters == 1
    assert read(f"rank1,rank2\n{'A' * 100_000},B\n").voters == 1


@pytest.mark.parametrize("name", TARGETS)
def test_the_harness_reaches_each_parser(name):
    assert any(TARGETS[name].run(b"\0" + seed) for seed in TARGETS[name].seeds)
