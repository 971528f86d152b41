"""A tie says who tied."""

import pytest

import consensus as cs
from consensus import report

LEVEL = cs.RankedProfile.from_orders({("Ash",): 10, ("Birch", "Cedar"): 6, ("Cedar", "Birch"): 6})


@pytest.mark.parametrize(
    ("order", "winner", "loser"), [("Birch", "Birch", "Cedar"), ("Cedar", "Cedar", "Birch")]
)
def test_an_exclusion_by_lot_is_listed(order, winner, loser):
    keys = cs.elect(LEVEL, seats=1, tie_break=order).to_dict()
    assert keys["committee"] == [winner]
    assert keys["ties"] == [
        {"stage": 2, "purpose": "exclusion", "among": ["Birch", "Cedar"], "chosen": loser}
    ]


def test_the_text_names_the_tied_and_what_to_type():
    text = report.as_text(cs.elect(LEVEL, seats=1), 500)
    assert "Stage 2: Birch and Cedar were tied, and the tie-break excluded Cedar." in text
    assert "tie_break='Birch,Cedar'" in text


def test_a_tie_that_an_earlier_stage_settles_needs_no_lot():
    votes = cs.RankedProfile.from_orders({("A",): 9, ("B",): 5, ("C",): 4, ("D", "C"): 1})
    assert cs.elect(votes, "stv", seats=1).lots == ()
    assert cs.elect(votes, "wigm-stv", seats=1).lots == (cs.Lot(3, "exclusion", ("B", "C"), "C"),)


@pytest.mark.parametrize("rule", ["schulze", "kemeny", "borda", "sntv", "ear", "borda-cc"])
def test_a_rule_without_stages_names_all_who_tied(rule):
    cycle = cs.RankedProfile.from_orders([list("ABCD"), list("BCAD"), list("CABD")])
    assert cs.elect(cycle, rule, seats=1, tie_break="B").lots == (cs.Lot(None, "seat", ("A", "B", "C"), "B"),)


def test_a_points_rule_names_all_who_tied_among_many():
    votes = cs.ApprovalProfile.from_sets([range(1, 30)], candidates=40)
    assert [len(lot.among) for lot in cs.elect(votes, "av", seats=2).lots] == [29, 29]


def test_a_condorcet_rule_shows_the_votes_head_to_head():
    result = cs.elect(cs.RankedProfile.from_orders({tuple("ABC"): 5, tuple("BCA"): 3}), "schulze", seats=1)
    assert result.to_dict()["pairwise"] == [[0, 5, 5], [3, 0, 8], [3, 0, 0]]
    assert "2. B 3 - 8*" in " ".join(report.as_text(result).split())
    assert "pairwise" not in cs.elect(result.profile, "borda", seats=1).to_dict()
