"""A user's function serves wherever a rule's name does."""

import sys

import pytest

import consensus as cs
from consensus import report, study
from tests.cli import as_json, run

VOTES = cs.ApprovalProfile.from_sets({("A", "B"): 50, ("C",): 30, ("D",): 2})
ORDERS = cs.RankedProfile.from_orders({tuple("ABCD"): 60, tuple("CDBA"): 5}).with_attributes(
    {"team": list("XXYY")}
)


def least_approved(profile):
    by_support = sorted(zip(profile.support.tolist(), profile.candidates, strict=True))
    return [name for _, name in by_support[: profile.seats]]


def as_listed(profile):
    return profile.candidates


def test_it_elects_and_is_tested_and_shown():
    result = cs.elect(VOTES, least_approved, seats=2, axioms="jr")
    assert (result.committee, result.rule, result.tied) == (("C", "D"), "least_approved", None)
    assert result.axioms["jr"].holds is False
    assert "The rule is least_approved" in report.as_html(result)


def test_a_ranking_takes_parity_and_quotas():
    assert cs.rank(ORDERS, as_listed).ranking == tuple("ABCD")
    assert cs.rank(ORDERS, as_listed, parity=0.5).ranking == tuple("ACBD")
    assert cs.elect(ORDERS, as_listed, seats=2, quotas="team <= 1").committee == ("A", "C")


def test_a_list_of_outcomes_is_a_tie():
    result = cs.elect(ORDERS, lambda _: [["A", "B"], ["C", "A"]], seats=2, all_tied=True)
    assert (result.tied, result.committees) == (True, (("A", "B"), ("A", "C")))
    assert cs.elect(ORDERS, lambda _: [["A", "B"]], seats=2).tied is False


def test_it_is_compared_and_resampled():
    results = study.compare(
        VOTES, [cs.pav, least_approved, lambda p: ["B", "A"], lambda p: ["A", "D"]], seats=2
    ).results
    assert {rule: result.committee for rule, result in results.items()} == {
        "pav": ("A", "C"),
        "least_approved": ("C", "D"),
        "<lambda>": ("A", "B"),
        "<lambda> (2)": ("A", "D"),
    }
    assert study.stability(cs.elect(VOTES, least_approved, seats=1), samples=20).chances["D"] == 1


@pytest.mark.parametrize(
    ("rule", "quotas", "message"),
    [
        (lambda _: ["A"], (), "did not fill the 2 seats"),
        (lambda _: ["A", "Z"], (), "returned, there is no candidate 'Z'"),
        (lambda _: None, (), "returned None"),
        (lambda _: set("ABCD"), (), "everyone as a set"),
        (lambda _: ["A", "B"], "team <= 1", "breaks the quotas"),
    ],
)
def test_what_is_no_lawful_outcome_is_refused(rule, quotas, message):
    with pytest.raises(cs.InputError, match=message):
        cs.elect(ORDERS, rule, seats=2, quotas=quotas)


def test_the_command_takes_a_module_and_a_function(tmp_path, monkeypatch):
    (tmp_path / "house_rules.py").write_text(
        "def last_first(profile):\n    return profile.candidates[::-1]\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    rule = "--rule house_rules:last_first"
    ranked = as_json(f"rank elections/panel.soc {rule} --stability --samples 3")
    assert (ranked["ranking"], ranked["rule"]) == (ranked["candidates"][::-1], "house_rules:last_first")
    assert as_json(f"elect elections/panel.soc -k 1 {rule}")["committee"] == ranked["ranking"][:1]
    assert list(as_json(f"compare elections/panel.soc {rule},borda")["results"]) == [ranked["rule"], "borda"]
    assert "has no function 'first'" in run("rank elections/panel.soc --rule house_rules:first").output
    assert (
        "no rule or module 'mouse_rules'" in run("rank elections/panel.soc --rule mouse_rules:first").output
    )


def test_the_library_imports_nothing_by_name():
    with pytest.raises(cs.InputError, match="there is no rule"):
        cs.rank(ORDERS, "tests.test_own_rules:as_listed")
