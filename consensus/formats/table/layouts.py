"""Ballots in tables. Each vendor's export is one of a few layouts, with bookkeeping around it."""

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, counted, listed
from consensus.formats.options import Options, Parsed, numbers_in
from consensus.formats.privacy import redacted
from consensus.formats.table import grid, judges, lists, long, ranks, words
from consensus.formats.table.cells import Table
from consensus.formats.table.header import Heading
from consensus.formats.table.questions import Question, choose
from consensus.formats.table.sheets import Sheet
from consensus.profile import Profile

_MOST_LISTED = 20


def read(sheet: Sheet, options: Options) -> Parsed:
    table = Table(sheet)
    try:
        return _read(table, options)
    except InputError as error:
        raise InputError(error.problem, f"{error.remedy} {table.doubt}".strip(), line=error.line) from None


def _read(table: Table, options: Options) -> Parsed:
    headings = table.headings
    table.headings = _without(headings, options.ignore)
    question = _question(table, options)
    profile, declared = question.read(table, question, options)
    profile = _with_write_ins_settled(profile, options)
    notes = [*_layout_notes(question, headings, table.headings), *table.notes, *profile.notes]
    if blank := profile.weight_of(profile.ballots.lengths == 0):
        notes.append(Note("blank-ballots", f"Among the voters: {counted(blank, 'blank ballot')}."))
    notes = [Note(note.code, redacted(note.text)) for note in notes]
    return Parsed(profile.with_notes(notes), declared)


def _question(table: Table, options: Options) -> Question:
    """Headings that name a layout outweigh cells that look like one."""
    if judges.has_voters_in_columns(table, options):
        return choose(table, options, [[long.find], [judges.find], [ranks.find]])
    tiers = [
        [ranks.find, grid.find, ranks.find_pairs],
        [long.find],
        [grid.find_bare],
        [ranks.find_lone],
        [lists.find],
    ]
    return choose(table, options, tiers)


def _without(headings: list[Heading], ignored: tuple[str, ...]) -> list[Heading]:
    roster = Roster([*dict.fromkeys(name for h in headings for name in (h.text, h.label) if name)], "column")
    names = {roster.names[number] for number in numbers_in(ignored, roster)}
    if not (kept := [heading for heading in headings if names.isdisjoint([heading.text, heading.label])]):
        raise InputError("every column is ignored", "Leave the ballots out of --ignore.")
    return kept


def _layout_notes(question: Question, headings: list[Heading], kept: list[Heading]) -> list[Note]:
    positions = {heading.position for heading in question.headings}
    positions |= {heading.position for heading in kept if heading.text in words.WEIGHT and question.weighted}
    used = _closed([heading.label or heading.shown for heading in question.headings])
    under = f" under '{title}'" if (title := question.headings[-1].question) else ""
    notes = [Note("layout", f"The table has {question.layout}. Columns used{under}: {used}")]
    if ignored := [heading.shown for heading in headings if heading.position not in positions]:
        notes.append(Note("ignored-columns", f"Columns ignored: {_closed(ignored)}"))
    return notes


def _closed(columns: list[str]) -> str:
    """A list that ends a sentence, unless its last heading already does."""
    text = listed(columns, _MOST_LISTED)
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _with_write_ins_settled(profile: Profile, options: Options) -> Profile:
    """A pooled `Write-in` is no person and cannot win, so its ballots go on to their next choices."""
    write_ins = [name for name in profile.candidates if words.WRITE_IN.search(name)]
    skipped = [n for n in write_ins if options.write_ins == "skip" or words.POOLED_WRITE_IN.fullmatch(n)]
    kept = [name for name in write_ins if name not in skipped]
    notes = list(profile.notes)
    for code, names, text in [
        ("write-ins-kept", kept, "Write-ins on {} stand as candidates (--write-ins skip changes this): {}."),
        ("write-ins-skipped", skipped, "Write-ins on {} cannot win, and are passed over: {}."),
    ]:
        if names:
            named = np.isin(profile.ballots.entries, profile.roster.numbers(names))
            ballots = np.bincount(profile.ballots.owners[named], minlength=profile.ballots.size) > 0
            how_many = counted(profile.weight_of(ballots), "ballot")
            notes.append(Note(code, text.format(how_many, listed(names))))
    return (profile.without(skipped) if skipped else profile).with_notes(notes)
