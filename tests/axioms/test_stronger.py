"""The core, FJR, priceability, Pareto optimality, perfect representation and the PSC family."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus.axioms import priceable
from consensus.run.catalog import AXIOMS
from tests import elections
from tests.elections import numbers
from tests.reference import axioms

SMALL = st.just(elections.small_weights)
DEFINITIONS = {
    "core": axioms.in_core,
    "core:2": lambda *case: axioms.in_core(*case, size=2),
    "fjr": axioms.fjr,
    "pareto": axioms.pareto,
}


def with_committee(strategy):
    return strategy.flatmap(
        lambda e: st.tuples(st.just(e), st.lists(st.integers(0, e.size - 1), min_size=1, unique=True))
    )


def verdict(election, committee, axiom):
    return cs.check_committee(election.profile, committee, axioms=axiom).axioms[axiom]


@pytest.mark.parametrize("axiom", DEFINITIONS)
@given(with_committee(elections.approval(sizes=(2, 8))))
def test_the_verdict_equals_the_definition(both_forms, axiom, case):
    found = verdict(*case, axiom)
    assert (found.holds, found.witness is None) == (DEFINITIONS[axiom](*case),) * 2


@given(with_committee(elections.approval(sizes=(2, 8))))
def test_a_core_witness_can_afford_a_set_that_it_prefers(case):
    election, committee = case
    if witness := verdict(*case, "core").witness:
        better, winners = set(witness.candidates), set(map(str, committee))
        assert all(len(better.intersection(b)) > len(winners.intersection(b)) for _, b in witness.ballots)
        assert sum(w for w, _ in witness.ballots) == witness.voters
        assert witness.voters * len(committee) >= len(better) * election.profile.voters


@given(with_committee(elections.approval(sizes=(2, 8))))
def test_a_pareto_witness_is_a_better_committee(case):
    election, committee = case
    if witness := verdict(*case, "pareto").witness:
        gains = [
            (w, len(a & set(numbers(witness.candidates))) - len(a & set(committee)))
            for w, a in election.ballots
        ]
        assert min(gain for _, gain in gains) >= 0
        assert sum(w for w, gain in gains if gain) == witness.voters > 0


@given(with_committee(elections.approval(sizes=(1, 5))))
def test_perfect_representation(case):
    election, committee = case
    found, weights = verdict(*case, "perfect-representation"), [w for w, _ in election.profile.listed()]
    assert found.applies == (any(w % 1 for w in weights) or sum(weights) % len(committee) == 0)
    assert found.holds == (not found.applies or axioms.perfect(*case))


@pytest.mark.parametrize("tiny", [0, 10**6], ids=["floats first", "whole numbers"])
@given(with_committee(elections.approval(sizes=(2, 8), weights=SMALL)), st.booleans())
def test_priceability_equals_the_plain_program(monkeypatch, tiny, case, elected):
    monkeypatch.setattr(priceable, "_TINY", tiny)
    election, committee = case
    committee = (
        numbers(cs.seq_pav(election.profile, seats=len(committee)).committee) if elected else committee
    )
    assert verdict(election, committee, "priceability").holds == axioms.priceable(election, committee)


@pytest.mark.parametrize("tiny", [0, 10**6])
@pytest.mark.parametrize(("extra", "holds"), [(0, True), (1, False)])
def test_priceability_sees_one_vote_in_2_to_the_70(monkeypatch, tiny, extra, holds):
    monkeypatch.setattr(priceable, "_TINY", tiny)
    votes = cs.ApprovalProfile.from_sets({("A",): 2**70, ("B",): 2**70 + extra})
    assert cs.check_priceability(votes, ["A"]).holds is holds


@pytest.mark.parametrize(("rule", "holds"), [("seq-phragmen", True), ("minimax-av", False)])
def test_floats_settle_priceability_away_from_its_edge(monkeypatch, rule, holds):
    monkeypatch.delattr(priceable._Program, "exactly")
    votes = cs.ApprovalProfile.from_matrix(
        np.random.default_rng(1).random((300, 14)) < np.linspace(0.02, 0.4, 14)
    )
    assert cs.elect(votes, rule, seats=6, axioms="priceability").axioms["priceability"].holds is holds


@pytest.mark.parametrize("axiom", [name for name in AXIOMS if "psc" in name])
@given(with_committee(elections.ranked(sizes=(2, 7))))
def test_the_psc_family(both_forms, axiom, case):
    found = verdict(*case, axiom)
    assert found.holds == axioms.satisfies_psc(*case, axiom)
    if witness := found.witness:
        members = set(witness.candidates)
        assert len(members.intersection(map(str, case[1]))) < witness.level <= len(members)
        for _, tiers in witness.ballots:
            assert members in [set().union(*tiers[: depth + 1]) for depth in range(len(tiers))]


@given(
    with_committee(elections.ranked(sizes=(2, 6), weights=SMALL)),
    st.fractions(0.5, 8, max_denominator=3),
    st.sampled_from(["psc", "weak-psc"]),
)
def test_psc_at_any_threshold(case, threshold, axiom):
    assert verdict(*case, f"{axiom}:{threshold}").holds == axioms.satisfies_psc(*case, axiom, threshold)


@given(with_committee(st.one_of(elections.approval(sizes=(2, 7)), elections.ranked())))
def test_all_gives_each_testers_own_verdict(case):
    election, committee = case
    together = cs.check_committee(election.profile, committee, axioms="all").axioms
    assert list(together) == [
        name for name, axiom in AXIOMS.items() if axiom.ballots == election.profile.kind
    ]
    for name, found in together.items():
        assert (found.holds, found.witness is None) == (verdict(*case, name).holds, found.holds)


def test_all_skips_what_is_implied(monkeypatch):
    monkeypatch.delattr("consensus.axioms.core._Audit.affordable_set")
    votes = cs.ApprovalProfile.from_sets({("A", "B"): 1, ("C",): 1})
    assert cs.check_committee(votes, "A,B", axioms="all").axioms["core"].witness.candidates == ("C",)


@pytest.mark.parametrize("axiom", ["core", "fjr"])
def test_out_of_time_is_unknown(axiom):
    votes = cs.ApprovalProfile.from_matrix(
        np.random.default_rng(0).random((3000, 40)) < np.linspace(0.3, 0.6, 40)
    )
    committee = range(14, 26)
    assert cs.check_committee(votes, committee, axioms=axiom, time_limit=0).axioms[axiom].holds is None


def test_priceability_is_unknown_when_its_program_has_no_time():
    votes = cs.ApprovalProfile.from_matrix(
        np.random.default_rng(0).random((6000, 40)) < np.linspace(0.02, 0.4, 40)
    )
    assert cs.check_priceability(votes, range(2, 14), time_limit=0).holds is None
