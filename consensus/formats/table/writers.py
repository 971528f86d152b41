"""Ballots as CSV, in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Iterable, Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CELLS
from consensus.core.notes import listed
from consensus.core.numbers import Ints, index_type
from consensus.core.options import option
from consensus.formats.csv_cells import as_cell
from consensus.formats.rendering import exact, listed_spans, numbers_from_one
from consensus.profile import Profile, RankedProfile
from consensus.profile.ballots import Ballots


def render_grid(profile: Profile) -> Iterator[str]:
    """A column for each candidate. Names stand in brackets, where `=1+1` is text and `Total` is a name."""
    question, gap = ("Rank", "") if profile.kind == "ranked" else ("Approve", "0")
    _check_size(profile, len(profile.candidates))
    yield _line(["weight", *(f"{question} [{name}]" for name in profile.candidates)])
    ballots, size = profile.ballots, len(profile.candidates)
    cells = np.zeros((ballots.size, size), index_type(size))
    cells[ballots.owners, ballots.entries] = _ranks(ballots) if profile.kind == "ranked" else 1
    texts, counts = np.array([gap, *numbers_from_one(profile)], object), profile.counts.tolist()
    for ballot in ballots.listing(profile.counts):
        yield ",".join([exact(profile.votes(counts[ballot])), *texts[cells[ballot]].tolist()])


def _ranks(ballots: Ballots) -> Ints:
    """Each entry's rank, counting from 1 with no gap after a tie."""
    closed = np.r_[0, np.cumsum(ballots.closes_tier)]
    ranks: Ints = 1 + closed[:-1] - np.repeat(closed[ballots.starts[:-1]], ballots.lengths)
    return ranks


def render_ranks(profile: RankedProfile) -> Iterator[str]:
    """A column for each rank, as in a cast vote record."""
    remedy = f"Use {option('to', 'csv')}, with a column for each candidate."
    if profile.has_ties:
        raise InputError("some ballots have ties, which a column for each rank cannot hold", remedy)
    uses = np.bincount(profile.ballots.entries, minlength=len(profile.candidates))
    if unnamed := np.flatnonzero(uses == 0).tolist():
        raise InputError(f"no ballot names {listed(profile.names(unnamed))}, who would be lost", remedy)
    width = int(profile.ballots.lengths.max())
    _check_size(profile, width)
    names = [_line([as_cell(name)]) for name in profile.candidates]
    yield ",".join(["weight", *(f"rank{rank}" for rank in range(1, width + 1))])
    cells = np.array(names, object)[profile.ballots.entries]
    for weight, span in listed_spans(profile):
        yield ",".join([exact(weight), *cells[span].tolist()]) + "," * (width - span.stop + span.start)


def _check_size(profile: Profile, width: int) -> None:
    if profile.ballots.size * width > MOST_CELLS:
        raise InputError(f"the table would have over {MOST_CELLS:,} cells", "Write a PrefLib file.")


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="", quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
