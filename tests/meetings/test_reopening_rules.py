"""Re-open nominations under the rules that count points, and in comparisons."""

import consensus as cs
from consensus import report, study
from tests.meetings.test_reopening import RON, ballots


def test_the_most_votes_elect_no_one_who_has_fewer_than_it():
    votes = ballots({("Ash",): 50, (RON,): 30, ("Birch",): 8, ("Cedar",): 7})
    result = cs.elect(votes, "sntv", seats=3)
    assert (result.committee, result.vacant, result.tied) == (("Ash",), 2, False)
    assert result.to_dict()["scores"] == {"Ash": 50, "Birch": 8, "Cedar": 7, RON: 30}


def test_rules_can_be_compared_and_an_axiom_required_beside_it():
    votes = ballots({(RON,): 90, ("Ash",): 9})
    comparison = study.compare(votes, "stv,schulze,ear", seats=2)
    assert [result.vacant for result in comparison.results.values()] == [2, 2, 2]
    assert "All the rules agree." in report.as_text(comparison)
    ticks = cs.ApprovalProfile.from_sets({(RON,): 6, ("Ash",): 5, ("Elm",): 1})
    result = cs.elect(ticks, "av", seats=3, require="jr")
    assert (result.committee, result.vacant) == (("Ash",), 2)
