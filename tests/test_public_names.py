"""The library as it is seen from outside: its names, its help, and its tables."""

import doctest
import inspect
import pickle
import re

import pytest

import consensus as cs
from consensus import report, study, testing
from consensus.run.functions import NAMED
from tests.cli import ROOT

FUNCTIONS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (cs, cs.batch, study, report, testing)
    for name in module.__all__
    if inspect.isfunction(getattr(module, name))
}


def test_the_stub_declares_each_rule():
    stub = (ROOT / "consensus/__init__.pyi").read_text("utf-8")
    declared = dict(re.findall(r"^(\w+): (Ranking|Committee)Rule$", stub, re.MULTILINE))
    assert declared == {name: rule.gives.title() for name, rule in NAMED.items()}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_lists_each_parameter_and_has_an_example(name):
    text = inspect.getdoc(FUNCTIONS[name])
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    assert [
        key for key in parameters if not re.search(rf"^\W*(\w+, )*{key}(, \w+)*:", text, re.MULTILINE)
    ] == []
    assert ">>>" in text


@pytest.mark.parametrize("name", [*NAMED, "fair_kemeny", "fair_borda", "fair_copeland", "fair_schulze"])
def test_the_example_of_a_rule_runs(name, doctest_namespace):
    example = doctest.DocTestParser().get_doctest(getattr(cs, name).__doc__, doctest_namespace, name, None, 0)
    assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0


def test_a_rule_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps([cs.pav, cs.fair_borda])) == [cs.pav, cs.fair_borda]


def test_a_rule_takes_a_path():
    assert cs.scottish_stv(ROOT / "elections/club.blt").committee == ("Ash", "Cedar", "Fir")


@pytest.mark.parametrize("backend", ["pandas", "polars"])
def test_results_become_frames(backend):
    club = ROOT / "elections/club.blt"
    count = cs.elect(club)
    assert list(count.to_frame(backend)["stage_2"])[:2] == [26, 14]
    assert list(cs.shortlist([1, 3, 2], 2, rule="plain").to_frame(backend)["candidate"]) == ["1", "2"]
    assert len(study.stability(count, samples=2).to_frame(backend)) == 6
    assert list(study.compare_files(club, "stv,meek").to_frame(backend)["rule"]) == [
        "scottish-stv",
        "meek-stv",
    ]


def test_a_profile_shows_in_a_notebook_as_text():
    profile = cs.RankedProfile.from_orders([["<b>Ash", "Elm"]]).with_attributes({"team": ["X", "Y"]})
    assert "<td>&lt;b&gt;Ash</td><td>X</td>" in profile._repr_html_()
