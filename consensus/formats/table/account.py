"""What was understood from a table, told without naming a voter or a judge."""

from collections.abc import Sequence

from consensus.core.notes import Note, counted, listed
from consensus.formats.privacy import redacted
from consensus.formats.table.ballots.scores import lower_is_better
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import DESCRIPTIONS, Layout
from consensus.formats.table.survey import Survey
from consensus.profile import Profile, Provenance
from consensus.profile.provenance import ColumnRole

_MOST_LISTED = 20


def provenance(profile: Profile, survey: Survey, layout: Layout, settled: Sequence[Note]) -> Provenance:
    rows = survey.rows(layout)
    notes = [*_layout_notes(survey, layout), *survey.table.notes, *settled, *rows.notes, *profile.notes]
    if blank := profile.weight_of(profile.ballots.lengths == 0):
        notes.append(Note("blank-ballots", f"Among the voters: {counted(blank, 'blank ballot')}."))
    return profile.provenance._replace(
        notes=tuple(Note(code, redacted(text)) for code, text in notes),
        form=layout.form,
        question=redacted(layout.title) if survey.options.question is not None else None,
        columns=_columns(survey, layout),
        recorded=_recorded(survey, layout),
        turnout=rows.turnout,
    )


def _columns(survey: Survey, layout: Layout) -> tuple[ColumnRole, ...]:
    roles = {heading: str(role) for heading, role in layout.roles.items()}
    roles |= {heading: f"rank {rank}" for rank, heading in enumerate(layout.columns("rank"), 1)}
    return tuple(
        ColumnRole(heading.position + 1, redacted(heading.text), roles.get(heading, "ignored"))
        for heading in survey.table.headings
    )


def _is_persons(survey: Survey, layout: Layout, heading: Heading) -> bool:
    """Beside judges, any column of marks may be one more, whether it is used or not."""
    if redacted(heading.text) != heading.text:
        return True
    is_like_a_judge = layout.roles.get(heading, "judge") == "judge" and "word" not in survey[heading].forms
    return layout.form == "judges" and is_like_a_judge and layout.is_private(heading.text)


def _layout_notes(survey: Survey, layout: Layout) -> list[Note]:
    def public(heading: Heading, text: str) -> str:
        return heading.number if _is_persons(survey, layout, heading) or not text else text

    used = layout.columns("voter") + layout.votes if layout.form == "long" else layout.votes
    used += layout.columns("attribute")
    under = f" under '{title}'" if (title := used[-1].question) and layout.form != "judges" else ""
    names = _closed([public(heading, heading.label) for heading in used])
    notes = [Note("layout", f"The table has {DESCRIPTIONS[layout.form]}. Columns used{under}: {names}")]
    read = {*used, *layout.columns("weight")}
    if survey.options.roll is not None or survey.options.repeats is not None:
        read.update(layout.columns("voter"))
    if ignored := [public(heading, heading.text) for heading in survey.table.headings if heading not in read]:
        notes.append(Note("ignored-columns", f"Columns ignored: {_closed(ignored)}"))
    return notes


def _closed(columns: list[str]) -> str:
    """A list that ends a sentence, unless its last heading already does."""
    text = listed([f"'{column}'" if "," in column else column for column in columns], _MOST_LISTED)
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _recorded(survey: Survey, layout: Layout) -> dict[str, tuple[str, ...]]:
    """The options that name a person, with `#3` in place of the name."""
    options, table = survey.options, survey.table

    def public(value: str) -> list[str]:
        headings = table.find([value])
        is_private = any(_is_persons(survey, layout, heading) for heading in headings)
        return [heading.number for heading in headings] if is_private else [value]

    typed = {
        "ignore": options.ignore,
        "only": options.only,
        "columns": tuple(f"{role}={value}" for role, value in options.columns),
        "lower_is_better": options.lower_is_better,
    }
    recorded = {
        "ignore": tuple(name for value in options.ignore for name in public(value)),
        "only": tuple(name for value in options.only for name in public(value)),
        "columns": tuple(f"{role}={name}" for role, value in options.columns for name in public(value)),
    }
    if options.lower_is_better:
        marked = survey.marked(layout)
        numbers = lower_is_better(marked, layout, options)
        if any(layout.is_private(marked.judges[number]) for number in numbers):
            recorded["lower_is_better"] = tuple(layout.public_name(n, marked.judges[n]) for n in numbers)
    return {keyword: values for keyword, values in recorded.items() if values != typed[keyword]}
