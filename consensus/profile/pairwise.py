"""The pairwise matrix: for each ordered pair, the weight of the ballots that prefer the first."""

import contextvars
import os
from collections.abc import Sequence

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.jit import IMPORT_STEPS, kernel
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.profile.ballots import Ballots

_FEW_STEPS = IMPORT_STEPS // 3
_SLICE = 200_000_000  # steps between looks at the clock
_BLOCK = 1152  # ballots at a time; rows a power of two apart would evict one another from the cache
_LANES = 128  # a block is padded to a multiple of this, so that the vector loop has no remainder
_VECTOR_GAIN = 40  # vector comparisons in the time of one step of the walk along a ballot
_COMPARISONS_PER_THREAD = 50_000_000  # fewer do not pay for starting it
_LAST = 0x7FFF  # the place of the unranked, when they are last
_ABSENT = -1  # and when they are ignored: below no one and, masked with _LAST, above no one


def count_pairs(
    ballots: Ballots, counts: Ints, size: int, unranked_last: bool, deadline: Deadline | None = None
) -> Ints:
    """Walk along the ballots where they are short or few; otherwise compare whole blocks of them.

    Raises OutOfTimeError if a long count outlasts the `deadline`.
    """
    if counts.dtype.hasobject:
        return _by_digits(ballots, counts, size, unranked_last, deadline)
    walk_steps = _walk_steps(ballots) if len(ballots.entries) * size > _FEW_STEPS else 0
    if walk_steps > _FEW_STEPS:
        planes = [np.flatnonzero(counts >> bit & 1) for bit in range(int(counts.max()).bit_length())]
        padded_ballots = sum(-(-len(plane) // _LANES) * _LANES for plane in planes)
        if padded_ballots * size * size < _VECTOR_GAIN * walk_steps:
            return _by_blocks(ballots, planes, int(counts.sum()), size, unranked_last, deadline)
    above = np.zeros((size, size), counts.dtype)
    if walk_steps <= _SLICE:
        add_entries_above(ballots, counts, above, unranked_last)
    else:
        at_a_time = 1 + len(counts) * _SLICE // walk_steps
        for first in range(0, len(counts), at_a_time):
            _check_time(deadline, first * walk_steps // len(counts))
            some = ballots._replace(starts=ballots.starts[first : first + at_a_time + 1])
            add_entries_above(some, counts[first : first + at_a_time], above, unranked_last)
    if not unranked_last:
        return above.T.copy()
    # Whoever is listed beats all but those at or above them.
    return np.subtract(above.diagonal().copy()[:, None], above, out=above)


def net_wins(beats: Flags) -> Ints:
    """For each candidate, the rivals that they beat less those that beat them. It takes a stack too."""
    wins: Ints = np.add.reduce(beats, -1) - np.add.reduce(beats, -2)
    return wins


def _check_time(deadline: Deadline | None, steps_taken: int) -> None:
    """A short count is let finish, so that even a time limit of 0 gives a small election its outcome."""
    if deadline is not None and steps_taken >= _SLICE and deadline.passed:
        raise OutOfTimeError(f"time ran out while the pairs were counted. Raise {option('time_limit')}.")


def _by_digits(
    ballots: Ballots, counts: Ints, size: int, unranked_last: bool, deadline: Deadline | None
) -> Ints:
    """Counts too large for int64 are cut into digits whose sums fit it, since only those run compiled."""
    bits = 62 - len(counts).bit_length()
    pairs = np.zeros((size, size), object)
    for shift in range(0, int(counts.max()).bit_length(), bits):
        digits = (counts >> shift & (1 << bits) - 1).astype(np.int64)
        pairs += count_pairs(ballots, digits, size, unranked_last, deadline).astype(object) << shift
    return pairs


def _walk_steps(ballots: Ballots, *_: object) -> int:
    lengths = ballots.lengths
    return int(lengths @ (lengths + 4)) // 2


@kernel(steps=_walk_steps)
def add_entries_above(ballots: Ballots, counts: Ints, above: Ints, or_level: bool) -> None:
    """Add to `above[a][b]` the ballots that list both and put `b` above `a`, or else level with `a`."""
    starts, entries, places = ballots
    for ballot in range(len(counts)):
        start = starts[ballot]
        stop = starts[ballot + 1]
        count = counts[ballot]
        tier_start = tier_stop = 0
        for entry in range(start, stop):
            if entry >= tier_stop:
                tier_start = entry
                tier_stop = entry + 1
                while len(places) and tier_stop < stop and places[tier_stop] == places[entry]:
                    tier_stop += 1
            row = above[entries[entry]]
            for other in entries[start : tier_stop if or_level else tier_start]:
                row[other] += count


def _by_blocks(
    ballots: Ballots,
    planes: Sequence[Ints],
    total: int,
    size: int,
    unranked_last: bool,
    deadline: Deadline | None = None,
) -> Ints:
    """`planes[bit]` lists the ballots whose count has that bit, so that a block needs no weights."""
    from concurrent.futures import ThreadPoolExecutor

    blocks = [
        (plane[start : start + _BLOCK], 1 << bit)
        for bit, plane in enumerate(planes)
        for start in range(0, len(plane), _BLOCK)
    ]
    mirrored = len(ballots.entries) == ballots.size * size and not len(ballots.places)
    comparisons = sum(map(len, planes)) * size * size
    threads = max(1, min(os.cpu_count() or 1, comparisons // _COMPARISONS_PER_THREAD))
    # Threads share out the blocks while their own matrices are small beside the ballots, and then the rows.
    shards = max(1, min(threads, len(blocks), len(ballots.entries) // (4 * size * size)))
    stripes = threads // shards
    sums = [np.zeros((size, size), np.int64) for _ in range(shards)]

    def count_part(part: int) -> None:
        shard, stripe = divmod(part, stripes)
        for done, (members, weight) in enumerate(blocks[shard::shards]):
            _check_time(deadline, done * _BLOCK * size * size // _VECTOR_GAIN)
            # The kernel reads four rows at a time. Padding is level with everyone, so it counts for no pair.
            places = np.zeros((size + 3, -(-len(members) // _LANES) * _LANES), np.int16)
            places[:, : len(members)] = _LAST if unranked_last else _ABSENT
            _spread_places(ballots, members, places)
            _compare_rows(places, weight, sums[shard], stripe, stripes, mirrored)

    with ThreadPoolExecutor(threads) as pool:
        parts = range(shards * stripes)
        for task in [pool.submit(contextvars.copy_context().run, count_part, part) for part in parts]:
            task.result()
    for other in sums[1:]:
        sums[0] += other
    if mirrored:
        _mirror(sums[0], total)
    return sums[0]


def _always_large(*_: object) -> int:
    return IMPORT_STEPS


@kernel(steps=_always_large)
def _spread_places(ballots: Ballots, members: Ints, by_candidate: Ints) -> None:
    """Write the places that the ballots `members` give to `by_candidate`, with a column for each ballot."""
    starts, entries, places = ballots
    for column, ballot in enumerate(members):
        start = starts[ballot]
        for position, candidate in enumerate(entries[start : starts[ballot + 1]]):
            by_candidate[candidate][column] = places[start + position] if len(places) else position


@kernel(steps=_always_large)
def _compare_rows(places: Ints, weight: int, pairs: Ints, first: int, every: int, mirrored: bool) -> None:
    """Add a block's wins to the rows of `pairs` from `first` on, `every` so many apart.

    `places` has a row for each candidate and a column for each ballot, and all ballots have this `weight`.
    If `mirrored`, only the entries right of the diagonal are counted.
    Summing in int16 is what lets the compiler compare 16 or 32 ballots in one instruction.
    """
    size = len(pairs)
    for candidate in range(first, size, every):
        own = places[candidate]
        row = pairs[candidate]
        for rival in range(candidate + 1 if mirrored else 0, size, 4):
            rival_0 = places[rival]
            rival_1 = places[rival + 1]
            rival_2 = places[rival + 2]
            rival_3 = places[rival + 3]
            wins_0 = wins_1 = wins_2 = wins_3 = np.int16(0)
            for ballot in range(len(own)):
                place = np.int16(own[ballot] & _LAST)
                wins_0 = np.int16(wins_0 + (place < rival_0[ballot]))
                wins_1 = np.int16(wins_1 + (place < rival_1[ballot]))
                wins_2 = np.int16(wins_2 + (place < rival_2[ballot]))
                wins_3 = np.int16(wins_3 + (place < rival_3[ballot]))
            for offset, wins in enumerate((wins_0, wins_1, wins_2, wins_3)):
                if rival + offset < size:
                    row[rival + offset] += weight * int(wins)


@kernel(steps=_always_large)
def _mirror(pairs: Ints, total: int) -> None:
    """On strict, complete ballots, whoever does not prefer `a` to `b` prefers `b` to `a`."""
    for candidate in range(len(pairs)):
        for rival in range(candidate):
            pairs[candidate][rival] = total - pairs[rival][candidate]
