import itertools

from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import study
from consensus.results.studies import Point
from consensus.study.price_of_parity import _best_known
from tests.cli import ROOT, as_json


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(2, 5), st.sampled_from([{"a": "XY"}, {"a": "XY", "b": "PQ"}]))
def test_each_point_is_the_best_within_its_limit_and_the_last_is_the_least(seed, size, attributes):
    votes = study.generate(voters=5, candidates=size, attributes=attributes, bias=0.8, seed=seed)
    every = [
        Point(None, cs.check_ranking(votes, order)) for order in itertools.permutations(votes.candidates)
    ]
    points = study.frontier(cs.kemeny(votes)).points
    for point in points:
        limit = 1 if point.limit is None else point.limit
        assert point.spread <= limit
        assert point.result.disagreement == min(p.result.disagreement for p in every if p.spread <= limit)
    assert points[-1].spread == min(point.spread for point in every)


def test_a_row_is_what_its_limit_gives():
    panel = "rank elections/panel.soc --candidates elections/people.csv --rule borda"
    rows = as_json(f"{panel} --parity 0.3 --frontier")["frontier"]
    assert rows[0]["ranking"] == as_json(panel)["ranking"]
    for row in rows[1:-1]:
        assert as_json(f"{panel} --parity {row['parity_exact']}")["ranking"] == row["ranking"]


def test_a_stopped_search_borrows_from_a_tighter_limit():
    votes = study.generate(voters=5, candidates=40, attributes={"a": "XY"})
    stopped, better = cs.rank(votes, time_limit=0), cs.rank(votes)
    assert stopped.disagreement > better.disagreement
    first, _ = _best_known([Point(None, stopped), Point(0, better)])
    assert (first.result.ranking, first.result.bound) == (better.ranking, stopped.bound)


def test_no_row_costs_more_than_another_that_meets_its_limit():
    panel = cs.read(ROOT / "elections/panel.soc", candidates=ROOT / "elections/people.csv")
    points = study.frontier(cs.rank(panel, "minimax")).points[1:]
    assert all(
        a.result.disagreement <= b.result.disagreement for a in points for b in points if b.spread <= a.limit
    )
