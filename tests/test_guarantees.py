"""The table of rules against axioms: each yes is a property, and each no a stored election."""

import json
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from consensus import testing
from consensus.run.catalog import AXIOMS, COMMITTEE_RULES, RANKING_RULES, RULES, guarantees
from tests import elections
from tests.cli import ROOT
from tests.reference import axioms
from tests.rules import ON_BALLOTS, by_name

STORED = json.loads(Path(__file__).with_name("counter_examples.json").read_text())
REFUTED = {(case["rule"], axiom): case for case in STORED for axiom in case["fails"]}


def drawn(rule):
    strategy = testing.ranked_elections if RULES[rule].ballots == "ranked" else testing.approval_elections
    return elections.any_weights.flatmap(lambda weights: strategy(candidates=(3, 7), weights=weights))


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.promises])
@given(data=st.data())
def test_each_yes(rule, data):
    election = data.draw(drawn(rule))
    result = by_name(rule, all_tied=rule in COMMITTEE_RULES)(election.profile)
    for axiom in guarantees(RULES[rule]):
        testing.assert_satisfies(lambda _: result, axiom, election)


@given(testing.approval_elections(candidates=(3, 7)))
def test_monroe_has_pjr_when_the_seats_divide_the_voters(election):
    election = election._replace(
        ballots=[(weight * election.seats, ballot) for weight, ballot in election.ballots]
    )
    committee = elections.numbers(by_name("monroe")(election.profile).committee)
    assert axioms.represents(election, committee, "pjr")


@pytest.mark.parametrize(("rule", "axiom"), REFUTED)
def test_each_no(rule, axiom):
    case = REFUTED[rule, axiom]
    kind = testing.RankedElection if RULES[rule].ballots == "ranked" else testing.ApprovalElection
    with pytest.raises(AssertionError, match=f"fails {axiom}|beats all"):
        testing.assert_satisfies(
            by_name(rule), axiom, kind(case["size"], case["ballots"], seats=case["seats"])
        )


def table(rules, columns):
    def cell(rule, axiom):
        promised = axiom in guarantees(RULES[rule])
        assert promised != ((rule, axiom) in REFUTED), (
            f"{rule} needs a promise of {axiom} or a counter-example"
        )
        return "**yes**" if promised else "no"

    headings = [axiom.removesuffix("-representation") for axiom in columns]
    rows = [
        ["Rule", *headings],
        *([f"`{rule}`", *(cell(rule, axiom) for axiom in columns)] for rule in rules),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def tables():
    for kind in ("approval", "ranked"):
        rules = [name for name, rule in COMMITTEE_RULES.items() if rule.ballots == kind and name != "thiele"]
        rules = [name for name in rules if name in ON_BALLOTS and not RULES[name].one_seat]
        yield table(rules, [name for name, axiom in AXIOMS.items() if axiom.ballots == kind])
    yield table([name for name in RANKING_RULES if name in ON_BALLOTS], ["condorcet"])


def test_the_manual_shows_these_tables():
    assert "\n\n".join(tables()) in (ROOT / "docs/axioms.md").read_text("utf-8")
