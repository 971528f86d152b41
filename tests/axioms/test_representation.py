import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from tests import elections
from tests.elections import numbers
from tests.reference.axioms import represents

# Each committee satisfies the axioms before the one named and fails from there on.
SEPARATING = {
    "pjr": ([(2, {0, 1}), (2, {2, 3})], [0, 2, 4, 5]),
    "ejr": ([(1, {0, 1, 2}), (1, {0, 1, 3}), (2, {4, 5})], [2, 3, 4, 5]),
    "ejr+": ([(1, {0, 2}), (1, {0, 3}), (2, {4, 5})], [2, 3, 4, 5]),
}


@pytest.mark.parametrize("first_failed", SEPARATING)
def test_the_axioms_differ(first_failed):
    ballots, committee = SEPARATING[first_failed]
    verdicts = cs.check_committee(elections.Approval(6, ballots).profile, committee).axioms
    assert [name for name, verdict in verdicts.items() if not verdict] == list(verdicts)[
        list(verdicts).index(first_failed) :
    ]


@st.composite
def slighted(draw):
    """Voters agree on popular candidates and each has a few of the winners, so the searches go deep."""
    seats = draw(st.integers(2, 6))
    popular, winners = (
        st.sets(st.integers(seats, seats + 3), min_size=2),
        st.sets(st.integers(0, seats - 1), min_size=1, max_size=3),
    )
    ballots = st.lists(
        st.tuples(draw(elections.any_weights), st.builds(set.union, popular, winners)), min_size=3, max_size=7
    )
    return elections.Approval(seats + 4, draw(ballots)), set(range(seats))


any_committee = elections.approval().flatmap(
    lambda e: st.tuples(st.just(e), st.sets(st.integers(0, e.size - 1), min_size=1))
)


@pytest.mark.parametrize("cases", [any_committee, slighted()], ids=["any", "slighted"])
@given(data=st.data())
def test_verdicts_equal_the_definition_and_witnesses_are_true(both_forms, cases, data):
    election, committee = data.draw(cases)
    profile = election.profile
    for axiom, verdict in cs.check_committee(profile, committee).axioms.items():
        assert verdict.holds == represents(election, committee, axiom)
        if witness := verdict.witness:
            group, common = (
                [set(numbers(names)) for _, names in witness.ballots],
                set(numbers(witness.candidates)),
            )
            served = [set.union(*group)] if axiom == "pjr" else group
            assert sum(weight for weight, _ in witness.ballots) == witness.voters
            assert witness.voters * len(committee) >= witness.level * profile.voters
            assert common <= set.intersection(*group)
            assert common - committee if axiom == "ejr+" else len(common) == witness.level
            assert all(len(approved & committee) < witness.level for approved in served)
        assert verdict.holds == (witness is None)


def test_out_of_time_is_unknown_and_not_true():
    rng = np.random.default_rng(0)
    marks = np.c_[
        np.eye(40)[rng.integers(0, 40, 1000)] + (rng.random((1000, 40)) < 0.1) > 0,
        rng.random((1000, 150)) < 0.5,
    ]
    verdict = cs.check_pjr(cs.ApprovalProfile.from_matrix(marks), range(40), time_limit=0)
    assert (verdict.holds, bool(verdict)) == (None, False)
