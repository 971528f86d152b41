"""A column for each rank, with names in the cells: cast vote records, and pairs of winner and loser."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.formats.named import profile_of, spelled
from consensus.formats.options import Options, Parsed
from consensus.formats.table import words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading, common_start
from consensus.formats.table.marks import NUMBERS, RANKS, forms_in
from consensus.formats.table.questions import Question, grouped
from consensus.formats.table.responses import Responses, responses
from consensus.profile import Profile, RankedProfile
from consensus.profile.ballots import Cast

_GAP, _OVERVOTE = -1, -2
_LAYOUT = "a column for each rank"
_BARE_NUMBER = re.compile(r"#?([0-9]{1,6})\.?(?: ?[-–(:=].*)?")
_TEXT_GUARD = re.compile(r"^'(?='*[-+=@])")  # the quote that stops a spreadsheet from seeing a formula


def find(table: Table, options: Options) -> Iterator[Question]:
    return (question for question in _questions(table) if len(question.headings) > 1)


def find_lone(table: Table, options: Options) -> Iterator[Question]:
    """Beside other ballots, one such column is more likely to ask 'Why is that your first choice?'"""
    return (question for question in _questions(table) if len(question.headings) == 1)


def _questions(table: Table) -> Iterator[Question]:
    ranks = {heading: rank for heading in table.headings if (rank := heading.rank)}
    # Under headings 1, 2, 3, only the cells can tell ranks from candidates who go by numbers.
    numbered = {
        h: match for h in table.headings if h not in ranks and (match := _BARE_NUMBER.fullmatch(h.label))
    }
    if numbered and not forms_in(table.cells(list(numbered))) & {*NUMBERS, *RANKS, "tick"}:
        ranks |= {heading: (int(match[1]), heading.question or "") for heading, match in numbered.items()}

    # Each contest has a first rank, so different numbers throughout are one contest, however worded.
    is_one = len({number for number, _ in ranks.values()}) == len(ranks)
    for group in grouped(ranks, lambda heading: (heading.question or "") if is_one else ranks[heading][1]):
        group.sort(key=lambda heading: ranks[heading][0])
        if ranks[group[0]][0] <= 1:
            numbers = [ranks[heading][0] for heading in group]
            if len(set(numbers)) < len(numbers):
                remedy = "Rename one, or leave it out with --ignore."
                raise InputError("two columns are headed by the same rank", remedy, line=table.line)
            yield Question(_title(group, ranks[group[0]][1]), _LAYOUT, group, _read)


def _title(group: Sequence[Heading], rest: str) -> str:
    shared = common_start([heading.text for heading in group]).strip(" -:[(")
    return group[0].question or (shared if words.plain(shared) == rest else rest) or group[0].text


def _read(table: Table, question: Question, options: Options) -> Parsed:
    if options.best == "high" or options.lower_is_better:
        raise InputError("the columns are ranks, best first", "Leave out --best and --lower-is-better.")
    profile = _ballots(responses(table, question.headings), options)
    if all(map(words.ordinal, profile.candidates)):
        remedy = "Add a first row with the candidates' names."
        raise InputError("the cells are ranks too, so the table has no header", remedy, line=table.line)
    return Parsed(profile, declared=False)


def _ballots(rows: Responses, options: Options) -> Profile:
    uses = rows.cells.uses()
    if any(folded(text) in words.FORMULA_ERRORS for text in uses):
        broken = rows.cells.mapped(lambda text: folded(text) in words.FORMULA_ERRORS, np.bool_)
        raise rows.cells.error(broken, "a formula has failed", "Correct or clear the cell.")
    keys = {folded(text) for text in uses}
    markers = {text: marker for text in uses if (marker := _marker(text, keys))}
    spelt = {text: _TEXT_GUARD.sub("", text) for text in uses if text not in markers}
    names, number, notes = spelled({name: uses[text] for text, name in spelt.items()})
    dtype = np.min_scalar_type(-len(names) - 2)
    choices = rows.cells.mapped(lambda text: markers.get(text) or number[spelt[text]], dtype)

    overvotes, counts = choices == _OVERVOTE, choices >= 0
    if options.overvote == "skip":
        fate = "Passed over an overvote on {}."
    else:
        fate = "An overvote ended {} early (--overvote skip reads on)."
        counts &= ~np.logical_or.accumulate(overvotes, axis=1)
    skips = np.logical_or.accumulate(choices == _GAP, axis=1) & counts
    cast = Cast(np.concatenate([[0], np.cumsum(counts.sum(axis=1))]), choices[counts])
    return profile_of("ranked", names, cast, rows.weights).noting(
        *rows.notes,
        *notes,
        *rows.note("overvotes", overvotes, fate),
        *rows.skipped_ranks(skips),
    )


def _marker(text: str, cells: set[str]) -> int | None:
    key = folded(text)
    if key in words.NOBODY or key in words.UNDERVOTE:
        return _GAP
    names_several = "|" in key and any(part.strip() in cells for part in key.split("|") if part.strip())
    return _OVERVOTE if key in words.OVERVOTE or names_several else None


def find_pairs(table: Table, options: Options) -> Iterator[Question]:
    sides = [[h for h in table.headings if h.text in side] for side in (words.WINNER, words.LOSER)]
    if all(sides):
        # Of `winner_id` and `winner_name`, the name.
        pair = [min(side, key=lambda heading: words.plain(heading.text).endswith("id")) for side in sides]
        yield Question(pair[0].text, "a winner and a loser in each row", pair, _read_pairs)


def _read_pairs(table: Table, question: Question, options: Options) -> Parsed:
    rows = responses(table, question.headings, one_row_each=False)
    _check_pairs(rows.cells)
    profile = RankedProfile.required(_ballots(rows, options), "a table")
    return Parsed(profile.with_unranked("ignore"), declared=False)


def _check_pairs(cells: Cells) -> None:
    keys = cells.mapped(folded, object)
    if (missing := cells.mapped(lambda text: folded(text) in words.NOBODY, np.bool_)).any():
        raise cells.error(missing, "the name is missing", "Give each row a winner and a loser.")
    if (same := keys[:, :1] == keys[:, 1:]).any():
        raise cells.error(same, "the winner is also the loser", "Correct or delete the row.")
