"""What do the marks mean? They may be approvals, ranks or scores, and a 0 may be a gap."""

import dataclasses
import re
from collections.abc import Iterable, Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.options import Best
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.ballots.marked import Marked
from consensus.formats.table.ballots.scores import lower_is_better
from consensus.formats.table.challenge.doubt import Doubt, Settled
from consensus.formats.table.layout import MARKED, Layout
from consensus.formats.table.marks import NUMBERS, RANKS, mark
from consensus.formats.table.survey import Survey

_GOOD = r"best|top|first|highest|favou?rite|most|excellent|love"
_BAD = r"least|worst|lowest|last|poor|bad|dislike|hate|not"
_LINK = r"(?:[-–=:(]|\b(?:is|being|for|as|means|to))"
_FILLER = r"(?:(?:your|the|my|a|very) )*"
_NUMBER_FIRST = re.compile(rf"\b(\d{{1,3}}) ?{_LINK} ?{_FILLER}({_BAD}|{_GOOD})\b")
_WORD_FIRST = re.compile(rf"\b({_BAD}|{_GOOD})\b(?: \w+)? ?[=:(] ?(\d{{1,3}})\b")
_HIGH_OR_LOW = re.compile(r"\b(high|low)(?:er|est)?(?: \w+)? ?(?:is|are|=) ?(?:the )?(?:better|best)\b")
_EXPLAINS = re.compile(r"\b\d{1,3} ?= ?\w|\w ?= ?\d{1,3}\b|\(\d{1,3} \w+ \w")  # in whatever language
_WORST_FIRST = re.compile(
    rf"\b(?:from|starting with) {_FILLER}(?:{_BAD})\b|\b(?:{_BAD})(?: \w+)? (?:to|first)\b"
)
_ABOUT_SCORES = re.compile(r"\b(?:scores?|points?|pts|stars?|rate|ratings?)\b")


def zeros(survey: Survey, layout: Layout) -> Doubt | None:
    """A 0 or a -1 for those who are not ranked would be a first choice."""
    options = survey.options
    if layout.form not in MARKED or layout.blanks or layout.kind == "approval" or options.best == "high":
        return None
    marked = survey.marked(layout)
    lowest = marked.values.min(initial=1)
    if lowest > 0 or "tick" in marked.forms or (marked.values.max() < 2 and options.best is None):
        return None
    if _count_from_one(marked._replace(values=marked.values + 1)):
        return None  # the ranks count from 0
    if not _look_like_ranks(marked.keeping(marked.values > lowest)):
        return None
    if options.best is None and (stated := _stated(survey, layout, marked)) and stated[0] == "high":
        return None
    cells = survey.rows(layout).cells.columns(layout.columns("candidate", "judge", "value"))
    gaps = sorted(text for text in cells.uses() if mark(text).value == lowest)
    problem = f"{lowest:g} stands beside ranks 1, 2, 3, and may mean that a candidate is not ranked"
    remedy = f"If it is the best rank, say {option('blank', [''])}; if a score, {option('best', 'high')}."
    return Doubt(problem, remedy, dataclasses.replace(layout, blanks=frozenset(gaps)), {"blank": gaps})


def direction(survey: Survey, layout: Layout) -> Doubt | Settled | None:
    if layout.form not in MARKED:
        return None
    options, marked = survey.options, survey.marked(layout)
    if layout.kind == "approval" or (
        "tick" in marked.forms and options.kind is None and options.best is None
    ):
        return Settled(dataclasses.replace(layout, kind="approval"))
    if options.best == "high" and marked.forms & RANKS:
        raise InputError("the cells are ranks such as '1st', so low is best", f"Leave out {option('best')}.")
    if options.best is None and marked.forms & RANKS and marked.forms & NUMBERS:
        remedy = (
            f"If all are ranks, say {option('best', 'low')}. Otherwise {option('ignore')} the other columns."
        )
        return Doubt("ranks such as '1st' are mixed with plain numbers", remedy, None)

    found = (options.best, f"{option('best')} says so") if options.best else _stated(survey, layout, marked)
    if found is None and (marked.values > 1).any() and _count_from_one(marked) and not _hints(survey, layout):
        found = "low", f"every voter counts 1, 2, 3 and so on ({option('best', 'high')} changes this)"
    if found is None:
        return _unknown(layout, marked)
    best, reason = found
    exceptions = _exceptions(survey, layout, marked)
    but = f", except for {exceptions}" if exceptions else ""
    note = Note("direction", f"{best.title()} numbers are best{but}: {reason}.")
    return Settled(dataclasses.replace(layout, best=best), note)


def _exceptions(survey: Survey, layout: Layout, marked: Marked) -> str:
    numbers = lower_is_better(marked, layout, survey.options)
    return listed([layout.public_name(number, marked.judges[number]) for number in numbers])


def _unknown(layout: Layout, marked: Marked) -> Doubt:
    low, high = option("best", "low"), option("best", "high")
    if np.isin(marked.values, (0, 1)).all():
        remedy = f"If 1 approves, say {option('ballots', 'approval')}. Otherwise say {low} or {high}."
        return Doubt("marks of 0 and 1 could be approvals, ranks or scores", remedy, layout)
    under = f" under {quoted(title)}" if (title := _title(layout)) else ""
    remedy = f"Say {low} for ranks, or {high} for scores and stars."
    return Doubt(f"it is not clear whether low or high numbers{under} are best", remedy, layout)


def _title(layout: Layout) -> str:
    if layout.form == "grid" and layout.votes[0].question is not None:
        return layout.votes[0].question
    if layout.form == "long":
        return layout.title
    # Columns such as `Judge 1 score` and `Judge 2 score` share the word that gives the direction.
    headings = layout.columns("judge", "candidate")
    shared = set.intersection(*(set(words.plain(judge.text).split()) for judge in headings))
    if layout.form == "grid":
        shared -= {"mark", "star", "place"}  # which may be in every candidate's name
    return next((word for word in sorted(shared) if word in words.SCORE or word in words.RANK), "")


def _stated(survey: Survey, layout: Layout, marked: Marked) -> tuple[Best, str] | None:
    """What the cells, the question or the heading say, if they agree."""
    if marked.forms & RANKS:
        return "low", "the cells are labelled as ranks"
    if survey.options.criteria is not None:
        return "high", "they are scores for criteria"
    title = _title(layout)
    by_cells = set(_by_captions(_captions(survey, layout), marked))
    by_question = set(_by_wording(f"{title} {survey.table.title}".casefold()))
    if len(by_cells | by_question) == 1:
        return (
            by_cells | by_question
        ).pop(), f"the {'cells are labelled' if by_cells else 'question says'} so"
    if by_cells or by_question:
        return None
    if title in words.RANK or title in words.SCORE:
        return "low" if title in words.RANK else "high", f"they are headed '{title}'"
    return ("high", f"{option('lower_is_better')} implies it") if survey.options.lower_is_better else None


def _captions(survey: Survey, layout: Layout) -> set[tuple[float, str]]:
    columns = survey.of(layout.columns("candidate", "judge", "value"))
    worded = {text for column in columns for text in column.uses if not text[-1].isdigit()}
    return {(found.value, found.caption) for found in map(mark, worded) if found.caption}


def _by_captions(captions: Iterable[tuple[float, str]], marked: Marked) -> Iterator[Best]:
    for value, caption in captions:
        match = re.search(rf"\b(?:{_BAD})\b", caption) or re.search(rf"\b(?:{_GOOD})\b", caption)
        is_an_end = value <= max(1, marked.values.min(initial=value)) or value == marked.values.max(
            initial=value
        )
        if _ABOUT_SCORES.fullmatch(caption):
            yield "high"
        elif match and is_an_end and "second" not in caption:
            yield _pointing(value, match[0])


def _by_wording(question: str) -> Iterator[Best]:
    ends = _NUMBER_FIRST.findall(question) or [found[::-1] for found in _WORD_FIRST.findall(question)]
    yield from (_pointing(int(number), word) for number, word in ends if word != "top" or number == "1")
    yield from _HIGH_OR_LOW.findall(question)


def _pointing(value: float, word: str) -> Best:
    """Which numbers are best, if this word describes an end of the scale."""
    return "low" if (value <= 1) == bool(re.fullmatch(_GOOD, word)) else "high"


def _hints(survey: Survey, layout: Layout) -> bool:
    """Whether something speaks of the scale, though it was not understood."""
    question = f"{_title(layout)} {survey.table.title}".casefold()
    says_so = any(pattern.search(question) for pattern in (_ABOUT_SCORES, _EXPLAINS, _WORST_FIRST))
    return says_so or any(_by_wording(question)) or bool(_captions(survey, layout))


def _count_from_one(marked: Marked) -> bool:
    """Whether each voter's j marks are the numbers 1 to j."""
    values, starts = marked.values, marked.starts
    if not ((values >= 1) & (values <= np.diff(starts)[marked.voters]) & (values == np.rint(values))).all():
        return False
    return bool(np.bincount(starts[marked.voters] + values.astype(np.int64) - 1, minlength=len(values)).all())


def _look_like_ranks(marked: Marked) -> bool:
    """Whether nearly every voter has a 1, and no number above the count of their marks."""
    values, lengths = marked.values, np.diff(marked.starts)
    if not len(values) or (values != np.rint(values)).any() or values.min() < 1:
        return False
    has_first = np.bincount(marked.voters[values == 1], minlength=len(lengths)) > 0
    overshoots = np.bincount(marked.voters[values > lengths[marked.voters]], minlength=len(lengths)) > 0
    return bool((has_first & ~overshoots)[lengths > 0].mean() >= 0.8)
