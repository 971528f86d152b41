"""The search for a fair order of low cost: simulated annealing under an augmented Lagrangian.

Each sweep picks a window for each family, and lets every candidate in turn settle at a nearby place,
drawn by its cost plus a penalty on the wins outside the windows. Duals learn what each window costs,
so that a mild penalty is enough to keep the search near its edge, where the best fair orders are.
Annealing is after Kirkpatrick, Gelatt and Vecchi (1983), and the duals' update after Hestenes (1969).
"""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.lehmer import uniform
from consensus.core.numbers import Floats, Ints
from consensus.parity.windows import Parity

_MOVES_AT_A_TIME = 50_000  # between returns to Python
_STEPS_PER_SWAP = 8  # for each family


class Schedule(NamedTuple):
    """First and last values, in typical margins, and how far a candidate may move at a time."""

    temperatures: tuple[float, float]
    penalties: tuple[float, float]
    reach: int


THOROUGH = Schedule((0.1, 0.005), (0.001, 0.2), 24)
POLISH = Schedule((0.05, 0.005), (0.002, 0.3), 12)
FORCE = Schedule((0.2, 0.2), (0.5, 8.0), 12)  # fairness first, whatever it costs


class _Problem(NamedTuple):
    """Without `margins`, a pair costs 1 when it is against the order of the candidates' numbers."""

    margins: Floats
    cost_weight: float
    groups: Ints  # by candidate, then by family
    barriers: Ints  # candidates with the same one never pass each other


class _Penalty(NamedTuple):
    """By group. A dual acts as a shift of the wins; `excess` sums the shifted wins outside the window."""

    wins: Ints
    least: Ints
    most: Ints
    shifts: Floats
    excess: Floats


class Annealer:
    def __init__(
        self, parity: Parity, margins: Ints | None, *, keep_cells: bool, cost_weight: float = 1.0
    ) -> None:
        size = len(parity.groups)
        self._parity = parity
        self.typical = 1.0
        guide = np.zeros((0, 0))
        if margins is not None:
            self.typical = float(abs(margins).mean()) or 1.0
            guide = margins.astype(float) / self.typical
        barriers = parity.cells.labels if keep_cells else np.arange(size)
        self._problem = _Problem(guide, cost_weight, parity.groups.reshape(-1), barriers)
        self._seed = np.ones(1, np.int64)
        self._random = random.Random(0).random
        self.steps = 0

    def run(
        self,
        start: Ints,
        sweeps: int,
        schedule: Schedule,
        duals: Floats | None = None,
        choices: Sequence[Ints] | None = None,
    ) -> Iterator[Ints | None]:
        """After each slice, any fair order that is this run's best. `choices` narrows the windows."""
        parity = self._parity
        order = start.astype(np.uint32)
        best = start.astype(np.uint32)
        wins = parity.wins(order)
        if duals is None:
            duals = np.zeros(len(parity.pairs))
        energies = np.empty(2 * schedule.reach + 1)
        costs = np.array([0, np.inf])
        temperatures = np.geomspace(*schedule.temperatures, sweeps).tolist()
        weights = np.geomspace(*schedule.penalties, sweeps).tolist()
        for temperature, weight in zip(temperatures, weights, strict=True):
            shifts = duals / weight
            least_cost = costs[1]
            penalty = _Penalty(wins, *self._windows(wins + shifts, choices), shifts, np.zeros(len(wins)))
            self.steps += 100_000 + _steps(self._problem, penalty, order, best, energies)
            samples = 0
            for done in range(0, len(order), _MOVES_AT_A_TIME):
                if done:
                    yield None
                moves = min(_MOVES_AT_A_TIME, len(order) - done)
                samples += _sweep(
                    self._problem,
                    penalty,
                    order,
                    best,
                    energies,
                    costs,
                    temperature,
                    weight,
                    self._seed,
                    moves,
                )
                if costs[1] < least_cost and not len(self._problem.margins):
                    break
            duals = weight * penalty.excess / samples
            yield best.astype(np.int64) if costs[1] < least_cost else None

    def _windows(self, wins: Floats, choices: Sequence[Ints] | None) -> tuple[Ints, Ints]:
        """Near the wins, but at random among neighbours, since each window rounds differently."""
        least = []
        most = []
        _, lows = self._parity.hull.nearest(wins, np.ones(len(wins)))
        for index, windows in enumerate(self._parity.windows):
            allowed = np.arange(len(windows)) if choices is None else choices[index]
            low = lows[index] + (self._random() - 0.5) / windows.family.pairs.max()
            chosen = allowed[abs(windows.lows[allowed] - low).argmin()]
            least.append(windows.least[chosen])
            most.append(windows.most[chosen])
        return np.concatenate(least), np.concatenate(most)


def _steps(
    problem: _Problem, penalty: _Penalty, order: Ints, best: Ints, energies: Floats, *_: object
) -> int:
    return 2 * min(len(energies), len(order)) * _STEPS_PER_SWAP * len(problem.groups)


@kernel(steps=lambda *arguments: 2 * _steps(*arguments))
def _sweep(
    problem: _Problem,
    penalty: _Penalty,
    order: Ints,
    best: Ints,
    energies: Floats,
    costs: Floats,
    temperature: float,
    weight: float,
    seed: Ints,
    moves: int,
) -> int:
    """Move so many candidates. `costs` holds those of `order` and the `best` fair one.

    The penalty counts `weight` times, and `penalty.wins` stays that of `order`. `energies` is scratch space.
    Without margins, it ends at the first fair order. Returns how many samples `penalty.excess` holds.
    """
    size = len(order)
    reach = len(energies) // 2
    barriers = problem.barriers
    cost = costs[0]
    outside = 0
    samples = 0
    for group in range(len(penalty.wins)):
        outside += _outside(penalty, group)
    for turn in range(moves):
        origin = int(uniform(seed) * size)
        top = origin
        barrier = barriers[order[origin]]
        # Lift the candidate as far as allowed, lower them past each place, and lift them to the one drawn.
        while top > max(0, origin - reach) and barriers[order[top - 1]] != barrier:
            top -= 1
            rise, _, strayed = _swap(problem, penalty, order, top)
            cost += rise
            outside += strayed
        place = top
        energy = 0.0
        while True:
            energies[place - top] = energy
            if not outside and cost < costs[1] - 1e-9:
                costs[1] = cost
                for position in range(size):
                    best[position] = order[position]
                if not len(problem.margins):
                    return samples + 1
            if place == min(size - 1, origin + reach) or barriers[order[place + 1]] == barrier:
                break
            rise, strain, strayed = _swap(problem, penalty, order, place)
            cost += rise
            outside += strayed
            energy += rise + weight * strain
            place += 1
        drawn = top + _draw(energies[: place - top + 1], temperature, seed)
        for position in range(place - 1, drawn - 1, -1):
            rise, _, strayed = _swap(problem, penalty, order, position)
            cost += rise
            outside += strayed
        if turn % (1 + len(penalty.wins) // 16) == 0:
            samples += 1
            for group in range(len(penalty.wins)):
                penalty.excess[group] += _excess(penalty, group)
    costs[0] = cost
    return samples


def _swap(problem: _Problem, penalty: _Penalty, order: Ints, position: int) -> tuple[float, float, int]:
    """Swap two neighbours. Returns the rise in cost, in penalty, and in the groups outside their window."""
    falling = order[position]
    rising = order[position + 1]
    order[position] = rising
    order[position + 1] = falling
    families = len(problem.groups) // len(order)
    strain = 0.0
    strayed = 0
    for family in range(families):
        loser = problem.groups[falling * families + family]
        winner = problem.groups[rising * families + family]
        if loser != winner:
            before = _excess(penalty, loser) ** 2 + _excess(penalty, winner) ** 2
            strayed -= _outside(penalty, loser) + _outside(penalty, winner)
            penalty.wins[loser] -= 1
            penalty.wins[winner] += 1
            strain += (_excess(penalty, loser) ** 2 + _excess(penalty, winner) ** 2 - before) / 2
            strayed += _outside(penalty, loser) + _outside(penalty, winner)
    rise = 1.0 if falling < rising else -1.0
    if len(problem.margins):
        rise = problem.margins[falling][rising]
    return rise * problem.cost_weight, strain, strayed


def _excess(penalty: _Penalty, group: int) -> float:
    shifted: float = penalty.wins[group] + penalty.shifts[group]
    return shifted - min(max(shifted, float(penalty.least[group])), float(penalty.most[group]))


def _outside(penalty: _Penalty, group: int) -> int:
    return 0 if penalty.least[group] <= penalty.wins[group] <= penalty.most[group] else 1


def _draw(energies: Floats, temperature: float, seed: Ints) -> int:
    """An index, with Boltzmann's odds. It overwrites `energies`."""
    lowest = np.inf
    total = 0.0
    for energy in energies:
        lowest = min(lowest, energy)
    for index in range(len(energies)):
        if energies[index] < lowest + 12 * temperature:
            total += math.exp((lowest - energies[index]) / temperature)
        energies[index] = total
    drawn = uniform(seed) * total
    index = 0
    while energies[index] <= drawn:
        index += 1
    return index
