"""How a count ends, and that it names every fate."""

import pytest

import consensus as cs


def test_meek_does_not_deal_again_after_the_last_exclusion():
    votes = cs.RankedProfile.from_orders({("Ash",): 3, ("Birch",): 3})
    before, last = cs.elect(votes, "meek-stv", seats=1).stages
    assert (last.candidate, last.tallies, last.threshold) == ("Birch", before.tallies, before.threshold)


@pytest.mark.parametrize("rule", ["scottish-stv", "droop-stv", "meek-stv"])
def test_those_whom_the_quotas_bar_go_before_anyone_is_the_last_standing(rule):
    votes = cs.RankedProfile.from_orders({("A",): 40, ("B",): 16, ("C",): 15, ("D",): 10, ("E",): 8})
    result = cs.elect(votes.with_attributes({"sex": "MMMFF"}), rule, seats=3, quotas="sex=F >= 2")
    assert {stage.candidate for stage in result.stages if stage.action == "doomed"} == {"B", "C"}
    assert set(result.stages[-1].elected) == {"D", "E"}
