"""An array of elections as a caller gives it: checked, cut into parts, and seen as a stack or as profiles."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.profile import ApprovalProfile, Profile, RankedProfile, building
from consensus.profile.ballots import Cast
from consensus.profile.candidates import check_size
from consensus.profile.sheet import ScoreSheet, Scoring
from consensus.profile.stack import MOST_WEIGHT, UNFILLED, ApprovalStack, RankedStack
from consensus.profile.weights import Weights, exact_weights
from consensus.request import Entry

Kind: TypeAlias = Literal["approval", "ranked", "scores"]
VoterWeights: TypeAlias = ArrayLike | Iterable[object] | None

_CELLS_AT_ONCE = 2**18  # so that a stack stays in the processor's cache
_MOST_STACKED_CELLS = 2**16  # a larger election gains more from merging equal ballots, and can be stopped
_TYPES = {"approval": "biu", "ranked": "iu", "scores": "iuf"}  # as numpy's letters
_WANTED = {
    "approval": "Give an array of elections × voters × candidates, of True and False.",
    "ranked": "Give an array of elections × voters × places, of candidate numbers from 0. "
    "Fill up a short order with -1.",
    "scores": "Give an array of elections × judges × candidates, of numbers. NaN is a gap.",
}


@dataclass(frozen=True, eq=False)
class Elections:
    """`ballots` has marks, orders or scores, as `kind` says. Voter `v` weighs `counts[e][v] / scale`."""

    kind: Kind
    ballots: NDArray[Any]
    candidates: int
    counts: Ints
    scale: int

    @classmethod
    def of(cls, given: ArrayLike, kind: Kind, candidates: int | None, weights: VoterWeights) -> Self:
        ballots = _as_array(given, kind)
        if kind == "approval":
            ballots = _as_marks(ballots)
        size = _checked_orders(ballots, candidates) if kind == "ranked" else ballots.shape[2]
        if candidates not in (None, size):
            raise InputError(f"the array is for {size} candidates", f"Leave out {option('candidates')}.")
        check_size(size)
        return cls(kind, ballots, size, *_weights(weights, ballots.shape[:2]))

    def __len__(self) -> int:
        return len(self.ballots)

    def __getitem__(self, chosen: slice | Ints) -> Self:
        return dataclasses.replace(self, ballots=self.ballots[chosen], counts=self.counts[chosen])

    @property
    def cells(self) -> int:
        """The size of one election, with room for its pairs of candidates."""
        return max(self.ballots.shape[1], self.candidates) * self.candidates

    def spans(self, most: int | None = None) -> Iterator[slice]:
        """Runs of elections that suit one stack, or of at `most` so many."""
        step = max(1, _CELLS_AT_ONCE // self.cells)
        step = min(step, most or step)
        return (slice(start, start + step) for start in range(0, len(self), step))

    def stack(self) -> ApprovalStack | RankedStack | None:
        """None for scores, for elections or weights that are too large, and if a voter has no weight."""
        counts = self.counts
        if self.kind == "scores" or self.cells > _MOST_STACKED_CELLS or counts.dtype.hasobject:
            return None
        counts = np.array(counts, np.int64, order="C")
        if counts.min() < 1 or int(counts.max()) * counts.shape[1] >= MOST_WEIGHT:
            return None
        if self.kind == "approval":
            return ApprovalStack(counts, self.candidates, np.array(self.ballots, order="C"))
        return RankedStack(counts, self.candidates, np.array(self.ballots, np.int32, order="C"))

    def profile(self, election: int) -> Profile:
        """One election, over candidates who are named by their numbers."""
        ballots, names = self.ballots[election], building.given_names(self.candidates)
        weights = Weights(self.counts[election], self.scale)
        if self.kind == "scores":
            judges, scored = np.indices(ballots.shape).reshape(2, -1)
            return ScoreSheet.from_scoring(names, Scoring(judges, scored, ballots.ravel()), weights)
        if self.kind == "approval":
            return ApprovalProfile.from_cast(names, building.marked(ballots), weights)
        cast = Cast(np.arange(len(ballots) + 1) * ballots.shape[1], ballots.ravel())
        return RankedProfile.from_cast(names, cast.keeping(cast.entries != UNFILLED), weights)


def kind_for(entry: Entry) -> Kind:
    """What the array must hold for a rule or an axiom of the catalog."""
    if issubclass(entry.needs, ScoreSheet):
        return "scores"
    return "approval" if entry.ballots == "approval" else "ranked"


def _as_array(given: ArrayLike, kind: Kind) -> NDArray[Any]:
    try:
        array = _from_lists(given) if isinstance(given, list) else np.asarray(given)
    except ValueError:
        raise InputError("the elections are not all of one shape", _WANTED[kind]) from None
    if array.ndim != 3 or not array.shape[1] or not array.shape[2]:
        raise InputError(f"the array has the shape {array.shape}", _WANTED[kind])
    if array.dtype.kind not in _TYPES[kind]:
        raise InputError(f"the array holds {array.dtype}", _WANTED[kind])
    return array


def _from_lists(elections: list[Any]) -> NDArray[Any]:
    """Plain lists of small numbers go through `bytearray`, which is several times as fast as numpy."""
    try:
        voters = list(itertools.chain.from_iterable(elections))
        (height,), (width,) = set(map(len, elections)), set(map(len, voters))
        if set(map(type, voters)) <= {list, tuple}:
            cells = np.frombuffer(bytearray(itertools.chain.from_iterable(voters)), np.uint8)
            if type(voters[0][0]) is bool and cells.max() <= 1:
                cells = cells.view(np.bool_)
            return cells.reshape(len(elections), height, width)
    except (TypeError, ValueError, IndexError):
        pass
    return np.asarray(elections)


def _as_marks(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype != np.bool_ and (array.min(initial=0) < 0 or array.max(initial=0) > 1):
        raise InputError("the array holds more than 0 and 1, and approvals are needed", _WANTED["approval"])
    return array.astype(np.bool_, copy=False)


def _checked_orders(orders: Ints, candidates: int | None) -> int:
    """The number of candidates."""
    _, voters, places = orders.shape
    lowest, highest = (int(orders.min()), int(orders.max())) if len(orders) else (0, places - 1)
    if lowest > 0 and candidates is None:
        remedy = f"Use numbers from 0, or say how many stand with {option('candidates')}."
        raise InputError("candidate 0 is on no order", remedy)
    size = highest + 1 if candidates is None else candidates
    if lowest < UNFILLED or highest >= size:
        stray = lowest if lowest < UNFILLED else highest
        raise InputError(f"there is no candidate {stray}", _WANTED["ranked"])
    check_size(size)
    step = max(1, _CELLS_AT_ONCE // (voters * places))
    for start in range(0, len(orders), step):
        cells = np.array(orders[start : start + step], np.int32, order="C").reshape(-1)
        ballot = _first_with_a_repeat(cells, places, np.full(size, -1))
        if ballot >= 0:
            election, voter = divmod(ballot, voters)
            problem = f"voter {voter} of election {start + election} ranks a candidate twice"
            raise InputError(problem, _WANTED["ranked"])
    return size


def _weights(given: VoterWeights, shape: tuple[int, ...]) -> Weights:
    """With a count for each voter of each election, though one row may stand for all."""
    if given is None:
        return Weights(np.broadcast_to(np.int64(1), shape))
    values = given if isinstance(given, np.ndarray) else np.array(given, object)
    if values.shape not in (shape, shape[1:]):
        problem = f"{option('voter_weights')} has the shape {values.shape}"
        raise InputError(problem, f"Give one weight for each voter: the shape {shape[1:]} or {shape}.")
    counts, scale = exact_weights(values.ravel(), values.size)
    return Weights(np.broadcast_to(counts.reshape(values.shape), shape), scale)


@kernel(steps=lambda cells, *_: 2 * len(cells))
def _first_with_a_repeat(cells: Ints, places: int, seen_on: Ints) -> int:
    """The number of the first run of `places` cells that has a candidate twice, or -1."""
    for ballot in range(len(cells) // places):
        for cell in range(ballot * places, (ballot + 1) * places):
            candidate = cells[cell]
            if candidate != UNFILLED:
                if seen_on[candidate] == ballot:
                    return ballot
                seen_on[candidate] = ballot
    return -1
