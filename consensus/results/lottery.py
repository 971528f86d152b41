"""A lottery over outcomes of any kind, and the seeded draw from it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from consensus.core.errors import InputError
from consensus.core.names import Names

Outcome = TypeVar("Outcome")
Seed: TypeAlias = int | str


def seed_text(seed: Seed | None) -> str | None:
    """A seed as a result records it. An empty one is a script's mistake, and anyone could foresee it."""
    if seed is not None and not str(seed).strip():
        raise InputError("the seed is empty", "Give a number or a text that nobody could foresee.")
    return None if seed is None else str(seed)


def lots(seed: Seed) -> random.Random:
    """The source of a draw. Only its `random()` may be used, which Python keeps the same across versions."""
    return random.Random(str(seed))


def pick(chances: Sequence[float], source: random.Random) -> int:
    """The first outcome at which the running total of the chances passes the source's next number."""
    return source.choices(range(len(chances)), chances)[0]


@dataclass(frozen=True)
class Lottery(Generic[Outcome]):
    """Outcomes with their chances, which add up to 1."""

    outcomes: tuple[Outcome, ...] = field(repr=False)
    chances: tuple[float, ...]

    def draw(self, seed: Seed) -> Names:
        """The names that this seed draws, which are always the same.

        Args:
            seed: Any number or text. 7 and "7" are one seed.

        >>> CommitteeLottery((("Ash",), ("Elm",)), (0.5, 0.5)).draw(2027)
        ('Ash',)
        """
        source = lots(seed)
        return self._named(self.outcomes[pick(self.chances, source)], source)

    def to_dict(self) -> dict[str, Any]:
        """The JSON under the key `lottery`."""
        raise NotImplementedError

    def _named(self, outcome: Outcome, source: random.Random) -> Names:
        raise NotImplementedError


@dataclass(frozen=True)
class CommitteeLottery(Lottery[Names]):
    """A lottery over committees."""

    @property
    def committees(self) -> tuple[Names, ...]:
        return self.outcomes

    def to_dict(self) -> dict[str, Any]:
        return {"committees": [list(names) for names in self.outcomes], "chances": list(self.chances)}

    def _named(self, outcome: Names, source: random.Random) -> Names:
        return outcome


@dataclass(frozen=True)
class ExposureLottery(Lottery[Names]):
    """A lottery over rankings, with each group's expected exposure."""

    exposure: Mapping[str, float]

    @property
    def rankings(self) -> tuple[Names, ...]:
        return self.outcomes

    def to_dict(self) -> dict[str, Any]:
        return {"rankings": self.outcomes, "chances": self.chances, "exposure": self.exposure}

    def _named(self, outcome: Names, source: random.Random) -> Names:
        return outcome


@dataclass(frozen=True)
class PanelLottery(Lottery[tuple[int, ...]]):
    """A lottery over panels, each a count for each of the `types`: the ids of volunteers who are alike."""

    types: tuple[Names, ...] = field(repr=False)

    @property
    def committees(self) -> tuple[tuple[int, ...], ...]:
        return self.outcomes

    def to_dict(self) -> dict[str, Any]:
        return {
            "types": [list(ids) for ids in self.types],
            "committees": [list(counts) for counts in self.outcomes],
            "chances": list(self.chances),
        }

    def _named(self, outcome: tuple[int, ...], source: random.Random) -> Names:
        """Each volunteer in turn gets a random number, and the lowest of each type take its seats."""
        panel: list[str] = []
        for ids, count in zip(self.types, outcome, strict=True):
            panel += sorted(ids, key=lambda _: source.random())[:count]
        return tuple(panel)
