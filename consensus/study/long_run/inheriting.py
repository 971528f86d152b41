"""Sharing out places when success lifts a family out of disadvantage (after Heidari and Kleinberg)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.request.audit import MOST_ROUNDS, whole
from consensus.study.long_run.base import Modelled, check_chances

_STATES, _CHOICES = 501, 201  # points of the grids for the disadvantaged share, and for their places
_MOST_DISCOUNT = 0.999
_SETTLED = 1e-10


class Generation(NamedTuple):
    """Shares of the whole population: who is `disadvantaged`, the `places` that they get, and all successes.

    `myopic_places` is what they would get if only this generation counted.
    """

    disadvantaged: float
    places: float
    myopic_places: float
    successes: float


@dataclass(frozen=True)
class Generations(Modelled):
    """The best `path`, and the discounted successes, for ever, that it yields: its `value`."""

    path: Sequence[Generation]
    value: float

    def rows(self) -> Iterator[dict[str, object]]:
        return ({"generation": number, **each._asdict()} for number, each in enumerate(self.path, 1))


class Society(NamedTuple):
    """Ability is uniform from 0 to 1. The ablest of each class get its places."""

    places: float
    ability: float
    advantage: float

    def choices(self, disadvantaged: Floats) -> Floats:
        """For each share, the places that the disadvantaged could get. No class gets more than its size."""
        least, most = np.maximum(0, self.places - (1 - disadvantaged)), np.minimum(self.places, disadvantaged)
        return np.linspace(least, most, _CHOICES, axis=-1)

    def outcome(self, disadvantaged: Floats, given: Floats) -> tuple[Floats, Floats]:
        """All the successes, and the share who are disadvantaged in the next generation."""
        rest = self.places - given
        risen = self._by_ability(given, disadvantaged)
        return risen + self._by_ability(
            rest, 1 - disadvantaged
        ) + rest * self.advantage, disadvantaged - risen

    def _by_ability(self, places: Floats, size: Floats) -> Floats:
        taken = np.divide(places, size, out=np.zeros(np.broadcast(places, size).shape), where=size > 0)
        successes: Floats = places * self.ability * (1 - taken / 2)
        return successes


def generations(
    *,
    disadvantaged: float,
    places: float,
    ability: float,
    advantage: float,
    discount: float,
    rounds: int = 20,
) -> Generations:
    """Find, by value iteration, the places for the disadvantaged that give the most successes over time.

    Someone of ability a who gets a place succeeds with the chance `ability`·a, plus `advantage` if they have
    it. The children of those who succeed are advantaged.

    Args:
        disadvantaged: Their share of the first generation.
        places: The share of each generation that gets a place.
        ability, advantage: What each adds to the chance of success. Together they are at most 1.
        discount: What a success is worth, against one in the generation before.
        rounds: How many generations to list.

    >>> from consensus.study import generations
    >>> model = generations(disadvantaged=0.5, places=0.2, ability=0.6, advantage=0.4, discount=0)
    >>> model.path[0].places, round(model.path[0].successes, 3)
    (0.0, 0.176)
    """
    check_chances(disadvantaged=disadvantaged, places=places, ability=ability, advantage=advantage)
    if ability + advantage > 1 + _SETTLED:
        raise InputError("the chance of success could pass 1", "Lower the ability or the advantage.")
    if not 0 <= discount <= _MOST_DISCOUNT:
        raise InputError(f"the discount is {discount}", f"Give a number from 0 to {_MOST_DISCOUNT}.")
    society, states = Society(places, ability, advantage), np.linspace(0, disadvantaged, _STATES)
    values = _values(society, states, discount)
    path, share = [], np.array(disadvantaged)
    for _ in range(whole(rounds, "rounds", 1, MOST_ROUNDS)):
        choices = society.choices(share)
        successes, following = society.outcome(share, choices)
        best = (successes + discount * np.interp(following, states, values)).argmax()
        path.append(
            Generation(*map(float, (share, choices[best], choices[successes.argmax()], successes[best])))
        )
        share = following[best]
    return Generations(path, float(values[-1]))


def _values(society: Society, states: Floats, discount: float) -> Floats:
    """The discounted successes from each state on."""
    successes, following = society.outcome(states[:, None], society.choices(states))
    values: Floats = successes.max(axis=1) / (1 - discount)  # as if no one ever rose
    while True:
        improved: Floats = (successes + discount * np.interp(following, states, values)).max(axis=1)
        if np.abs(improved - values).max() <= _SETTLED:
            return improved
        values = improved
