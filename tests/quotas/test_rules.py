import itertools
import operator
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.core.deadline import Deadline
from consensus.groups import QuotaSystem, completion
from consensus.request.quota import Row
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import committee as reference, optimal, programs, ranking, sequential
from tests.reference.axioms import represents
from tests.rules import RULE_NAMES, entry

SIGNS = {">=": operator.ge, "<=": operator.le, "==": operator.eq}


@st.composite
def with_quotas(draw, elections):
    """An election, its profile with attributes, the seats, and each quota with its lawful committees."""
    election = draw(elections)
    seats, people = draw(st.integers(1, election.size - 1)), range(election.size)
    a, b = (draw(st.permutations([values[c % len(values)] for c in people])) for values in ("xy", "pqr"))
    one, quotas = draw(st.sampled_from(people)), {}
    menu = {
        f"a={a[one]}": [{c for c in people if a[c] == a[one]}],
        f"b={b[one]}": [{c for c in people if b[c] == b[one]}],
        f"a={a[one]} & b={b[one]}": [{c for c in people if (a[c], b[c]) == (a[one], b[one])}],
        "b": [{c for c in people if b[c] == value} for value in set(b)],
    }
    for group in draw(st.lists(st.sampled_from(list(menu)), min_size=1, max_size=3, unique=True)):
        sign, count = draw(st.sampled_from([">=", "<=", "<=", "=="])), draw(st.sampled_from([1, 1, 2, 0]))
        committees = itertools.combinations(people, seats)
        quotas[f"{group} {sign} {count}"] = {
            s for s in committees if all(SIGNS[sign](len(g & set(s)), count) for g in menu[group])
        }
    return election, election.profile.with_attributes({"a": a, "b": b}), seats, quotas


def lawful(quotas, among=None):
    return set.intersection(*(quotas[quota] for quota in among or quotas))


def assert_minimal(conflict, committees):
    assert not committees(conflict)
    assert all(committees(fewer) for fewer in itertools.combinations(conflict, len(conflict) - 1) if fewer)


def top_k(orders):
    def count(election, seats, favoured, lawful=None):
        order, winners = orders(election, favoured), []
        while len(winners) < seats:
            winners.append(reference.eligible(lawful, winners, order)[0])
        return winners

    return count


SEQUENTIAL = {
    "seq-phragmen": reference.seq_phragmen,
    "seq-pav": partial(sequential.seq_thiele, reference.harmonic),
    "revseq-pav": sequential.revseq_pav,
    "ls-pav": sequential.ls_pav,
    "equal-shares": sequential.equal_shares,
    "maximin-support": sequential.maximin_support,
    "ear": reference.ear,
    "scottish-stv": lambda *arguments: reference.scottish_stv(*arguments)[0],
    "borda": top_k(lambda e, favoured: [c for tier in ranking.borda(e) for c in favoured if c in tier]),
    "kemeny": top_k(
        lambda e, favoured: min(ranking.kemeny(e), key=lambda order: [*map(list(favoured).index, order)])
    ),
}


def cases(rule, **options):
    strategy = elections.ranked if entry(rule).ballots == "ranked" else elections.approval
    return with_quotas(strategy(**{"sizes": (3, 5 if rule == "kemeny" else 7), **options}))


def defined(rule, election, seats, favoured, committees):
    free = tuple(sorted(SEQUENTIAL[rule](election, seats, favoured)))
    return (
        free if free in committees else tuple(sorted(SEQUENTIAL[rule](election, seats, favoured, committees)))
    )


@pytest.mark.parametrize("rule", RULE_NAMES)
@settings(max_examples=50)
@given(data=st.data())
def test_every_rule_is_lawful_or_names_a_minimal_conflict(rule, data):
    election, profile, seats, quotas = data.draw(cases(rule))
    if not lawful(quotas):
        with pytest.raises(cs.InfeasibleError) as error:
            cs.elect(profile, rule, seats=seats, quotas=quotas)
        assert_minimal(error.value.conflict, lambda among: lawful(quotas, among))
        return
    free, result = cs.elect(profile, rule, seats=seats), cs.elect(profile, rule, seats=seats, quotas=quotas)
    assert numbers(result.committee) in lawful(quotas)
    assert (result.committee == free.committee) == (numbers(free.committee) in lawful(quotas))
    assert (result.quotas.holds, result.quotas.without_quotas) == (True, free.committee)
    assert set(free.committee) - set(result.committee) <= set(result.quotas.passed_over)
    assert all(causes and set(causes) <= set(quotas) for causes in result.quotas.passed_over.values())
    assert not set(result.quotas.passed_over) & set(result.committee)
    if rule in SEQUENTIAL:
        assert numbers(result.committee) == defined(
            rule, election, seats, range(election.size), lawful(quotas)
        )


@pytest.mark.parametrize("rule", ["seq-phragmen", "ear", "scottish-stv", "borda"])
@settings(max_examples=60)
@given(data=st.data())
def test_the_tied_committees_are_those_of_all_tie_break_orders(rule, data):
    election, profile, seats, quotas = data.draw(
        cases(rule, sizes=(4, 5), weights=st.just(st.integers(1, 2)))
    )
    if lawful(quotas):
        orders = itertools.permutations(range(election.size))
        wanted = {defined(rule, election, seats, order, lawful(quotas)) for order in orders}
        result = cs.elect(profile, rule, seats=seats, quotas=quotas, all_tied=True)
        listed = set(all_numbers(result.committees))
        assert listed == wanted or (rule == "scottish-stv" and result.truncated and listed <= wanted)


@pytest.mark.parametrize("rule", optimal.SCORES)
@settings(max_examples=50)
@given(data=st.data())
def test_an_optimising_rule_gives_every_best_lawful_committee(both_forms, rule, data):
    election, profile, seats, quotas = data.draw(cases(rule))
    if optima := ranking.best(lawful(quotas), partial(optimal.SCORES[rule], election)):
        result = cs.elect(profile, rule, seats=seats, quotas=quotas, all_tied=True)
        assert (list(map(numbers, result.committees)), result.status) == (optima, "optimal")


@pytest.mark.parametrize("rule", ["av", "minimax-av", "max-phragmen", "var-phragmen", "lex-cc"])
@settings(max_examples=50)
@given(with_quotas(elections.approval(sizes=(4, 7))), st.sampled_from(["jr", "ejr+"]))
def test_other_rules_can_require_an_axiom(rule, case, axiom):
    election, profile, seats, quotas = case
    allowed = [committee for committee in lawful(quotas) if represents(election, committee, axiom)]
    if optima := ranking.best(allowed, partial(optimal.SCORES[rule], election)):
        result = cs.elect(profile, rule, seats=seats, quotas=quotas, require=axiom, all_tied=True)
        assert (list(map(numbers, result.committees)), result.status) == (optima, "optimal")


@given(with_quotas(elections.approval(sizes=(4, 8))), st.sampled_from([None, "jr", "pjr", "ejr", "ejr+"]))
def test_pav_gives_every_best_committee_that_meets_quotas_and_axiom(both_forms, case, axiom):
    election, profile, seats, quotas = case

    def committees(among):
        chosen = [quota for quota in among if quota in quotas]
        allowed = lawful(quotas, chosen) if chosen else itertools.combinations(range(election.size), seats)
        return [s for s in allowed if len(chosen) == len(among) or represents(election, s, axiom)]

    def score(committee):
        return reference.thiele_score(election, committee, reference.harmonic(seats))

    options = {"seats": seats, "quotas": quotas, "require": axiom, "all_tied": True}
    if optima := ranking.best(committees([*quotas, *filter(None, [axiom])]), score):
        result = cs.elect(profile, **options)
        assert (list(map(numbers, result.committees)), result.status) == (optima, "optimal")
        assert result.quotas.score_given_up == cs.pav(profile, seats=seats).score - score(optima[0])
    else:
        with pytest.raises(cs.InfeasibleError) as error:
            cs.elect(profile, **options)
        assert_minimal(error.value.conflict, committees)


@pytest.mark.parametrize("seed", range(3))
def test_pav_under_quotas_equals_the_plain_program(seed):
    rng = np.random.default_rng(seed)
    marks, columns = (
        rng.random((120, 30)) < np.linspace(0.4, 0.05, 30),
        {"a": np.arange(30) // 10, "b": rng.permutation(30) % 4},
    )
    profile = cs.ApprovalProfile.from_matrix(marks).with_attributes(
        {name: c.tolist() for name, c in columns.items()}
    )
    result = cs.pav(profile, seats=8, quotas=["a >= 2", "a <= 3", "b == 2"])
    rows = [
        (np.flatnonzero(columns[name] == v).tolist(), 2, most)
        for name, most in [("a", 3), ("b", 2)]
        for v in set(columns[name])
    ]
    election = elections.Approval(30, [(weight, set(numbers(names))) for weight, names in profile.listed()])
    other = programs.best_pav_committee(30, {frozenset(ballot): w for w, ballot in election.ballots}, 8, rows)
    assert (result.status, result.score) == (
        "optimal",
        reference.thiele_score(election, other, reference.harmonic(8)),
    )


@pytest.mark.parametrize("nodes", [10**6, 1], ids=["search", "program"])
@given(data=st.data())
def test_each_way_to_find_a_completion_is_exact(both_forms, monkeypatch, nodes, data):
    monkeypatch.setattr(completion, "_MOST_NODES", nodes)
    monkeypatch.setattr(completion, "_NODES_PER_KIND", nodes)
    seats, groups = (
        data.draw(st.integers(2, 5)),
        st.lists(st.sampled_from([0, 0, 0, 1, 1, 1, 2]), min_size=8, max_size=8).map(np.array),
    )
    rows = data.draw(
        st.lists(
            st.builds(Row, st.none(), groups, st.integers(0, 3), st.integers(1, 5)), min_size=1, max_size=4
        )
    )
    quotas, order = (
        QuotaSystem([("", row) for row in rows], 8, seats, Deadline(None)),
        data.draw(st.permutations(range(8))),
    )
    for elected, others in [([], order), (order[:1], order[1:]), (order[:1], order[3:])]:
        wholes = ([*elected, *rest] for rest in itertools.combinations(others, seats - len(elected)))
        committees = [s for s in wholes if all(row.least <= row.weights[s].sum() <= row.most for row in rows)]
        assert quotas.completes(elected, np.array(others)) == bool(committees)
        assert quotas.eligible(elected, np.array(others)).tolist() == [
            any(c in s for s in committees) for c in others
        ]


def test_a_lawful_outcome_stands_even_when_the_search_stops_early():
    votes = cs.ApprovalProfile.from_sets(
        {("D",): 1, ("A", "F"): 5, ("F",): 8, ("D", "C", "E"): 4}, candidates="ABCDEF"
    )
    votes = votes.with_attributes({"g": "xxxyyy"})
    assert (
        cs.pav(votes, seats=4, gap=0.3, quotas="g=x >= 1").committee
        == cs.pav(votes, seats=4, gap=0.3).committee
    )


def test_a_tie_that_only_the_second_count_shows_is_settled():
    votes = cs.RankedProfile.from_orders([list("DABC"), list("ACBD"), list("CDA")]).with_attributes(
        {"h": "qrqr"}
    )
    assert cs.scottish_stv(votes, seats=2, quotas="h <= 1").tied is True


def test_a_long_count_under_quotas_honours_the_time_limit():
    rng = np.random.default_rng(0)
    votes = cs.RankedProfile.from_orders(np.argsort(rng.random((50, 300)), axis=1))
    votes = votes.with_attributes({name: rng.integers(0, 4, 300).tolist() for name in "abcde"})
    with pytest.raises(cs.OutOfTimeError):
        cs.scottish_stv(votes, seats=40, quotas=[f"{name} == 25%" for name in "abcde"], time_limit=0)


def test_a_quota_leaves_a_long_count_its_whole_time_limit(monkeypatch):
    monkeypatch.setattr(Deadline, "share", lambda *_: Deadline(0))
    votes = cs.ApprovalProfile.from_sets([{"A", "B"}, {"C"}]).with_attributes({"g": "xxy"})
    assert cs.maximin_support(votes, seats=2, quotas="g=x >= 0").committee == ("A", "C")


def test_unproven_searches_blame_nothing_on_the_quotas():
    votes = cs.ApprovalProfile.from_matrix(np.random.default_rng(0).random((300, 40)) < 0.3)
    result = cs.pav(votes.with_attributes({"g": "xy" * 20}), seats=10, quotas="g=x >= 9", gap=0.5)
    assert (result.quotas.passed_over, result.quotas.score_given_up) == ({}, None)
    assert result.notes[-1].code == "quota-effect-unproven"
