"""Each statute against a count made from its text alone, and what must hold under any statute."""

import dataclasses
import itertools
import pickle
from functools import partial

import pytest
from hypothesis import assume, given, settings, strategies as st

import consensus as cs
from consensus import Statute
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import statutes as reference
from tests.reference.committee import whole_scale, without_last_ties

COUNTS = [
    ("irv", {}, reference.irv),
    ("irv", {"batch": True}, partial(reference.irv, batch=True)),
    ("us-stv", {}, reference.us_stv),
    ("us-stv:hare", {}, partial(reference.us_stv, hare=True)),
    ("wigm-stv", {}, reference.wigm_stv),
    ("wigm-stv", {"batch": True}, partial(reference.wigm_stv, batch=True)),
    ("ers97-stv", {}, reference.ers97_stv),
    ("senate-stv", {}, reference.senate_stv),
]
each_count = pytest.mark.parametrize(
    ("rule", "options", "count"), COUNTS, ids=[" ".join([rule, *options]) for rule, options, _ in COUNTS]
)
# Long counts with many transfers need more ballots than the usual strategy draws.
crowded = st.integers(3, 8).flatmap(
    lambda size: st.lists(
        st.tuples(st.integers(1, 40), st.lists(st.integers(0, size - 1), min_size=1, unique=True)),
        min_size=6,
        max_size=16,
    ).map(lambda ballots: elections.Ranked(size, [(w, [[c] for c in order]) for w, order in ballots]))
)
contests = elections.with_seats(elections.ranked(sizes=(1, 7)) | crowded)


def papers_of(election):
    election = without_last_ties(election)
    scale = whole_scale(election)
    return [
        (
            int(weight * scale) if scale > 1 else weight,
            [t[0] for t in itertools.takewhile(lambda t: len(t) == 1, tiers)],
        )
        for weight, tiers in merged(election)
    ]


def merged(election):
    weights = {}
    for weight, tiers in election.ballots:
        key = tuple(tuple(sorted(tier)) for tier in tiers)
        weights[key] = weights.get(key, 0) + weight
    return [(weight, tiers) for tiers, weight in weights.items()]


@each_count
@given(case=contests, data=st.data())
def test_every_stage_equals_the_text(both_forms, rule, options, count, case, data):
    election, seats = case
    seats = 1 if rule == "irv" else seats
    favoured = data.draw(st.permutations(range(election.size)))
    result = cs.elect(election.profile, rule, seats=seats, tie_break=favoured, **options)
    winners, stages = count(papers_of(election), seats, favoured)
    assert numbers(result.committee) == tuple(sorted(winners))
    scale = whole_scale(without_last_ties(election))
    assert [[votes * scale for votes in stage.tallies.values()] for stage in result.stages] == stages


@each_count
@settings(max_examples=25)
@given(case=elections.with_seats(elections.ranked(sizes=(3, 5), weights=st.just(st.integers(1, 3)))))
def test_the_tied_committees_are_those_of_all_tie_break_orders(rule, options, count, case):
    election, seats = case
    seats = 1 if rule == "irv" else seats
    orders = itertools.permutations(range(election.size))
    wanted = {tuple(sorted(count(papers_of(election), seats, order)[0])) for order in orders}
    result = cs.elect(election.profile, rule, seats=seats, all_tied=True, **options)
    assert all_numbers(result.committees) == sorted(wanted)
    assert result.lots or not result.tied


@st.composite
def statutes(draw):
    def either(*choices):
        return draw(st.sampled_from(choices))

    method, decimals = either("weighted", "inclusive", "last-parcel"), either(0, 2, 9)
    values = decimals if method == "weighted" else either(None, 0, 3)
    falls = either("never", "until-a-winner", "always")
    return Statute(
        "made-up",
        threshold=Statute.Threshold(
            either("droop", "hare"), either("above", "up"), either(0, decimals), falls
        ),
        arithmetic=Statute.Arithmetic(values, decimals, either("once", "fraction-first", "product-first")),
        surplus=Statute.Surplus(
            method, either("largest", "as-elected", "together", "on-election"), either(True, False)
        ),
        exclusion=Statute.Exclusion(
            either("none", "below", "not-above"), either("at-once", "by-value", "stage-by-value")
        ),
        ties=Statute.Ties(either("latest", "earliest", "lot")),
        last_seats=Statute.LastSeats(*draw(st.tuples(st.booleans(), st.booleans(), st.booleans()))),
    )


@settings(max_examples=300)
@given(statutes(), contests, st.data())
def test_any_statute_fills_the_seats_lawfully_and_keeps_every_vote(statute, case, data):
    election, seats = case
    teams = data.draw(st.lists(st.sampled_from("XY"), min_size=election.size, max_size=election.size))
    most = data.draw(st.integers(1, seats))
    assume(sum(min(most, teams.count(team)) for team in "XY") >= seats)
    profile = election.profile.with_attributes({"team": teams})
    result = cs.elect(profile, statute, seats=seats, quotas=f"team <= {most}")
    assert len(result.committee) == seats
    assert all(sum(teams[c] == team for c in numbers(result.committee)) <= most for team in "XY")
    valid = sum(weight for weight, tiers in election.ballots if tiers and len(tiers[0]) == 1)
    for stage in result.stages:
        assert sum(stage.tallies.values()) + stage.exhausted == valid
        assert min(stage.tallies.values()) >= 0
        assert stage.exhausted >= stage.lost


@pytest.mark.parametrize("rule", [*cs.STATUTES, "meek-stv", "ear", None])
@settings(max_examples=25)
@given(case=elections.with_seats(elections.ranked(sizes=(3, 6), ties=False)))
def test_a_last_tie_of_all_who_are_left_is_a_short_ballot(rule, case):
    short, seats = case
    short = short._replace(unranked="last")
    seats = 1 if rule == "irv" else seats

    def completed(tiers):
        rest = sorted(set(range(short.size)).difference(*tiers))
        return [*tiers, rest] if len(rest) > 1 else tiers

    whole = short._replace(ballots=[(weight, completed(tiers)) for weight, tiers in short.ballots])
    one, other = (cs.elect(election.profile, rule, seats=seats) for election in (short, whole))
    assert (one.rule, one.order_elected, one.threshold) == (other.rule, other.order_elected, other.threshold)


@pytest.mark.parametrize(("rule", "seats"), [("irv", 1), ("us-stv", 2), ("wigm-stv", 2)])
def test_ties_among_the_hopeless_are_known_to_decide_nothing(rule, seats):
    votes = {(0,): 300, (1,): 290, (2,): 280, (3,): 200} | {(c, c % 3): 1 for c in range(4, 30)}
    result = cs.elect(cs.RankedProfile.from_orders(votes), rule, seats=seats)
    assert (result.tied, len(result.lots)) == (False, 25)


def test_a_statute_of_ones_own_is_recorded_and_can_go_to_a_worker():
    ours = dataclasses.replace(
        cs.STATUTES["wigm-stv"], name="ours", ties=Statute.Ties("earliest", clause="7")
    )
    result = cs.elect(cs.RankedProfile.from_orders({("Ash",): 2, ("Elm",): 1}), ours, seats=1)
    keys = pickle.loads(pickle.dumps(result)).to_dict()
    assert (keys["rule"], keys["statute"]["ties"]) == ("ours", {"clause": "7", "by": "earliest"})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Statute.Ties("backwards"), "'latest' or 'earliest' or 'lot'"),
        (lambda: Statute("x", arithmetic=Statute.Arithmetic(4, 2)), "as many decimals"),
        (lambda: Statute("x", arithmetic=Statute.Arithmetic(12, 12)), "from 0 to 9"),
        (lambda: Statute("x", arithmetic=Statute.Arithmetic(None, None)), "on-election"),
        (lambda: Statute("x", threshold=Statute.Threshold(decimals=6)), "Round the threshold"),
    ],
)
def test_a_statute_that_cannot_be_counted_is_refused(make, message):
    with pytest.raises(cs.InputError, match=message):
        make()


def test_options_that_a_rule_lacks_are_refused():
    votes = cs.RankedProfile.from_orders({("Ash",): 2, ("Elm",): 1, ("Fir",): 1})
    with pytest.raises(cs.InputError, match="us-stv"):
        cs.elect(votes, "irv", seats=2)
    with pytest.raises(cs.InputError, match="no use for batch"):
        cs.elect(votes, "senate-stv", seats=2, batch=True)
    with pytest.raises(cs.InputError, match="name of its own"):
        cs.elect(votes, dataclasses.replace(cs.STATUTES["irv"], ties=Statute.Ties()), seats=1)
    assert cs.elect(votes, "irv").committee == ("Ash",)
