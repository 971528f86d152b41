"""The stages of an STV count: as the engine writes them down, and as users read them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, overload

from consensus.core.names import Names
from consensus.core.numbers import Ints, Number, json_number, ratio

Value = TypeVar("Value")
Action: TypeAlias = Literal["first-preferences", "surplus", "exclusion", "doomed"]
Ground: TypeAlias = Literal["threshold", "active-vote", "last-standing", "lot"]  # for electing someone


class Step(NamedTuple):
    """A stage, with candidates by number, and amounts as whole numbers of which `unit` make a vote."""

    action: Action
    candidates: list[int]
    elected: dict[int, Ground]
    value: Number | None
    tallies: Ints
    exhausted: int
    lost: int
    threshold: int
    unit: int

    @property
    def excludes(self) -> bool:
        return self.action in ("exclusion", "doomed")

    def gain(self, candidate: int, before: "Step") -> Number:
        """The votes that this stage brought a candidate, or took from them."""
        now, then = int(self.tallies[candidate]), int(before.tallies[candidate])
        if self.unit == before.unit:
            return ratio(now - then, self.unit)
        return ratio(now * before.unit - then * self.unit, self.unit * before.unit)


@dataclass(frozen=True, repr=False, eq=False)
class Stage:
    """One step of an STV count and the tallies after it, which with `exhausted` add up to the valid votes."""

    _names: Names
    _step: Step
    _before: Step | None

    def __repr__(self) -> str:
        return f"<Stage: {self.action} of {self.candidates}, elected {self.elected}, {self.tallies}>"

    @property
    def action(self) -> Action:
        return self._step.action

    @property
    def candidates(self) -> Names:
        """All whom the stage excludes, or whose surpluses it moves."""
        return tuple(self._names[candidate] for candidate in self._step.candidates)

    @property
    def candidate(self) -> str | None:
        """The first of the `candidates`."""
        return self._names[self._step.candidates[0]] if self._step.candidates else None

    @property
    def elected(self) -> Names:
        return tuple(self.grounds)

    @property
    def grounds(self) -> Mapping[str, Ground]:
        """Why each of the `elected` is."""
        return {self._names[winner]: ground for winner, ground in self._step.elected.items()}

    @property
    def value(self) -> Number | None:
        """The value at which the papers moved, where the statute gives them all one."""
        return self._step.value

    @property
    def threshold(self) -> Number:
        return ratio(self._step.threshold, self._step.unit)

    @property
    def exhausted(self) -> Number:
        """All the votes so far that are with no candidate."""
        return ratio(self._step.exhausted, self._step.unit)

    @property
    def lost(self) -> Number:
        """The part of `exhausted` that rounding cut."""
        return ratio(self._step.lost, self._step.unit)

    @cached_property
    def tallies(self) -> dict[str, Number]:
        return self._by_name(lambda parts: ratio(parts, self._step.unit))

    @cached_property
    def transfers(self) -> dict[str, Number]:
        """The votes that each candidate gained or gave up at this stage, for those who did."""
        step, before = self._step, self._before
        if before is None:
            return {}
        if step.unit == before.unit:
            (changed,) = (step.tallies != before.tallies).nonzero()
        else:
            (changed,) = (step.tallies * before.unit != before.tallies * step.unit).nonzero()
        return {self._names[candidate]: step.gain(candidate, before) for candidate in changed.tolist()}

    def to_dict(self) -> dict[str, Any]:
        unit = self._step.unit
        return {
            "action": self.action,
            "candidate": self.candidate,
            "candidates": list(self.candidates),
            "value": None if self.value is None else json_number(self.value),
            "transfers": {name: json_number(votes) for name, votes in self.transfers.items()},
            "tallies": self._by_name(lambda parts: parts / unit if parts % unit else parts // unit),
            "exhausted": json_number(self.exhausted),
            "lost": json_number(self.lost),
            "elected": list(self.elected),
            "threshold": json_number(self.threshold),
        }

    def _by_name(self, convert: Callable[[int], Value]) -> dict[str, Value]:
        tallies = self._step.tallies.tolist()
        converted = {parts: convert(parts) for parts in set(tallies)}  # in a long count, most are equal
        return dict(zip(self._names, map(converted.__getitem__, tallies), strict=True))


class Stages(Sequence[Stage]):
    """The stages, each named and put into votes only when it is read."""

    def __init__(self, names: Names, steps: Sequence[Step]) -> None:
        self.names = names
        self.steps = steps

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Stage: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Stage]: ...
    def __getitem__(self, index: int | slice) -> Stage | Sequence[Stage]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        return Stage(self.names, self.steps[number], self.steps[number - 1] if number else None)
