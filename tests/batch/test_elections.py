"""An array of elections gives what the single calls give."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import batch, study
from consensus.batch.stacked import _FORMS, _ONE_AT_A_TIME
from consensus.core.jit import Kernel
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES
from tests.rules import ON_BALLOTS, entry

NAMES = [rule.example if rule.needs_setting else name for name, rule in ON_BALLOTS.items()]
STACKED = [name for name in NAMES if entry(name).name in _FORMS]
WEIGHTS = [
    None,
    None,
    [1, 2, 3],
    [Fraction(1, 3), 0.5, 2],
    [0, 1, 2],
    [10**7, 10**7 + 1],
    [2**70, 2**70 + 1, 1],
]


@st.composite
def arrays(draw, kind, count=8):
    """Few voters, who often agree, so that ties are common. Orders may be short or blank."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    voters, size = int(random.integers(1, 10)), int(random.integers(1, 7))
    if kind == "approval":
        array = random.random((count, voters, size)) < random.choice([0.2, 0.5])
    else:
        array = np.argsort(random.random((count, voters, size)))
        if draw(st.booleans()):
            array[np.arange(size) >= random.integers(0, size + 1, (count, voters, 1))] = -1
    if draw(st.booleans()):
        array = array[:, random.integers(0, voters, voters)]
    choices = draw(st.sampled_from(WEIGHTS))
    weights = choices and random.choice(np.array(choices, object), (count, voters))
    return array, weights, int(random.choice([1, random.integers(1, size + 1)]))


def profiles(array, weights):
    for number, ballots in enumerate(array):
        options = {"candidates": array.shape[2], "weights": None if weights is None else weights[number]}
        if array.dtype == bool:
            yield cs.ApprovalProfile.from_matrix(ballots, **options)
        else:
            yield cs.RankedProfile.from_orders([row[row >= 0].tolist() for row in ballots], **options)


def assert_as_single(rule, array, weights, seats):
    options = {"voter_weights": weights, "candidates": array.shape[2]}
    seats = 1 if entry(rule).one_seat else seats
    singles = [cs.elect(profile, rule, seats=seats, all_tied=True) for profile in profiles(array, weights)]
    for ties in (False, True):
        found = batch.elect(array, rule, seats=seats, ties=ties, **options)
        assert found.committees.tolist() == [sorted(map(int, single.committee)) for single in singles]
    assert found.tied.tolist() == [bool(single.tied) for single in singles]
    if entry(rule).name in RANKING_RULES:
        singles = [cs.rank(profile, rule, all_tied=True) for profile in profiles(array, weights)]
        found = batch.rank(array, rule, ties=True, **options)
        assert found.rankings.tolist() == [list(map(int, single.ranking)) for single in singles]
        assert found.tied.tolist() == [bool(single.tied) for single in singles]


@pytest.mark.parametrize("rule", [*STACKED, "rrf:1/2"])
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_a_stacked_rule_gives_what_its_single_call_gives(rule, data):
    assert_as_single(rule, *data.draw(arrays(entry(rule).ballots)))


@pytest.mark.parametrize("rule", [name for name in NAMES if name not in STACKED])
@settings(max_examples=2)
@given(data=st.data())
def test_any_other_rule_is_counted_one_by_one(rule, data):
    assert_as_single(rule, *data.draw(arrays(entry(rule).ballots, count=3)))


@pytest.mark.parametrize("rule", STACKED)
def test_both_forms_of_the_kernels_agree(rule, monkeypatch):
    array = study.generate("urn", voters=8, candidates=5, count=40, ballots=entry(rule).ballots)
    found = []
    for compiled in (False, True):
        monkeypatch.setattr(Kernel, "_worth_compiling", lambda *_, compiled=compiled: compiled)
        result = batch.elect(array, rule, seats=1 if entry(rule).name in _ONE_AT_A_TIME else 2)
        found.append(result.committees.tolist())
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "axiom", [name for name, each in AXIOMS.items() if each.ballots in ("approval", "ranked")]
)
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data())
def test_an_axiom_gives_what_its_single_call_gives(axiom, data):
    array, weights, seats = data.draw(arrays(AXIOMS[axiom].ballots))
    committees = np.argsort(np.random.default_rng(seats).random((len(array), array.shape[2])))[:, :seats]
    wanted = [
        cs.check_committee(profile, committee.tolist(), axioms=axiom).axioms[axiom].holds
        for profile, committee in zip(profiles(array, weights), committees, strict=True)
    ]
    found = batch.check(array, committees, axiom, voter_weights=weights, candidates=array.shape[2])
    assert found.holds.tolist() == wanted


@given(arrays("ranked"))
def test_condorcet_winners(drawn):
    array, weights, _ = drawn
    wanted = [int(cs.condorcet_winner(profile) or -1) for profile in profiles(array, weights)]
    assert batch.condorcet_winners(array, voter_weights=weights, candidates=array.shape[2]).tolist() == wanted


def test_lists_parts_and_an_executor_change_nothing(monkeypatch):
    marks = study.generate(voters=6, candidates=5, count=50, ballots="approval")
    wanted = batch.elect(marks, "pav", seats=2).committees.tolist()
    monkeypatch.setattr("consensus.batch.elections._CELLS_AT_ONCE", 200)
    for same in (marks.tolist(), marks.astype(int).tolist(), list(marks), np.asfortranarray(marks)):
        assert batch.elect(same, "pav", seats=2).committees.tolist() == wanted
    monkeypatch.setattr("consensus.run.sharing._TRIAL", -1)
    monkeypatch.setattr("consensus.run.sharing.WORTH_SHARING", 0)
    with ThreadPoolExecutor(2) as executor:
        assert batch.elect(marks, "pav", seats=2, executor=executor).committees.tolist() == wanted


@pytest.mark.parametrize("rule", [name for name in RULES if name not in ON_BALLOTS])
def test_a_rule_for_scores_takes_an_array_of_them(rule):
    scores = np.random.default_rng(0).integers(0, 6, (4, 3, 5))
    singles = [cs.elect(cs.ScoreSheet.from_scores(sheet), rule, seats=2) for sheet in scores]
    wanted = [list(map(int, single.committee)) for single in singles]
    assert batch.elect(scores, rule, seats=2).committees.tolist() == wanted


def test_a_function_is_a_rule():
    marks = study.generate(voters=6, candidates=5, count=5, ballots="approval")
    own = batch.elect(marks, lambda profile: cs.av(profile, seats=2).committee, seats=2)
    assert own.committees.tolist() == batch.elect(marks, "av", seats=2).committees.tolist()


def test_a_search_that_the_time_limit_ends_is_marked():
    orders = study.generate(voters=5, candidates=150, count=2)
    assert batch.rank(orders, "kemeny", time_limit=0).unsettled.all()
    assert not batch.rank(orders, "borda", time_limit=0).unsettled.any()


def test_no_elections_give_no_rows():
    assert batch.elect(np.zeros((0, 3, 4), bool), "av", seats=2).committees.shape == (0, 2)
    assert batch.rank(np.zeros((0, 3, 4), int), "borda").rankings.shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: batch.elect([[[1, 0], [1]]], "av", seats=1), "one shape.*elections × voters × candidates"),
        (lambda: batch.elect([[1, 0], [0, 1]], "av", seats=1), r"shape \(2, 2\).*elections × voters"),
        (lambda: batch.elect([[{0, 1}, {1, 0}]], "av", seats=1), "elections × voters × candidates"),
        (lambda: batch.elect([[[0, 2, 1]]], "av", seats=1), "more than 0 and 1"),
        (lambda: batch.elect([[[0.5, 1]]], "av", seats=1), "holds float64"),
        (lambda: batch.elect([[[True, False]]], "stv", seats=1), "holds bool.*voters × places"),
        (lambda: batch.elect([[[1, 0]]], "av", seats=3), "from 1 to 2"),
        (lambda: batch.elect([[[1, 0]]], "av", seats=1, voter_weights=[1, 2]), r"the shape \(1,\)"),
        (lambda: batch.elect([[[1, 0]]], "av", seats=1, voter_weights=[-1]), "negative"),
        (lambda: batch.rank([[[0, 1], [1, 1]]]), "voter 1 of election 0 ranks a candidate twice"),
        (lambda: batch.rank([[[1, 2, 3]]]), "numbers from 0"),
        (lambda: batch.rank([[[0, -2]]]), "no candidate -2"),
        (lambda: batch.rank([[[0, 5]]], candidates=3), "no candidate 5"),
        (lambda: batch.rank([[["a", "b"]]]), "candidate numbers"),
        (lambda: batch.rank([[[0, 1]]], "stv"), "gives no ranking"),
        (lambda: batch.check([[[1, 0]]], [[0, 0]], "jr"), "twice"),
        (lambda: batch.check([[[1, 0]]], [[2]], "jr"), "no candidate"),
        (lambda: batch.check([[[1, 0]]], [0], "jr"), "1 rows? of"),
    ],
)
def test_a_bad_array_gets_one_error(call, message):
    with pytest.raises(cs.InputError, match=message):
        call()


@pytest.mark.parametrize("model", ["impartial", "mallows", "urn", "euclidean", "party-list", "thurstone"])
@pytest.mark.parametrize("ballots", ["ranked", "approval"])
def test_an_array_of_one_election_is_that_election(model, ballots):
    options = {"voters": 30, "candidates": 6, "ballots": ballots, "seed": 3}
    (drawn,) = profiles(study.generate(model, count=1, **options), None)
    single = study.generate(model, **options)
    assert (drawn.counts.tolist(), drawn.ballots.entries.tolist()) == (
        single.counts.tolist(),
        single.ballots.entries.tolist(),
    )


@pytest.mark.parametrize(("model", "parameter"), [("urn", {"alpha": 1e6}), ("euclidean", {"dimensions": 1})])
def test_each_election_has_an_urn_or_a_map_of_its_own(model, parameter):
    orders = study.generate(model, voters=9, candidates=4, count=500, **parameter)
    winners = batch.condorcet_winners(orders)  # there always is one, in a unanimous or single-peaked election
    assert np.bincount(winners).min() > 80
