"""An election too large for one machine: each worker counts the pairs of one shard, and they are summed."""

import dataclasses
import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple, Unpack, cast

import numpy as np

from consensus.core.names import Names, folded
from consensus.core.numbers import Ints, Number, exact_type
from consensus.core.progress import Progress, report
from consensus.core.workers import finished, result_of
from consensus.formats import ReadOptions
from consensus.formats.combining import one_election
from consensus.formats.options import Parsed
from consensus.formats.reading import check_inputs
from consensus.formats.source import FilePath, blamed
from consensus.profile import PairwiseCounts, RankedProfile
from consensus.profile.ballots import Ballots
from consensus.study.parcels import Parcel, packed, unpacked


class _Sum(NamedTuple):
    pairs: Ints  # in alphabetical order, on which all the shards agree
    scale: int
    total: int
    compared: Number  # the votes, over all pairs, of the ballots that compare them

    def plus(self, other: "_Sum") -> "_Sum":
        scale = math.lcm(self.scale, other.scale)
        total = sum(part.total * (scale // part.scale) for part in (self, other))
        mine, theirs = (
            part.pairs.astype(exact_type(total)) * (scale // part.scale) for part in (self, other)
        )
        return _Sum(mine + theirs, scale, total, self.compared + other.compared)


def read_shards(
    paths: Sequence[FilePath], *, executor: Executor | None = None, **reading: Unpack[ReadOptions]
) -> PairwiseCounts:
    """What `read` gives for several files with the same candidates, but with only the pairwise matrix.

    Args:
        paths: The shards.
        executor: Where to count each shard's pairs, such as `workers(4)`; by default, in this process.
        **reading: Options for `read`.

    >>> cs.schulze(read_shards(["elections/panel.soc"])).ranking[0]
    'Ash'
    """
    check_inputs(paths, reading.get("weights"))
    packages, outlines, summed = packed(reading), dict[str, Parsed](), None
    for (shard, _), future in finished(executor, _count, ((Parcel.of(path), packages) for path in paths)):
        outline, part = result_of(future)
        outlines[shard.name] = Parsed(outline)
        # Shards with different candidates are refused below.
        summed = summed.plus(part) if summed and summed.pairs.shape == part.pairs.shape else part
        report(Progress(f"Summed {len(outlines):,} of {len(paths):,} shards"))
    assert summed is not None
    turn = {os.fspath(path): number for number, path in enumerate(paths)}
    whole = one_election(sorted(outlines.items(), key=lambda item: turn.get(item[0], 0))).profile
    places = np.argsort(_alphabetical(whole.candidates))
    pairs = summed.pairs[np.ix_(places, places)]
    pairs.flags.writeable = False
    return PairwiseCounts(
        nominees=whole.nominees,
        provenance=whole.provenance,
        scale=whole.scale,
        seats=whole.seats,
        pairs=pairs,
        weight=whole.total,
        compared_weight=summed.compared,
        gap_notes=cast(RankedProfile, whole).unranked_notes,
    )


def _count(task: tuple[Parcel, Mapping[str, Any]]) -> tuple[RankedProfile, _Sum]:
    with blamed(task[0].name):
        profile = RankedProfile.required(unpacked(*task), "a pairwise matrix")
        order = _alphabetical(profile.candidates)
        return _outline(profile), _Sum(
            profile.pair_counts[np.ix_(order, order)], profile.scale, profile.total, profile.compared
        )


def _outline(profile: RankedProfile) -> RankedProfile:
    """The shard with two ballots, which stand for its complete and its short ones, and all else as it is."""
    size = len(profile.candidates)
    complete = int(profile.counts[profile.ballots.lengths == size].sum())
    counts = np.array([complete, profile.total - complete], profile.counts.dtype)
    ballots = Ballots(np.array([0, size, size]), np.arange(size), np.empty(0, np.uint16))
    return dataclasses.replace(profile, ballots=ballots, counts=counts, rows=None, are_stakes=False)


def _alphabetical(names: Names) -> list[int]:
    return sorted(range(len(names)), key=lambda number: (folded(names[number]), names[number]))
