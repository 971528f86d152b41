"""The tie-break order, and finding out whether it decided anything."""

import itertools
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.names import Roster

TieBreak: TypeAlias = str | Sequence[str]
Outcome: TypeAlias = tuple[int, ...]
Part = TypeVar("Part")
Record = TypeVar("Record")

MOST_LISTED = 1000

# Unless every outcome is wanted, recounts get a fixed amount of work, so that the verdict does not
# depend on the machine: thousands of recounts of a small election, and a few of a large one.
_RECOUNT_STEPS = 3_000_000
_STEPS_OF_ANY_COUNT = 500
_FEWEST_RECOUNTS = 3


def tie_break_order(roster: Roster, tie_break: TieBreak, absent: Sequence[str] = ()) -> list[int]:
    """The candidates, most favoured first: as listed, by a seeded lot, or those named and then the rest.

    Names of the `absent`, who have withdrawn or are sitting, are skipped.
    """
    order = list(range(len(roster.names)))
    if isinstance(tie_break, str) and tie_break == "order":
        return order
    if seed := seed_of_lot(roster, tie_break):
        draw = random.Random(seed).random  # the one method that Python keeps stable across versions
        return sorted(order, key=lambda _: draw())
    named = (Roster([*roster.names, *absent]) if absent else roster).numbers(tie_break)
    return list(dict.fromkeys([*(number for number in named if number < len(order)), *order]))


def seed_of_lot(roster: Roster, tie_break: TieBreak) -> str | None:
    """The SEED of "random:SEED", or None if the tie-break is no lot."""
    if not isinstance(tie_break, str):
        return None
    method, _, seed = tie_break.strip().partition(":")
    if method != "random" or roster.find(tie_break) is not None:
        return None
    if not seed:
        raise InputError("a random tie-break needs a seed", "Write random:SEED, such as random:7.")
    return seed


class Tied(NamedTuple):
    """Different outcomes that some tie-break gives, the chosen one first, and whether that is all."""

    outcomes: list[Outcome]
    complete: bool

    @property
    def verdict(self) -> bool | None:
        return True if len(self.outcomes) > 1 else False if self.complete else None


def how_many(all_tied: bool) -> int:
    """How many outcomes to look for: one more than is shown, to learn whether there are more."""
    return MOST_LISTED + 1 if all_tied else 2


def distinct(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    seen: set[Outcome] = set()
    for outcome in outcomes:
        if outcome not in seen:
            seen.add(outcome)
            yield outcome


def take(outcomes: Iterable[Outcome], all_tied: bool, complete: bool = True) -> Tied:
    """As many of some different outcomes as are needed."""
    found = list(itertools.islice(outcomes, how_many(all_tied)))
    return Tied(found[:MOST_LISTED], complete and len(found) < how_many(all_tied))


def joined(parts: Sequence[Part], variants: Callable[[Part], Iterable[Outcome]]) -> Iterator[Outcome]:
    """Every way to put one variant of each part end to end, the last part changing fastest.

    Unlike itertools.product, this never lists a part's variants, of which there may be far too many.
    """
    remaining = [iter(variants(part)) for part in parts]
    current = [next(iterator) for iterator in remaining]
    while True:
        yield tuple(itertools.chain.from_iterable(current))
        for index in reversed(range(len(parts))):
            if (variant := next(remaining[index], None)) is not None:
                current[index] = variant
                break
            remaining[index] = iter(variants(parts[index]))
            current[index] = next(remaining[index])
        else:
            return


class Choose(Protocol):
    """How a count breaks a tie between `options`, the first of which the tie-break order picks.

    `state` describes all that the rest of the count depends on.
    """

    def __call__(self, options: Sequence[int], state: Callable[[], Hashable]) -> int: ...


class _SeenBeforeError(Exception):
    """This recount has come to a state that another one explored."""


class Recounts(Generic[Record]):
    """A sequential rule's own count, and then the outcomes that other tie-breaks give.

    `count` runs the rule, asking its argument to break each tie, and returns the winners and a record.
    Recounts go depth first through the choices, so the last tie, which matters most often, is tried first.
    """

    def __init__(self, count: Callable[[Choose], tuple[Sequence[int], Record]], steps: int) -> None:
        self._count, self._steps = count, steps
        self._untried: list[tuple[tuple[int, ...], Iterator[int]]] = []
        self._seen: set[Hashable] = set()
        self.winners, self.record = self._run(())

    def tied(
        self,
        deadline: Deadline,
        all_tied: bool,
        alike: Callable[[Outcome], Iterable[Outcome]] = lambda outcome: [outcome],
    ) -> Tied:
        """The committees found. `alike` gives one with its equals that the count skips by symmetry."""
        affordable = max(_FEWEST_RECOUNTS, _RECOUNT_STEPS // (self._steps + _STEPS_OF_ANY_COUNT))
        found = dict.fromkeys(itertools.islice(alike(tuple(sorted(self.winners))), how_many(all_tied)))
        while len(found) < how_many(all_tied) and (choices := self._next_choices()):
            affordable -= 1
            if deadline.passed or (affordable < 0 and not all_tied):
                return take(found, all_tied, complete=False)
            try:
                winners, _ = self._run(choices)
            except _SeenBeforeError:
                continue
            except OutOfTimeError:
                return take(found, all_tied, complete=False)
            found |= dict.fromkeys(itertools.islice(alike(tuple(sorted(winners))), how_many(all_tied)))
        return take(found, all_tied)

    def _next_choices(self) -> tuple[int, ...]:
        while self._untried:
            earlier, options = self._untried[-1]
            if (option := next(options, None)) is not None:
                return (*earlier, option)
            self._untried.pop()
        return ()

    def _run(self, choices: tuple[int, ...]) -> tuple[Sequence[int], Record]:
        made: list[int] = []

        def choose(options: Sequence[int], state: Callable[[], Hashable]) -> int:
            if len(options) == 1:
                return options[0]
            if len(made) < len(choices):
                made.append(choices[len(made)])
                return made[-1]
            if (key := state()) in self._seen:
                raise _SeenBeforeError
            self._seen.add(key)
            self._untried.append((tuple(made), iter(options[1:])))
            made.append(options[0])
            return made[-1]

        return self._count(choose)
