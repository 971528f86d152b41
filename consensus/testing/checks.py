"""Properties of any rule: a function from a profile, which holds the seats, to an outcome.

An outcome is one of this library's results, or names: all the candidates in order for a ranking, and any
others for a committee. With a seat for everyone, it is always a committee.
A rule with ties may return a list of such outcomes.
"""

import itertools
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from consensus.core.names import Names
from consensus.profile import Profile
from consensus.profile.majority import condorcet_winner
from consensus.results import Committee, Ranking
from consensus.run.catalog import AXIOMS, look_up
from consensus.run.testers import verdict_of
from consensus.testing.elections import Election

AnyRule: TypeAlias = Callable[[Any], Any]
Predicate: TypeAlias = Callable[[Any, Names], object]
_Outcome: TypeAlias = tuple[int, ...] | frozenset[int]


def assert_anonymous(rule: AnyRule, election: Election) -> None:
    """The outcome does not depend on the order of the ballots.

    Args:
        rule: A function from a profile to an outcome.
        election: The election to try it on.

    >>> from consensus.testing import ApprovalElection
    >>> assert_anonymous(cs.av, ApprovalElection(3, [(2, {0, 1}), (1, {1, 2})], seats=1))
    """
    expected = _outcomes(rule, election)
    ballots = list[Any](election.ballots)
    for shuffled in (ballots[::-1], ballots[1:] + ballots[:1]):
        found = _outcomes(rule, election._replace(ballots=shuffled))
        _insist(found == expected, election, f"the ballots as {shuffled} give {found}, not {expected}")


def assert_neutral(rule: AnyRule, election: Election) -> None:
    """Renaming the candidates renames the outcomes. A result that leaves out its ties is not judged.

    Args:
        rule: A function from a profile to an outcome.
        election: The election to try it on.

    >>> from consensus.testing import ApprovalElection
    >>> assert_neutral(cs.av, ApprovalElection(3, [(2, {0, 1}), (1, {1, 2})], seats=1))
    """
    expected = _every_outcome(rule, election)
    everyone = list(range(election.size))
    for new in (everyone[::-1], everyone[1:] + everyone[:1]):
        found = _every_outcome(rule, election.renamed(new))
        if expected is not None and found is not None:
            renamed = {type(outcome)(new[c] for c in outcome) for outcome in expected}
            _insist(found == renamed, election, f"renamed to {new}, it gives {found}, not {renamed}")


def assert_monotone(rule: AnyRule, election: Election) -> None:
    """A winner, or a ranking's first, still wins in some tied outcome after a ballot does better by them.

    Args:
        rule: A function from a profile to an outcome.
        election: The election to try it on.

    >>> from consensus.testing import ApprovalElection
    >>> assert_monotone(cs.av, ApprovalElection(3, [(2, {0, 1}), (1, {1, 2})], seats=1))
    """
    for winner in _winners(_outcomes(rule, election)[0]):
        for better in election.improvements(winner):
            outcomes = _every_outcome(rule, better)
            stays = outcomes is None or any(winner in _winners(outcome) for outcome in outcomes)
            _insist(stays, election, f"{winner} wins, but not in {better!r}")


def assert_satisfies(rule: AnyRule, axiom: str | Predicate, election: Election) -> None:
    """The outcomes satisfy an axiom. Perfect representation is asked for only if some committee has it.

    Args:
        rule: A function from a profile to an outcome.
        axiom: An axiom from `consensus rules`, `"condorcet"`, or a function of the profile and an outcome's
            names that is true when all is well.
        election: The election to try it on.

    >>> from consensus.testing import ApprovalElection
    >>> assert_satisfies(cs.pav, "jr", ApprovalElection(3, [(2, {0, 1}), (2, {2})], seats=2))
    """
    profile = election.profile
    for outcome in _read(rule(profile), election):
        if callable(axiom):
            numbers = outcome if isinstance(outcome, tuple) else sorted(outcome)
            problem = f"{list(numbers)} fails {getattr(axiom, '__name__', axiom)}"
            _insist(bool(axiom(profile, profile.names(numbers))), election, problem)
        elif axiom == "condorcet":
            winner = condorcet_winner(profile)
            wins = winner is None or int(winner) in _winners(outcome)
            _insist(wins, election, f"{winner} beats all, yet loses")
        else:
            committee = outcome[: election.seats] if isinstance(outcome, tuple) else outcome
            _insist_on_axiom(axiom, election, profile, committee)


class PropertyError(AssertionError):
    """A rule lacks a property, as opposed to an assertion that fails inside the rule."""


def _insist(holds: bool, election: Election, problem: str) -> None:
    if not holds:
        raise PropertyError(f"In {election!r}: {problem}")


def _insist_on_axiom(axiom: str, election: Election, profile: Profile, committee: Collection[int]) -> None:
    tester = look_up(axiom, AXIOMS.values(), "axiom")
    verdict = verdict_of(tester, profile, profile.names(committee), None)
    if verdict:
        return
    if tester.name == "perfect-representation":
        rivals = itertools.combinations(profile.candidates, len(committee))
        if not any(verdict_of(tester, profile, rival, None) for rival in rivals):
            return
    _insist(False, election, f"{sorted(committee)} fails {axiom}. {verdict.witness}")


def _winners(outcome: _Outcome) -> Collection[int]:
    return outcome[:1] if isinstance(outcome, tuple) else outcome


def _outcomes(rule: AnyRule, election: Election) -> list[_Outcome]:
    return _read(rule(election.profile), election)


def _every_outcome(rule: AnyRule, election: Election) -> set[_Outcome] | None:
    result = rule(election.profile)
    if isinstance(result, Committee | Ranking) and result.truncated:
        return None
    return set(_read(result, election))


def _read(result: Any, election: Election) -> list[_Outcome]:
    if isinstance(result, Committee | Ranking):
        outcomes = result.ties.outcomes[: None if result.request.ties.all_tied else 1]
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
