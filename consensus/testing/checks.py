"""Properties of any rule: a function from a profile, which holds the seats, to an outcome.

An outcome is one of this library's results, or names: all the candidates in order for a ranking, and any
others for a committee. With a seat for everyone, it is always a committee.
A rule with ties may return a list of such outcomes.
"""

import itertools
import random
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from consensus.profile import Profile
from consensus.profile.majority import condorcet_winner
from consensus.results import Committee, Ranking
from consensus.run.catalog import AXIOMS, look_up
from consensus.testing.elections import Election
from consensus.testing.strategies import approval_elections, ranked_elections

AnyRule: TypeAlias = Callable[[Any], Any]
_Outcome: TypeAlias = tuple[int, ...] | frozenset[int]


def assert_anonymous(rule: AnyRule, election: Election) -> None:
    """The outcome does not depend on the order of the ballots."""
    expected, ballots = _outcomes(rule, election), list[Any](election.ballots)
    for shuffled in (ballots[::-1], ballots[1:] + ballots[:1]):
        found = _outcomes(rule, election._replace(ballots=shuffled))
        _insist(found == expected, election, f"the ballots as {shuffled} give {found}, not {expected}")


def assert_neutral(rule: AnyRule, election: Election) -> None:
    """Renaming the candidates renames the outcomes. A result that leaves out its ties is not judged."""
    expected, everyone = _every_outcome(rule, election), list(range(election.size))
    for new in (everyone[::-1], everyone[1:] + everyone[:1]):
        found = _every_outcome(rule, election.renamed(new))
        if expected is not None and found is not None:
            renamed = {type(outcome)(new[c] for c in outcome) for outcome in expected}
            _insist(found == renamed, election, f"renamed to {new}, it gives {found}, not {renamed}")


def assert_monotone(rule: AnyRule, election: Election) -> None:
    """A winner, or a ranking's first, still wins in some tied outcome after a ballot does better by them."""
    for winner in _winners(_outcomes(rule, election)[0]):
        for better in election.improvements(winner):
            outcomes = _every_outcome(rule, better)
            stays = outcomes is None or any(winner in _winners(outcome) for outcome in outcomes)
            _insist(stays, election, f"{winner} wins, but not in {better!r}")


def assert_satisfies(rule: AnyRule, axiom: str, election: Election) -> None:
    """The outcomes satisfy `condorcet` or any axiom from `consensus rules`.

    Perfect representation is asked for only if some committee has it.
    """
    profile = election.profile
    for outcome in _outcomes(rule, election):
        if axiom == "condorcet":
            winner = condorcet_winner(profile)
            _insist(
                winner is None or int(winner) in _winners(outcome), election, f"{winner} beats all, yet loses"
            )
        elif fault := _fault(
            profile, outcome[: election.seats] if isinstance(outcome, tuple) else outcome, axiom
        ):
            _insist(False, election, fault)


def counter_example(
    rule: AnyRule,
    axiom: str,
    elections: st.SearchStrategy[Election] | None = None,
    *,
    attempts: int = 2000,
    seed: int = 0,
) -> Election | None:
    """A small election in which the rule fails the axiom, or None if so many attempts find none.

    >>> from consensus import av
    >>> counter_example(av, "jr").seats
    2
    """
    if elections is None:
        ranked = axiom == "condorcet" or look_up(axiom, AXIOMS.values(), "axiom").ballots == "ranked"
        elections = ranked_elections(candidates=(3, 6)) if ranked else approval_elections(candidates=(3, 8))

    def fails(election: Election) -> bool:
        try:
            assert_satisfies(rule, axiom, election)
        except _PropertyError:
            return True
        return False

    settings = hypothesis.settings(max_examples=attempts, database=None, deadline=None, derandomize=False)
    try:
        return hypothesis.find(elections, fails, settings=settings, random=random.Random(seed))
    except NoSuchExample:
        return None


class _PropertyError(AssertionError):
    pass


def _insist(holds: bool, election: Election, problem: str) -> None:
    if not holds:
        raise _PropertyError(f"In {election!r}: {problem}")


def _fault(profile: Profile, committee: Collection[int], axiom: str) -> str | None:
    tester = look_up(axiom, AXIOMS.values(), "axiom")
    verdict = tester.run(profile, profile.names(committee), time_limit=None)
    rivals = itertools.combinations(profile.candidates, len(committee))
    if verdict or (
        tester.name == "perfect-representation" and not any(tester.run(profile, r) for r in rivals)
    ):
        return None
    return f"{sorted(committee)} fails {axiom}. {verdict.witness}"


def _winners(outcome: _Outcome) -> Collection[int]:
    return outcome[:1] if isinstance(outcome, tuple) else outcome


def _outcomes(rule: AnyRule, election: Election) -> list[_Outcome]:
    return _read(rule(election.profile), election)


def _every_outcome(rule: AnyRule, election: Election) -> set[_Outcome] | None:
    result = rule(election.profile)
    return (
        None if isinstance(result, Committee | Ranking) and result.truncated else set(_read(result, election))
    )


def _read(result: Any, election: Election) -> list[_Outcome]:
    if isinstance(result, Committee | Ranking):
        outcomes = result.ties.outcomes[: None if result.options["all_tied"] else 1]
        return [outcome if isinstance(result, Ranking) else frozenset(outcome) for outcome in outcomes]
    several = all(isinstance(item, Collection) and not isinstance(item, str) for item in result)
    outcomes = list(result if several else [result])
    _insist(bool(outcomes), election, "the rule gives no outcome")
    return [_one(names, election) for names in outcomes]


def _one(names: Collection[Any], election: Election) -> _Outcome:
    numbers = tuple(map(int, names))
    is_ranking = isinstance(names, Sequence) and len(numbers) == election.size != election.seats
    wanted = election.size if is_ranking else election.seats or len(numbers)
    valid = len(set(numbers) & set(range(election.size))) == len(numbers) == wanted
    _insist(valid, election, f"{list(numbers)} is neither a ranking nor a committee that fills the seats")
    return numbers if is_ranking else frozenset(numbers)
