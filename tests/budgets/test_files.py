"""Costs, budgets and points as files hold them."""

from fractions import Fraction

import pytest

import consensus as cs
from consensus.formats.costs import costs_of

PROJECTS = ["project_id;cost;name;category", "1;60;Pool;sport", "2;50;Track;sport,green", "3;40;Trees;green"]


@pytest.fixture
def pabulib(tmp_path):
    def write(*votes, meta=(), kind="approval", projects=PROJECTS):
        heading = "voter_id;vote;points" if kind in ("cumulative", "scoring") else "voter_id;vote"
        lines = ["META", "key;value", "budget;100", f"vote_type;{kind}", *meta, "PROJECTS", *projects]
        lines += ["VOTES", heading, *(f"{number};{vote}" for number, vote in enumerate(votes))]
        (path := tmp_path / "vote.pb").write_text("\n".join(lines), "utf-8")
        return path

    return write


def costing(cell, heading="cost"):
    return costs_of(cs.ApprovalProfile.from_sets([["Pool"]]).with_attributes({heading: [cell]}).nominees)[0]


@pytest.mark.parametrize(
    "cell", ["1250.50", "1 250,50", "1,250.50", "1.250,50", "€1250.5", "1 250,50 zł", "EUR 1250.50", 1250.5]
)
def test_a_cost_as_people_type_it(cell):
    assert costing(cell) == costing(cell, "Cost (EUR)") == Fraction(2501, 2)


def test_a_comma_after_a_dollar_sign_marks_thousands():
    assert costing("$12,000") == 12000


@pytest.mark.parametrize(
    "cells", [("12,000", "1,200,000"), ("12.000", "1.200.000,00"), ("12000", "1 200 000")]
)
def test_another_cell_can_show_which_mark_is_for_thousands(cells):
    profile = cs.ApprovalProfile.from_sets([["Pool", "Track"]]).with_attributes({"cost": cells})
    assert costs_of(profile.nominees) == (12_000, 1_200_000)


def test_pabulib_has_no_thousands(pabulib):
    assert cs.fund(pabulib("1", projects=["project_id;cost;name", "1;12.125;Pool"])).cost == 12.125


@pytest.mark.parametrize("cell", ["", "-5", "dear", "12,000", "12.000", "5k", "3 mln", "2 tys.", "10-20"])
def test_a_missing_or_doubtful_cost_names_the_project(cell):
    with pytest.raises(cs.InputError, match="'Pool'"):
        costing(cell)


def test_a_missing_budget_names_the_option():
    with pytest.raises(cs.InputError, match="budget="):
        cs.fund(cs.ApprovalProfile.from_sets([["Pool"]]).with_attributes({"cost": [1]}))


@pytest.mark.parametrize(
    ("named", "rule"),
    [
        ("greedy-threshold", "greedy"),
        ("equalshares/add1-comparison", "equal-shares"),
        ("unknown", "equal-shares"),
    ],
)
def test_the_rule_is_the_files_own(pabulib, named, rule):
    assert cs.fund(pabulib("1", meta=[f"rule;{named}"])).rule == rule


def test_no_rule_stands_in_for_an_unknown_one(pabulib):
    with pytest.raises(cs.InputError, match=r"greedy-custom.*rule="):
        cs.fund(pabulib("1", meta=["rule;greedy-custom"]))


def test_the_files_threshold_holds_unless_another_is_given(pabulib):
    path = pabulib("1,3", "1", meta=["min_project_score_threshold;2"])
    assert cs.fund(path, "greedy").reasons["Trees"].cause == "too-few-votes"
    assert cs.fund(path, "greedy", least_votes=0).funded == ("Pool", "Trees")


def test_a_project_is_in_each_of_its_categories(pabulib):
    votes = ["2,3", "2"]
    own = cs.fund(pabulib(*votes, meta=["categories;green,other", "budget_per_category;80,5"]), "greedy")
    asked = cs.fund(pabulib(*votes), "greedy", caps="category=green <= 80")
    assert own.funded == asked.funded == ("Track",)


def test_points_and_ranks_become_votes(pabulib):
    points = pabulib("1,2,1;1.5,2,9", "3,2;0,1", kind="cumulative")
    assert cs.fund(cs.read(points)).votes == {"Pool": Fraction(3, 2), "Track": 3, "Trees": 0}
    assert cs.fund(cs.read(points, withdraw="Pool")).votes == {"Track": 3, "Trees": 0}
    assert cs.fund(pabulib("1,2,3", "3", kind="ordinal")).votes == {"Pool": 3, "Track": 2, "Trees": 4}


def test_a_project_left_out_has_the_default_points(pabulib):
    assert cs.borda(pabulib("1;-5", "1;-5", "2;3", kind="scoring")).ranking == ("Track", "Trees", "Pool")
    assert cs.read(pabulib("1,2;0,4", kind="scoring")).listed() == [(1, [["Track"]])]
    assert cs.fund(pabulib("1;0", kind="scoring", meta=["default_score;2"])).votes["Trees"] == 2


def test_a_note_says_where_the_files_totals_differ(pabulib):
    result = cs.fund(pabulib("1,1", projects=["project_id;cost;name;votes", "1;60;Pool;2"]))
    assert "'Pool' has 1, where the file says 2" in dict(result.notes)["totals-differ"]


@pytest.mark.parametrize(
    ("kind", "votes"),
    [
        ("approval", ["1,2", "", "3", "1,2"]),
        ("ordinal", ["2,1", "3"]),
        ("scoring", ["1,2;0.5,3", "3,1;-1,2"]),
    ],
)
def test_a_written_file_gives_the_same_outcome(pabulib, tmp_path, kind, votes):
    meta = ["rule;greedy-no-skip", "categories;sport", "budget_per_category;70.25", "currency;PLN"]
    profile = cs.read(pabulib(*votes, kind=kind, meta=meta))
    assert cs.write(profile, tmp_path / "copy.pb") == ()
    copy = cs.read(tmp_path / "copy.pb")
    assert (copy.nominees.terms, copy.attributes) == (profile.nominees.terms, profile.attributes)
    assert cs.fund(copy).to_frame().equals(cs.fund(profile).to_frame())


def test_pabulib_holds_no_weights(tmp_path):
    profile = cs.ApprovalProfile.from_sets({("Pool",): 0.5}).with_attributes({"cost": [1]})
    with pytest.raises(cs.InputError, match="cannot hold weights"):
        cs.write(profile, tmp_path / "copy.pb")


def test_a_point_that_may_mark_thousands_is_refused_in_a_budget_or_a_cap(pabulib):
    with pytest.raises(cs.InputError, match="Write 30000 or 30"):
        cs.fund(pabulib("1"), budget="30.000")
    with pytest.raises(cs.InputError, match="no thousands separator"):
        cs.fund(pabulib("1"), caps="category <= 12.500")
    assert cs.fund(pabulib("1"), budget="60.50", caps="category <= 60.50").funded == ("Pool",)
