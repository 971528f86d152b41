"""What a check can find: a doubt to put to the user, or one that the shape of the cells settles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.options import in_command, option
from consensus.formats.privacy import quoted
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.shape import Column
from consensus.formats.table.survey import Survey


@dataclass(frozen=True)
class Doubt:
    """`likeliest` is the layout to go on checking, and `options` are what the user would add to get it."""

    problem: str
    remedy: str
    likeliest: Layout | None  # None if nothing more can be said
    options: Mapping[str, str | list[str]] = field(default_factory=dict)
    line: int | None = None


@dataclass(frozen=True)
class Settled:
    likeliest: Layout
    note: Note | None = None


Check: TypeAlias = Callable[[Survey, Layout], Doubt | Settled | None]


def refusal(doubts: Sequence[Doubt]) -> InputError:
    """One message with every doubt, which ends with the options for the likeliest reading."""
    first, *others = doubts
    sentences = [first.remedy, *(f"Also, {doubt.problem}. {doubt.remedy}" for doubt in others)]
    options: dict[str, str | list[str]] = {}
    for doubt in doubts:
        for keyword, value in doubt.options.items():
            earlier = options.get(keyword, [])
            options[keyword] = value if isinstance(value, str) else [*dict.fromkeys([*earlier, *value])]
    if options:
        typed = (" " if in_command() else ", ").join(option(*each) for each in options.items())
        sentences.append(f"For the likeliest reading, add: {typed}")
    return InputError(first.problem, " ".join(filter(None, map(str.strip, sentences))), line=first.line)


def shown(headings: Sequence[Heading]) -> str:
    return listed([quoted(heading.shown) for heading in headings])


def roles_of(survey: Survey, layout: Layout) -> dict[str, str | list[str]]:
    """The options that give a layout's votes their roles."""
    name = survey.table.reference
    chosen = [name(heading) for heading in layout.columns("candidate", "judge")]
    others = [h for h in layout.votes if layout.roles[h] not in ("candidate", "judge", "draw")]
    if layout.form == "long":
        others = layout.columns("voter") + others
    roles = [f"{layout.roles[h]}={name(h)}" for h in others if h not in survey.roles]
    return {keyword: list(values) for keyword, values in [("columns", roles), ("only", chosen)] if values}


def ignoring(survey: Survey, columns: Sequence[Column]) -> dict[str, str | list[str]]:
    return {"ignore": [survey.table.reference(column.heading) for column in columns]} if columns else {}


def weighing(survey: Survey, columns: Sequence[Column]) -> dict[str, str | list[str]]:
    return {"columns": [f"weight={survey.table.reference(columns[0].heading)}"]} if columns else {}
