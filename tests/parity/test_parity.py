import itertools
import tracemalloc
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.core.deadline import Deadline
from consensus.parity import demand, kemeny, patterns, windows
from tests import elections
from tests.cli import as_json, run
from tests.elections import numbers
from tests.reference import parity as reference
from tests.reference.ranking import best, disagreement, pairwise

REPAIRS = ["borda", "copeland", "schulze"]
PANEL = "elections/panel.soc --candidates elections/people.csv"
limits = st.sampled_from(["0", "0.1", "0.2", "1/3", "0.5", "0.75"])
fewer = settings(max_examples=50)


def repeats(column):
    """Whether it is protected unasked."""
    known = list(filter(None, column))
    return known and (len(column) <= 4 or 4 * len(set(known)) <= 3 * len(known))


@st.composite
def panels(draw, sizes=(3, 6)):
    election = draw(elections.ranked(sizes=sizes))
    values = [
        st.lists(st.sampled_from(choices), min_size=election.size, max_size=election.size).filter(repeats)
        for choices in (["x", "y"], ["p", "q", "r"], ["x", "y", ""])
    ]
    columns = draw(st.lists(st.one_of(values), min_size=1, max_size=2))
    return (
        election,
        columns,
        election.profile.with_attributes({f"a{i}": column for i, column in enumerate(columns)}),
    )


def spreads(size, columns):
    return {order: reference.unfairness(order, columns) for order in itertools.permutations(range(size))}


def biased(size, voters, seed=0, groups=(2, 3)):
    """Ballots that strongly favour the low-numbered groups."""
    rng = np.random.default_rng(seed)
    columns = [rng.integers(0, count, size) for count in groups]
    merit = sum(columns) + rng.standard_normal(size)
    orders = np.argsort(merit + 0.7 * rng.standard_normal((voters, size)), axis=1)
    return cs.RankedProfile.from_orders(orders).with_attributes(
        {f"a{i}": c.tolist() for i, c in enumerate(columns)}
    )


@given(panels(), st.randoms())
def test_the_measures_equal_the_definition(panel, random):
    election, columns, profile = panel
    order = random.sample(range(election.size), election.size)
    fairness = cs.check_ranking(profile, order, parity="0.4").fairness
    assert list(fairness.fpr.values()) == [reference.shares(order, column) for column in columns]
    assert list(fairness.arp.values()) == [reference.spread(order, column) for column in columns]
    assert fairness.irp == reference.spread(order, list(zip(*columns, strict=True)))
    assert fairness.holds == (reference.unfairness(order, columns) <= Fraction(2, 5))


@pytest.mark.parametrize("tiny", [9, 0], ids=["by prefixes", "by relaxation"])
@fewer
@given(panels(), limits)
def test_fair_kemeny_gives_every_fair_optimum_or_the_least_limit(both_forms, monkeypatch, tiny, panel, limit):
    monkeypatch.setattr(kemeny, "_TINY", tiny)
    (election, columns, profile), pairs = panel, pairwise(panel[0])
    unfairness = spreads(election.size, columns)
    optima = best(
        (o for o, value in unfairness.items() if value <= Fraction(limit)), lambda o: -disagreement(pairs, o)
    )
    if not optima:
        with pytest.raises(cs.InfeasibleError) as error:
            cs.fair_kemeny(profile, parity=limit)
        assert error.value.least_parity == min(unfairness.values())
        return
    result = cs.fair_kemeny(profile, parity=limit, all_tied=True)
    assert list(map(numbers, result.rankings)) == optima
    assert (result.status, result.bound) == ("optimal", disagreement(pairs, optima[0]))
    assert result.fairness.price == result.pd_loss - cs.kemeny(profile).pd_loss


@pytest.mark.parametrize("seed", range(6))
def test_branching_alone_agrees_with_prefixes_and_its_bounds_are_true(monkeypatch, seed):
    profile = biased(12, 7, seed, groups=(2, 2))
    monkeypatch.setattr(kemeny, "_TINY", 12)
    wanted, seen = cs.fair_kemeny(profile, parity="min"), []
    monkeypatch.setattr(kemeny, "_TINY", 0)
    monkeypatch.setattr("consensus.ranking.kemeny.block.SMALL", 0)
    with cs.watch(seen.append):
        result = cs.fair_kemeny(profile, parity="min")
    assert (result.status, result.disagreement) == ("optimal", wanted.disagreement)
    assert max(progress.bound or 0 for progress in seen) <= wanted.disagreement


@fewer
@given(panels(), st.integers(0, 12))
def test_a_search_cut_short_is_fair_and_its_bound_is_true(monkeypatch, panel, slices):
    profile, calls = panel[2], itertools.count()
    wanted = cs.fair_kemeny(profile, parity="min")
    with monkeypatch.context() as patch:
        patch.setattr(kemeny, "_TINY", 0)
        patch.setattr(Deadline, "allows_more", lambda *_: next(calls) < slices)
        result = cs.fair_kemeny(profile, parity="min")
    assert reference.unfairness(numbers(result.ranking), panel[1]) <= wanted.fairness.parity
    assert result.bound <= wanted.disagreement <= result.disagreement


@pytest.mark.parametrize("rule", REPAIRS)
@pytest.mark.parametrize("with_margins", [1000, 0])
@fewer
@given(panels(), limits)
def test_a_repair_is_fair_and_keeps_the_order_in_each_cell(monkeypatch, rule, with_margins, panel, limit):
    monkeypatch.setattr(demand, "_MOST_WITH_MARGINS", with_margins)
    (election, columns, profile), cell = panel, list(zip(*panel[1], strict=True)).__getitem__
    if min(spreads(election.size, columns).values()) > Fraction(limit):
        with pytest.raises(cs.InfeasibleError):
            cs.rank(profile, rule, parity=limit)
        return
    plain, fair = (numbers(cs.rank(profile, rule, parity=parity).ranking) for parity in (None, limit))
    assert reference.unfairness(fair, columns) <= Fraction(limit)
    assert sorted(fair, key=cell) == sorted(plain, key=cell)
    assert fair == plain or reference.unfairness(plain, columns) > Fraction(limit)


@pytest.mark.parametrize("sweeps", [(20, 60), ()], ids=["by search", "by integer program"])
@fewer
@given(panels(sizes=(4, 6)))
def test_min_is_the_least_limit(monkeypatch, sweeps, panel):
    monkeypatch.setattr(patterns, "_SWEEPS", sweeps)
    election, columns, profile = panel
    result = cs.fair_borda(profile, parity="min")
    assert result.fairness.parity == min(spreads(election.size, columns).values())
    assert "parity-not-least" not in [note.code for note in result.notes]


@fewer
@given(panels(), limits)
def test_windows_on_a_grid_lose_no_fair_order_and_admit_no_unfair_one(monkeypatch, panel, limit):
    monkeypatch.setattr(windows, "_MOST_WINDOWS", 2)
    family = demand.Protected.of(panel[2], None).cells
    if len(family.names) > 1:
        grid = windows.Windows(family, Fraction(limit))
        for order in map(
            np.array, itertools.islice(itertools.permutations(range(panel[0].size)), 0, None, 7)
        ):
            wins, fair = family.wins(order), family.spread(order) <= Fraction(limit)
            inside, near = (
                ((grid.least <= wins) & (wins <= top)).all(axis=1).any() for top in (grid.most, grid.outer)
            )
            assert inside <= fair <= near


@pytest.mark.parametrize("rule", ["kemeny", "borda"])
@fewer
@given(panel=panels(), data=st.data())
def test_names_of_candidates_and_groups_do_not_matter(rule, panel, data):
    election, columns, profile = panel
    new, limit = (
        data.draw(st.permutations(range(election.size))),
        cs.fair_borda(profile, parity="min").fairness.parity,
    )
    attributes = {
        f"a{i}": {new[c]: value and -ord(value) for c, value in enumerate(column)}
        for i, column in enumerate(columns)
    }
    renamed = cs.rank(
        election.renamed(new).profile.with_attributes(attributes), rule, parity=limit, tie_break=new
    )
    assert list(numbers(renamed.ranking)) == [
        new[c] for c in numbers(cs.rank(profile, rule, parity=limit).ranking)
    ]


@pytest.mark.parametrize("groups", [(2,), (5,), (2, 2, 2)])
def test_the_gap_closes_with_any_number_of_attributes(groups):
    result = cs.fair_kemeny(biased(90, 11, groups=groups), parity=0.1, gap=0.01, time_limit=None)
    assert result.fairness.holds
    assert result.bound >= 0.99 * result.disagreement


@pytest.mark.parametrize("limit", [0.1, 0.001, "min"])
def test_fair_borda_on_many_candidates_builds_no_matrix(limit):
    profile = biased(6000, 3)
    enforced = cs.fair_borda(profile, parity=limit).fairness.parity
    tracemalloc.start()
    result = cs.fair_borda(profile, parity=enforced)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.fairness.before.irp > 0.5
    assert result.fairness.irp <= (1e-4 if limit == "min" else limit)
    assert peak < 6000**2


def test_many_cells_of_one_person():
    profile = biased(1200, 3, groups=(2, 20, 30))
    singles = list(Counter(zip(*profile.attributes.values(), strict=True)).values()).count(1)
    least = Fraction(singles - 1, 1199)
    assert cs.fair_borda(profile, parity=least + Fraction(1, 100)).fairness.holds


def test_each_attribute_can_have_its_own_limit():
    fairness = as_json(f"rank {PANEL} --parity 0.5 --parity Gender=0")["fairness"]
    assert (fairness["limits"], fairness["arp"]["gender"]) == ({"gender": 0, "region": 0.5}, 0)
    alone = as_json(f"rank {PANEL} --parity gender=25%")["fairness"]
    assert (alone["limits"], alone["parity"]) == ({"gender": 0.25}, None)
    assert list(as_json(f"rank {PANEL} --parity 0 --protect region")["fairness"]["fpr"]) == ["region"]


def test_an_impossible_limit_names_the_cause_and_the_least_one():
    profile = cs.RankedProfile.from_orders([list("ABCDE")]).with_attributes({"team": "xyzzz"})
    with pytest.raises(
        cs.InfeasibleError, match=r"2 team groups hold one person each, A \(x\) and B \(y\).* 5/12 "
    ):
        cs.fair_borda(profile, parity=0.1)
    result = run(f"rank {PANEL} --withdraw Ash --withdraw Birch --parity 0.1")
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_missing_value_is_named_and_is_in_no_group():
    profile = cs.RankedProfile.from_orders([list("ABC")]).with_attributes({"team": ["", "x", "y"]})
    result = cs.fair_borda(profile, parity=0.5)
    assert (result.ranking, result.fairness.unknown) == (("A", "B", "C"), {"team": 1})
    assert result.fairness.fpr["team"] == {"x": Fraction(1, 2), "y": 0}
    assert "since they have no team: A." in result.notes[-1].text


def test_check_exits_1_on_a_broken_limit(tmp_path):
    for limit, code in [("1", 1), ("0.2", 0)]:
        (tmp_path / "ours.txt").write_text("\n".join(as_json(f"rank {PANEL} --parity {limit}")["ranking"]))
        assert run(f"check {PANEL} --ranking {tmp_path}/ours.txt --parity 0.2").exit_code == code


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (f"{PANEL} --parity 10", "from 0 to 1"),
        (f"{PANEL} --parity gendr=0.1", "Did you mean 'gender'?"),
        (f"{PANEL} --parity 0.1 --parity 0.2", "two parity limits"),
        (f"{PANEL} --parity 0.1 --protect ''", "names no attribute"),
        (f"{PANEL} --rule fair-borda", "--parity"),
        ("elections/panel.soc --parity 0.1", "--candidates"),
    ],
)
def test_bad_limits_are_refused(options, message):
    result = run(f"rank {options}")
    assert (result.exit_code, message in result.stderr) == (2, True)
