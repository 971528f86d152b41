"""The round loop of the sequential approval rules, as kernels.

A rule brings its state and three steps, `begin`, `contenders` and `elect`, which keep to the rules for
kernels. `RoundLoop` puts them into the loops of this module. So one count, a budget and a stack of a million
tiny elections all run the same code.

The steps may use floats. Where they cannot prove who is best, the loop stops, and Python goes on exactly.
"""

import types
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from consensus.core.jit import Arguments, Kernel, Returned
from consensus.core.numbers import Flags, Ints
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import NO_TIERS, Ballots
from consensus.profile.stack import TIE_MET, TIED, UNDECIDED, UNTIED, ApprovalStack, Decided, Lists, lists_in

State = TypeVar("State")

MOST_RECOUNTS = 50  # in a kernel, which unlike `Recounts` does not notice when two of them meet
_NOTHING: Ints = np.empty(0, np.int64)


class Electorate(NamedTuple):
    """An election as a kernel sees it.

    Ballot `b` weighs `weights[b]`, a whole number. `approvers` lists each candidate's ballots, and `support`
    has their total weight. Both are floats where int64 is too small.
    """

    ballots: Ballots
    approvers: Ballots
    weights: Ints
    support: Ints

    @classmethod
    def of(cls, profile: ApprovalProfile, support: Ints | None = None) -> "Electorate":
        """With `support`, those totals stand in for the profile's own."""
        starts, ballots = profile.approvers
        approvers = Ballots(np.asarray(starts, np.uint32), ballots, NO_TIERS)
        support = profile.support if support is None else support
        return cls(profile.ballots, approvers, _compilable(profile.counts), _compilable(support))


def _compilable(numbers: Ints) -> Ints:
    return numbers.astype(float) if numbers.dtype.hasobject else numbers


class Tally(NamedTuple):
    """A count's progress, whatever the rule.

    Attributes:
        standing: Who may still be elected.
        winners: Those elected so far, in turn.
        close: Room for a round's contenders.
        priority: If it is not empty, a tie goes to those with the lowest.
        options: For each seat, how many were still tied for it after that.
        choices: For each seat, which of those is elected. If it is empty, the loop stops at a tie.
    """

    standing: Flags
    winners: Ints
    close: Ints
    priority: Ints = _NOTHING
    options: Ints = _NOTHING
    choices: Ints = _NOTHING

    @classmethod
    def for_recounts(cls, candidates: int, seats: int) -> "Tally":
        return cls(
            np.empty(candidates, np.bool_),
            np.empty(seats, np.int64),
            np.empty(candidates, np.int64),
            _NOTHING,
            np.empty(seats, np.int64),
            np.empty(seats, np.int64),
        )


def begin(electorate: Electorate, state: Any) -> None:
    """A rule's first step: set its state to that of a count in which no one is elected yet."""
    raise NotImplementedError


def contenders(electorate: Electorate, state: Any, standing: Flags, close: Ints) -> tuple[int, bool]:
    """A rule's second step: list in `close`, lowest first, all who stand and may be the best.

    It returns their number, and whether it is proven that each of them is the best.
    """
    raise NotImplementedError


def elect(electorate: Electorate, state: Any, winner: int) -> None:
    """A rule's third step: bring its state up to date with a winner."""
    raise NotImplementedError


def advance(electorate: Electorate, state: Any, tally: Tally) -> int:
    """Fill `tally.winners`, and return how many were elected.

    It stops early at a doubt, at a tie that the tally does not break, or once no one can be elected. The
    state then allows for just those winners, so that the caller can make the next choice and call again.
    """
    for seat in range(len(tally.winners)):
        found, proven = contenders(electorate, state, tally.standing, tally.close)
        if not (found and proven):
            return seat
        if len(tally.priority):
            found = _keep_foremost(tally.close, found, tally.priority)
        winner = tally.close[0]
        if len(tally.choices):
            tally.options[seat] = found
            winner = tally.close[tally.choices[seat]]
        elif found > 1:
            return seat
        tally.winners[seat] = winner
        tally.standing[winner] = False
        elect(electorate, state, winner)
    return len(tally.winners)


def _keep_foremost(close: Ints, found: int, priority: Ints) -> int:
    """Move those of the first `found` who have the lowest priority to the front, and return their number."""
    kept = 1
    for candidate in close[1:found]:
        if priority[candidate] < priority[close[0]]:
            kept = 0
        if not kept or priority[candidate] == priority[close[0]]:
            close[kept] = candidate
            kept += 1
    return kept


def settle(electorate: Electorate, state: Any, tally: Tally, recounts: int, outcome: Ints) -> int:
    """Make a whole count, with ties going to the lowest number, and put its winners in `outcome`.

    Then break the ties in other ways, at most `recounts` times. It returns one of the findings of
    `profile.stack`. If that is TIED, the other committee is in `tally.winners`.
    """
    for seat in range(len(outcome)):
        tally.choices[seat] = 0
    for recount in range(recounts + 1):
        for candidate in range(len(tally.standing)):
            tally.standing[candidate] = True
        begin(electorate, state)
        if advance(electorate, state, tally) < len(outcome):
            return TIE_MET if recount else UNDECIDED
        for seat in range(len(outcome)):
            if not recount:
                outcome[seat] = tally.winners[seat]
            elif tally.standing[outcome[seat]]:
                return TIED
        if not _choose_otherwise(tally.choices, tally.options):
            return UNTIED
    return TIE_MET


def _choose_otherwise(choices: Ints, options: Ints) -> bool:
    """Step to the next way to break the ties, the last tie changing fastest. Say whether there is one."""
    for seat in range(len(choices) - 1, -1, -1):
        choices[seat] += 1
        if choices[seat] < options[seat]:
            return True
        choices[seat] = 0
    return False


class _Electorates(NamedTuple):
    """The fields of an `Electorate`, with a row for each election of a stack."""

    ballots: Lists
    approvers: Lists
    weights: Ints
    support: Ints


def settle_each(stack: _Electorates, state: Any, tally: Tally, recounts: int, decided: Decided) -> None:
    """`settle` every election of a stack. They use the state and the tally in turn."""
    for election in range(len(decided.ties)):
        electorate = Electorate(
            lists_in(stack.ballots, election),
            lists_in(stack.approvers, election),
            stack.weights[election],
            stack.support[election],
        )
        decided.ties[election] = settle(electorate, state, tally, recounts, decided.outcomes[election])


def _steps(entries: int, tally: Tally) -> int:
    """About how long a count takes."""
    seats = len(tally.winners)
    return 300 + entries * (2 + min(seats, 12)) + 10 * seats * len(tally.standing)


class StepKernel(Kernel[Arguments, Returned]):
    """A kernel of an `Electorate` and a state, which never hold Python integers.

    So once it is compiled, it need not search their many arrays for those, which takes longer than a round.
    """

    def __call__(self, *args: Arguments.args, **_: Arguments.kwargs) -> Returned:
        if "_compiled" in vars(self) and self._worth_compiling(args):
            return self._compiled(*args)
        return super().__call__(*args, **_)


class RoundLoop(Generic[State]):
    """One rule's steps, and the loops of this module with those steps in them, each as a kernel."""

    def __init__(
        self,
        begin: Callable[[Electorate, State], None],
        contenders: Callable[[Electorate, State, Flags, Ints], tuple[int, bool]],
        elect: Callable[[Electorate, State, int], None],
    ) -> None:
        # numba caches no function that takes another as an argument, so each rule gets copies of the loops.
        scope: dict[str, Any] = globals() | {"begin": begin, "contenders": contenders, "elect": elect}
        for loop in (advance, settle, settle_each):
            scope[loop.__name__] = types.FunctionType(loop.__code__, scope)

        self.begin = StepKernel(begin, lambda voters, _: len(voters.weights) + 3 * len(voters.support))
        self.contenders = StepKernel(contenders, lambda voters, *_: 6 * len(voters.support) + _reach(voters))
        self.elect = StepKernel(elect, lambda voters, *_: _reach(voters))
        self.advance: Callable[[Electorate, State, Tally], int] = StepKernel(
            scope["advance"], lambda voters, _, tally: _steps(len(voters.ballots.entries), tally)
        )
        self.settle: Callable[[Electorate, State, Tally, int, Ints], int] = StepKernel(
            scope["settle"], lambda voters, _, tally, *__: 2 * _steps(len(voters.ballots.entries), tally)
        )
        self._settle_each = StepKernel(
            scope["settle_each"],
            lambda stack, _, tally, *__: len(stack.weights) * _steps(stack.ballots.entries.shape[1], tally),
        )

    def stacked(self, stack: ApprovalStack, seats: int, state: State, *, ties: bool) -> Decided:
        """Each election's winners. With `ties`, it also finds whether another tie-break gives others."""
        decided = Decided.blank(len(stack), seats)
        electorates = _Electorates(stack.ballots, stack.approvers, stack.counts, stack.support)
        tally = Tally.for_recounts(stack.candidates, seats)
        self._settle_each(electorates, state, tally, MOST_RECOUNTS if ties else 0, decided)
        return decided


def _reach(electorate: Electorate) -> int:
    """About how many entries there are on the ballots of one winner's approvers."""
    entries = len(electorate.ballots.entries)
    return 2 * entries // len(electorate.support) * (4 + entries // (len(electorate.weights) + 1))
