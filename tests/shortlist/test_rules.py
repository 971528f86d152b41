import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, InputError
from consensus.run.catalog import SHORTLIST_RULES
from consensus.run.shortlists import shortlist
from consensus.shortlisting import boxes, calibration, fair_star
from tests.shortlist import naive
from tests.shortlist.pools import Case, cases, column, rules
from tests.shortlist.test_quotas import biased


@st.composite
def with_targets(draw, cases, least=1):
    """A case, and its cells' shares as the option and as they should be understood."""
    case = draw(cases)
    cells = sorted(set(case.cells))
    if draw(st.booleans()):
        return case, (), naive.shares_of(case.cells)
    parts = draw(column(st.integers(least, 5), len(cells)).filter(any))
    shares = {cell: Fraction(part, sum(parts)) for cell, part in zip(cells, parts, strict=True)}
    return case, {"a=" + cell.replace("& ", "& b="): share for cell, share in shares.items()}, shares


@given(with_targets(cases(most=30, places=30)))
def test_detconstsort_follows_the_paper_and_meets_its_minimums(both_forms, drawn):
    case, targets, shares = drawn
    if any(int(share * case.k) > case.cells.count(cell) for cell, share in shares.items()):
        with pytest.raises(InfeasibleError, match="meets the targets"):
            case.shortlist(targets=targets)
        return
    order = case.shortlist(targets=targets).order.tolist()
    assert order == naive.detconstsort(case.scores, case.cells, shares, case.k)
    assert len(set(order)) == case.k
    for length in range(1, case.k + 1):
        held = Counter(case.cells[c] for c in order[:length])
        assert all(held[cell] >= int(share * length) for cell, share in shares.items())


@given(cases(most=6))
def test_detconstsort_knows_whether_a_tie_decided(case):
    shares, lots = naive.shares_of(case.cells), itertools.permutations(range(len(case.scores)))
    merits = {tuple(naive.by_merit(case.scores, lot)) for lot in lots}
    outcomes = {tuple(naive.detconstsort(case.scores, case.cells, shares, case.k, merit)) for merit in merits}
    assert case.shortlist().tied == (len(outcomes) > 1)


def test_a_target_is_split_among_its_cells():
    case = Case([4, 3, 2, 1, 0], {"a": list("xxxyy"), "b": list("ppqpq")}, 2)
    shares = case.shortlist(targets="a=x: 30%", protect=["a", "b"]).shares
    assert shares == {"x & p": 0.2, "x & q": 0.1, "y & p": 0.35, "y & q": 0.35}
    assert case.shortlist(targets="a=x: 30%").shares == {"x": 0.3, "y": 0.7}
    assert set(case.shortlist(targets="equal").shares.values()) == {0.25}
    assert case.shortlist(targets={"a=x": 0}).ranking == ("3", "4")


SHARES = st.sampled_from([Fraction(1, 2), Fraction(1, 10), Fraction(3, 10), Fraction(3, 4), Fraction(49, 50)])
ALPHAS = st.sampled_from([Fraction(1, 10), Fraction(1, 8), Fraction(1, 100), Fraction(1, 2)])


@given(st.integers(1, 20), SHARES, ALPHAS)
def test_fair_star_tables(both_forms, monkeypatch, k, share, alpha):
    monkeypatch.setattr(fair_star, "_SLICE", 4)
    assert fair_star.minimums(k, float(share), float(alpha)).tolist() == naive.minimums(k, share, alpha)
    level, failing = fair_star.adjusted_significance(k, float(share), float(alpha), Deadline(None))
    table = fair_star.minimums(k, float(share), level).tolist()
    assert table == naive.adjusted_minimums(k, share, alpha)
    assert failing == pytest.approx(float(naive.fail_probability(table, share)))


def test_fair_star_stays_accurate_on_a_long_list():
    level, failing = fair_star.adjusted_significance(3000, 0.5, 0.1, Deadline(None))
    table = fair_star.minimums(3000, 0.5, level).tolist()
    below, at = (
        Fraction(sum(math.comb(3000, c) for c in range(table[-1] + more)), 2**3000) for more in (0, 1)
    )
    assert below < level <= at
    assert 0.0999 < failing <= 0.1
    assert failing == pytest.approx(naive.fail_probability(table, 0.5))


@given(cases(places=5), SHARES, ALPHAS)
def test_fair_star_gives_the_best_list_that_passes(case, share, alpha):
    group = case.attributes["a"][naive.by_merit(case.scores)[-1]]
    table, inside = naive.adjusted_minimums(case.k, share, alpha), [a == group for a in case.attributes["a"]]
    options = {"rule": "fa*ir", "targets": {f"a={group}": share}, "alpha": float(alpha)}
    passing = [
        order
        for order in itertools.permutations(range(len(inside)), case.k)
        if all(sum(inside[c] for c in order[:length]) >= least for length, least in enumerate(table, 1))
    ]
    if not passing:
        with pytest.raises(InfeasibleError):
            case.shortlist(**options)
        return
    order = tuple(case.shortlist(**options).order.tolist())
    assert order in passing
    assert naive.dcg(case.scores, order) == pytest.approx(max(naive.dcg(case.scores, o) for o in passing))


@given(
    cases(most=10, places=5), st.sampled_from(["ratio", "aggregated"]), st.sampled_from([1, 10**5]), st.data()
)
def test_leximin_equals_brute_force(monkeypatch, case, igf, batch, data):
    monkeypatch.setattr(boxes, "_BATCH_CELLS", batch)
    given_rules, merit = data.draw(st.lists(rules(case), min_size=1, max_size=2)), naive.by_merit(case.scores)
    groups = [
        [c for c in merit if values[c] == v] for values in case.attributes.values() for v in set(values)
    ]

    def key(chosen):
        fairness = sorted(getattr(naive, f"igf_{igf}")(case.scores, group, chosen) for group in groups)
        return fairness, sum(case.scores[c] for c in chosen)

    def passes_over_a_peer(chosen):
        rejected = [c for c in merit if c not in chosen]
        return any(
            case.cells[a] == case.cells[r] and case.scores[a] < case.scores[r]
            for a in chosen
            for r in rejected
        )

    lawful = [s for s in itertools.combinations(merit, case.k) if all(rule.met_by(s) for rule in given_rules)]
    if len(set(case.scores)) < len(merit):  # only equal scores can make that pay
        lawful = list(itertools.filterfalse(passes_over_a_peer, lawful))
    options = {"rule": "leximin", "igf": igf, "quotas": [rule.text for rule in given_rules]}
    if not lawful:
        with pytest.raises(InfeasibleError):
            case.shortlist(**options)
        return
    result, most = case.shortlist(**options), max(map(key, lawful))
    best = [chosen for chosen in lawful if key(chosen) == most]
    assert tuple(result.order.tolist()) in best
    assert result.status == "optimal"
    assert result.tied == (len(best) > 1 or len({case.scores[c] for c in best[0]}) < case.k)


def test_leximin_out_of_time_keeps_the_quotas():
    case = biased(200, 20)
    case = case._replace(scores=[score + 9 for score in case.scores])
    result = case.shortlist(rule="leximin", quotas="a=0 >= 50%", time_limit=0)
    assert (result.status, result.holds, result.notes[-1].code) == ("bounded", True, "igf-bound")


@given(with_targets(cases(most=12, places=12, lowest=-2), least=0), st.sampled_from([0, 0.5, 0.99, 1]))
def test_calibration_adds_the_best_candidate_each_time(both_forms, monkeypatch, drawn, weight):
    monkeypatch.setattr(calibration, "_SLICE_STEPS", 8)
    case, targets, shares = drawn
    order = case.shortlist(rule="calibrated", targets=targets, calibration=weight).order.tolist()
    for place, chosen in enumerate(order):
        values = {
            c: naive.calibrated_value(case.scores, case.cells, shares, weight, [*order[:place], c])
            for c in set(range(len(case.scores))) - set(order[:place])
        }
        assert values[chosen] == pytest.approx(max(values.values()), abs=1e-12)


@given(cases(most=12, places=12), st.sampled_from(["equal", "merit"]), st.sampled_from(["a", "b", "a,b"]))
def test_the_lottery_is_the_best_doubly_stochastic_placement(case, exposure, protect):
    groups, claims = case.attributes.get(protect, case.cells), Counter()
    for group, score in zip(groups, case.scores, strict=True):
        claims[group] += score if exposure == "merit" and any(case.scores) else 1
    options = {"rule": "exposure", "exposure": exposure, "protect": protect}
    if (best := naive.best_placement(case.scores, groups, claims, case.k)) is None:
        with pytest.raises(InfeasibleError, match="would need"):
            case.shortlist(**options)
        return
    result, received = case.shortlist(**options), Counter()
    lottery = [
        (list(map(int, names)), p)
        for names, p in zip(result.lottery.rankings, result.lottery.chances, strict=True)
    ]
    for order, chance in lottery:
        assert len(set(order)) == case.k
        for place, candidate in enumerate(order):
            received[groups[candidate]] += chance * naive.discount(place)
    assert sum(result.lottery.chances) == pytest.approx(1)
    assert sum(chance * naive.dcg(case.scores, order) for order, chance in lottery) == pytest.approx(
        best, abs=1e-5
    )
    assert (result.status, result.utility) == ("optimal", pytest.approx(best, abs=1e-5))
    for group, claim in claims.items():
        assert received[group] / received.total() == pytest.approx(claim / claims.total(), abs=1e-7)


def test_draws_follow_the_seed_and_the_chances():
    case = biased(40, 5)
    lottery = case.shortlist(rule="exposure").lottery
    assert [case.shortlist(rule="exposure", seed=seed).ranking for seed in range(5)] == list(
        map(lottery.draw, range(5))
    )
    drawn = Counter(map(lottery.draw, range(4000)))
    assert [drawn[ranking] / 4000 for ranking in lottery.rankings] == pytest.approx(lottery.chances, abs=0.03)


NEEDS = {
    "quotas": {"quotas": "a=y >= 1"},
    "leximin": {"quotas": "a=y >= 1"},
    "fair-star": {"targets": "a=y: 50%"},
}


@pytest.mark.parametrize(
    "rule", [rule for rule in SHORTLIST_RULES if rule not in ("nearest-weights", "diverse", "amortised")]
)
def test_equal_scores_at_the_cut_are_a_reported_tie(rule):
    def run(scores, **options):
        return shortlist(
            np.array(scores), 2, attributes={"a": list("yyyy")}, rule=rule, **NEEDS.get(rule, {}), **options
        )

    tied = run([9, 5, 5, 5])
    assert (tied.ranking, tied.tied, tied.tied_at_cut) == (("0", "1"), True, ("1", "2", "3"))
    assert run([9, 5, 5, 5], tie_break="2").ranking == ("0", "2")
    assert (run([9, 9, 5, 1]).tied, run([9, 9, 5, 1]).tied_at_cut) == (True, ())
    assert run([9, 7, 5, 5]).tied is False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "detconst"}, "Did you mean 'detconstsort'"),
        ({"rule": "detconstsort", "quotas": "a=x >= 1"}, "no use for quotas=. It goes with rule='quotas' or"),
        ({"quota": "a=x >= 1"}, "Did you mean 'quotas'"),
        ({"rule": "leximin"}, "no quota"),
        ({"rule": "leximin", "quotas": "a=x >= 1 in top 1"}, "all k places"),
        ({"rule": "fair-star"}, "protects one group"),
        ({"rule": "fair-star", "targets": "a=x", "alpha": 1}, "between 0 and 1"),
        ({"rule": "calibrated", "calibration": 2}, "from 0"),
        ({"targets": "a=x: 40"}, "not a target"),
        ({"targets": "a: 40%"}, "not a target"),
        ({"targets": ["a=x: 60%", "a=y: 60%"]}, "add up to 120%"),
        ({"targets": ["a=x: 10%", "b=p: 10%"]}, "overlaps"),
        ({"targets": "b=p: 10%", "protect": "a"}, "not protected"),
        ({"attention": 0}, "between 0 and 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        Case([3, 2, 1], {"a": list("xxy"), "b": list("pqp")}, 2).shortlist(**options)


def test_scores_that_floats_cannot_tell_apart_are_refused(tmp_path):
    (file := tmp_path / "list.csv").write_text("name,score\nA,0.10000000000000000001\nB,0.1\nC,0.10\n")
    for scores in ([2**53, 2**53 + 1, 1], file):
        with pytest.raises(InputError, match="too close"):
            shortlist(scores, 1, rule="plain")
    assert shortlist([2**53, 2**53, 2**54], 1, rule="plain").order.tolist() == [2]
