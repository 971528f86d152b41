"""Stable lotteries against every objection, and the seeded draw that all lotteries share."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus.lottery.objections import Objections, UnfinishedError
from consensus.results.lottery import CommitteeLottery
from tests.cli import as_json, run
from tests.reference import seats as naive

NAMES = "abcdefg"
weights = st.integers(1, 9)


def assert_stable(result, voters):
    chances = [Fraction(str(chance)) for chance in result.lottery.chances]
    lottery = list(zip(result.lottery.committees, chances, strict=True))
    assert sum(chances) == 1
    assert {len(set(names)) for names in result.lottery.committees} == {result.seats}
    ratio = naive.blocking_ratio(
        result.profile.candidates, result.seats, voters, lottery, result.stable_up_to
    )
    assert result.blocking_ratio == ratio < 1


def approving(ballots):
    return [
        (weight, lambda names, ballot=ballot: len({*ballot} & {*names})) for ballot, weight in ballots.items()
    ]


def ranking(ballots):
    def worth(order):
        return lambda names: -min(order.index(name) if name in order else len(order) for name in names)

    return [(weight, worth(order)) for order, weight in ballots.items()]


@pytest.mark.parametrize("first_guess", ["good", "poor"])
@given(
    st.dictionaries(st.frozensets(st.sampled_from(NAMES)), weights, min_size=1, max_size=7), st.integers(1, 5)
)
def test_no_set_blocks_a_lottery_on_approvals(first_guess, ballots, seats):
    votes = cs.ApprovalProfile.from_sets(ballots, candidates=list(NAMES))
    with pytest.MonkeyPatch.context() as patch:
        if first_guess == "poor":  # a good one is hardly ever blocked, and then no game is played
            patch.setattr("consensus.lottery.stable._first_guess", lambda _: tuple(range(seats)))
        result = cs.stable_lottery(votes, seats=seats)
    assert (result.stable_up_to, result.ratio_is_exact) == (seats, True)
    assert_stable(result, approving(ballots))


@given(
    st.dictionaries(
        st.lists(st.sampled_from(NAMES), unique=True).map(tuple), weights, min_size=1, max_size=7
    ),
    st.integers(1, 4),
)
def test_no_set_blocks_a_lottery_on_rankings(ballots, seats):
    votes = cs.RankedProfile.from_orders(ballots, candidates=list(NAMES))
    assert_stable(cs.stable_lottery(votes, seats=seats), ranking(ballots))


@pytest.mark.parametrize(("blocs", "size", "seats"), [(2, 3, 3), (2, 4, 3), (3, 4, 4), (3, 5, 4)])
def test_a_lottery_is_stable_where_every_committee_is_blocked(blocs, size, seats):
    ballots = {
        tuple(f"c{bloc}{(start + step) % size}" for step in range(size)): 1
        for bloc in range(blocs)
        for start in range(size)
    }
    result = cs.elect(cs.RankedProfile.from_orders(ballots), "stable-lottery", seats=seats, seed="x")
    assert len(result.lottery.committees) > 1
    assert result.committee in result.lottery.committees
    assert_stable(result, ranking(ballots))


def test_it_says_how_far_it_got(monkeypatch):
    rng = random.Random(0)
    ballots = {frozenset(rng.sample(NAMES, 4)): rng.randint(1, 9) for _ in range(20)}
    votes, search = cs.ApprovalProfile.from_sets(ballots), Objections.search

    def small_sets_only(self, size, above=0.0):
        if size > 2:
            raise UnfinishedError
        search(self, size, above)

    monkeypatch.setattr(Objections, "search", small_sets_only)
    result = cs.stable_lottery(votes, seats=4)
    assert (result.stable_up_to, result.status) == (2, "bounded")
    assert_stable(result, approving(ballots))
    monkeypatch.setattr("consensus.lottery.stable._STEPS_A_SECOND", 0)
    assert not cs.stable_lottery(votes, seats=4).ratio_is_exact


def test_the_command_draws_only_with_a_seed_and_can_publish(tmp_path):
    call = "elect elections/garden.cat -k 3 --rule stable-lottery"
    assert "committee" not in as_json(call)
    assert len(as_json(f"{call} --seed dawn --publish {tmp_path / 'out'}")["committee"]) == 3
    assert run(f"check {tmp_path / 'out'}").exit_code == 0
    for flag in ("--all", "--stability", "--axiom jr"):
        assert "has no use for" in run(f"{call} {flag}").output


def test_seeds_draw_what_they_drew_in_release_0_2():
    lottery = CommitteeLottery((("a",), ("b",), ("c",)), (0.5, 0.3, 0.2))
    assert "".join(lottery.draw(seed)[0] for seed in [*range(12), "dawn"]) == "aabcaaabaacca"


def test_re_open_nominations_is_not_seated_as_a_person():
    votes = cs.RankedProfile.from_orders({("Re-open nominations",): 5, ("Ash",): 2})
    with pytest.raises(cs.InputError, match="cannot leave a seat vacant"):
        cs.stable_lottery(votes, seats=1)
