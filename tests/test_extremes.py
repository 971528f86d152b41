"""Every rule and tester at the edges: the exact answer or a clear refusal."""

import itertools

import numpy as np
import pytest

import consensus as cs
from consensus.run.catalog import AXIOMS
from consensus.run.testers import verdict_of
from tests.rules import RULE_NAMES, entry

every_rule = pytest.mark.parametrize("rule", RULE_NAMES)
ORDERS = [list(order) for order in ("ABCDE", "BCADE", "DECAB", "ECBAD", "CADBE")]
HUGE = [2**31, 2**53 // 20, 2**63 // 10**11, 2**63 // 1000, 2**63 // 24, 2**63 // 23, 2**63, 10**90]


def build(kind, ballots, **options):
    if kind == "ranked":
        return cs.RankedProfile.from_orders(ballots, **options)
    return cs.ApprovalProfile.from_sets([set(itertools.chain(*ballot[:2])) for ballot in ballots], **options)


@every_rule
def test_huge_weights_elect_as_their_ratios_do(both_forms, rule):
    """Thresholds and districts round to whole votes, so the smallest weights here are large already."""
    results = [
        cs.elect(
            build(entry(rule).ballots, ORDERS, weights=[unit * w for w in (9, 6, 4, 3, 1)]), rule, seats=3
        )
        for unit in [10**5, *HUGE]
    ]
    assert {(result.committee, result.status) for result in results} == {
        (results[0].committee, results[0].status)
    }
    assert all(result.to_dict()["voters"] == result.profile.voters for result in results)


@pytest.mark.parametrize("rule", [rule for rule in RULE_NAMES if rule not in ("minimax-av", "bradley-terry")])
@pytest.mark.parametrize("unit", [2**53, 2**62 - 1, 2**62, 2**63, 10**90])
def test_one_vote_decides_among_huge_weights(searching, rule, unit):
    profile = build(entry(rule).ballots, [["A"], ["B"]], weights=[unit, unit + 1], candidates="ABC")
    result = cs.elect(profile, rule, seats=1)
    assert (result.committee, result.tied) == (("B",), False)


@every_rule
@pytest.mark.parametrize("ballots", [[], [[]], [["A"]]], ids=["no ballots", "a blank one", "one"])
def test_one_candidate_is_elected(both_forms, rule, ballots):
    result = cs.elect(build(entry(rule).ballots, ballots, candidates="A"), rule, seats=1, axioms="all")
    assert (result.to_dict()["committee"], result.tied) == (["A"], False)
    assert result.status != "bounded"


@every_rule
@pytest.mark.parametrize("ballots", [[], [[]], [["ABC"]]], ids=["no ballots", "all blank", "all tied"])
def test_without_preferences_everything_is_tied(both_forms, rule, ballots):
    profile = build(entry(rule).ballots, [list(map(tuple, ballot)) for ballot in ballots], candidates="ABC")
    result = cs.elect(profile, rule, seats=2, all_tied=True, axioms="all")
    assert (result.to_dict()["committee"], len(result.committees)) == (["A", "B"], 3)
    assert result.status != "bounded"


@every_rule
def test_as_many_seats_as_candidates(searching, rule):
    result = cs.elect(build(entry(rule).ballots, ORDERS, candidates="ABCDEF"), rule, seats=6)
    assert (result.to_dict()["committee"], result.tied) == (list("ABCDEF"), False)
    assert result.status != "bounded"


@pytest.mark.parametrize("axiom", AXIOMS)
def test_verdicts_do_not_change_with_huge_weights(both_forms, axiom):
    def verdicts(unit):
        weights = np.array([9, 6, 4, 3, 1], object) * (unit // 2 * 2)
        profile = build(AXIOMS[axiom].ballots, ORDERS, weights=weights)
        return [
            verdict_of(AXIOMS[axiom], profile, pair, None).holds
            for pair in itertools.combinations("ABCDE", 2)
        ]

    assert all(verdicts(unit) == verdicts(10**5) for unit in HUGE)
