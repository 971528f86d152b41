"""From each voter's marks to ballots: are they approvals, ranks or scores?"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.core.numbers import Floats, Ints
from consensus.formats.named import profile_of
from consensus.formats.options import Best, Options, numbers_in
from consensus.formats.table import words
from consensus.formats.table.cells import Cells
from consensus.formats.table.marks import NUMBERS, RANKS, Form, Marks
from consensus.profile import Profile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.weights import Weights

_ABOUT_SCORES = re.compile(r"\b(?:scores?|points|stars?|rate|ratings?)\b")


class Votes(NamedTuple):
    """Voter `voters[i]` gives candidate `items[i]` the mark `values[i]`."""

    voters: Ints
    items: Ints
    values: Floats

    @classmethod
    def in_matrix(cls, values: Floats) -> "Votes":
        given = ~np.isnan(values)
        voters, items = np.nonzero(given)
        return cls(voters, items, values[given])

    def starts(self, size: int) -> Ints:
        return np.concatenate([[0], np.cumsum(np.bincount(self.voters, minlength=size))])


class Scale(NamedTuple):
    """What a table says about its marks."""

    title: str  # of their question or column
    forms: frozenset[Form]
    is_score_sheet: bool = False


def approves(cells: Cells, marks: Marks, title: str, options: Options) -> bool:
    """Whether the marks are approvals, which must then be 0 or 1."""
    says_so = "tick" in marks.forms or title in words.APPROVAL
    if not (options.kind == "approval" or (says_so and options.kind is None and options.best is None)):
        return False
    if (wrong := (marks.values != 0) & (marks.values != 1) & ~np.isnan(marks.values)).any():
        remedy = "Correct the cell. To approve each voter's best, use --approve-top N."
        raise cells.error(wrong, "an approval must be 1, 0 or empty", remedy)
    return True


def approvals(names: Sequence[str], votes: Votes, weights: Weights) -> Profile:
    votes = Votes(*(column[votes.values == 1] for column in votes))
    cast = Cast(votes.starts(len(weights.counts)), votes.items[np.argsort(votes.voters, kind="stable")])
    return profile_of("approval", names, cast, weights)


def rankings(
    names: Sequence[str],
    votes: Votes,
    weights: Weights,
    scale: Scale,
    options: Options,
    judges: Sequence[str] = (),
) -> Profile:
    """Only the order within each voter's marks counts. `judges` are the voters' names, if they have any."""
    starts = votes.starts(len(weights.counts))
    best, reason = _direction(votes, starts, scale, options)
    signs = np.full(len(weights.counts), 1.0 if best == "low" else -1.0)
    roster = Roster(judges, "judge or task")
    if options.lower_is_better and not judges:
        remedy = "If the voters are the columns, add --voters columns."
        raise InputError("--lower-is-better names a judge's column, and here each row is a voter", remedy)
    exceptions = numbers_in(options.lower_is_better, roster)
    signs[exceptions] = 1.0
    keys = votes.values * signs[votes.voters]
    distinct = np.unique(keys)
    levels = votes.voters * len(distinct) + np.searchsorted(distinct, keys)
    order = np.argsort(levels)

    is_sheet = best == "high" or scale.is_score_sheet or "unseen" in scale.forms
    cast = Cast(starts, votes.items[order], levels[order])
    profile = RankedProfile.required(profile_of("ranked", names, cast, weights), "a table")
    but = f", except for {listed([judges[judge] for judge in exceptions])}" if exceptions else ""
    text = f"{'Low' if best == 'low' else 'High'} numbers are best{but}: {reason}."
    return profile.with_unranked("ignore" if is_sheet else "last").noting(Note("direction", text))


def _direction(votes: Votes, starts: Ints, scale: Scale, options: Options) -> tuple[Best, str]:
    if options.best == "high" and scale.forms & RANKS:
        raise InputError("the cells are ranks such as '1st', so low is best", "Leave out --best high.")
    if options.best:
        return options.best, "--best says so"
    if scale.forms & RANKS and scale.forms & NUMBERS:
        remedy = "If all are ranks, say --best low. Otherwise --ignore the columns that hold no votes."
        raise InputError("ranks such as '1st' are mixed with plain numbers", remedy)
    if scale.forms & {*RANKS, "best"}:
        return "low", "the cells are labelled as ranks"
    if scale.title in words.RANK or scale.title in words.SCORE:
        return "low" if scale.title in words.RANK else "high", f"they are headed '{scale.title}'"
    if options.lower_is_better:
        return "high", "--lower-is-better implies it"
    if np.isin(votes.values, (0, 1)).all():
        remedy = "If 1 approves, say --ballots approval. Otherwise say --best low or --best high."
        raise InputError("marks of 0 and 1 could be approvals, ranks or scores", remedy)
    if _count_from_one(votes, starts) and not _ABOUT_SCORES.search(words.plain(scale.title)):
        return "low", "every voter counts 1, 2, 3 and so on (--best high changes this)"
    remedy = "Say --best low for ranks, or --best high for scores and stars."
    under = f" under '{scale.title}'" if scale.title else ""
    raise InputError(f"nothing says whether low or high numbers{under} are best", remedy)


def _count_from_one(votes: Votes, starts: Ints) -> bool:
    """Whether each voter's j marks are the numbers 1 to j."""
    values = votes.values
    if not ((values >= 1) & (values <= np.diff(starts)[votes.voters]) & (values == np.rint(values))).all():
        return False
    return bool(np.bincount(starts[votes.voters] + values.astype(np.int64) - 1, minlength=len(values)).all())
