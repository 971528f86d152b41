"""All that must be known to read a table: the role of each column, and what its marks mean."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from consensus.formats.options import Best, Kind, NamedRole
from consensus.formats.privacy import redacted
from consensus.formats.table import words
from consensus.formats.table.header import Heading

Form: TypeAlias = Literal["grid", "judges", "long", "ranks", "boxes", "lists", "choice", "pairs"]
Role: TypeAlias = NamedRole | Literal["candidate", "judge", "box", "attribute", "draw", "criterion"]
# What a layout rests on, the surest first: the user's options, a named question over its columns, known
# words in the headings, or only the shape of the cells.
Basis: TypeAlias = Literal["options", "question", "headings", "shape"]

DESCRIPTIONS: dict[Form, str] = {
    "grid": "a column for each candidate",
    "judges": "a row for each candidate and a column for each judge",
    "long": "a row for each voter and candidate",
    "ranks": "a column for each rank",
    "boxes": "a column for each candidate and rank",
    "lists": "a list in each cell",
    "choice": "one choice in each row",
    "pairs": "two candidates and a winner in each row",
}
MARKED: tuple[Form, ...] = ("grid", "judges", "long")  # their cells hold numbers or ticks, and not names
_ABOUT_ROWS: tuple[Role, ...] = ("voter", "weight", "attribute")


@dataclass(frozen=True)
class Layout:
    """One question of a table. A column that has no role is ignored."""

    form: Form
    roles: Mapping[Heading, Role]  # rank columns come best first
    title: str = ""
    basis: Basis = "headings"
    kind: Kind = "ranked"
    best: Best = "low"
    by_judges: bool = False  # a heading calls the voters judges or tasks
    blanks: frozenset[str] = frozenset()  # folded texts that are gaps, besides the usual ones
    yes: frozenset[str] = frozenset()  # folded texts that approve; if there are any, no others do
    whole_names: frozenset[str] = frozenset()  # folded names that have a comma, and are no lists
    is_verbatim: bool = False  # we wrote the table, so even `Abstain` is a candidate
    totals: frozenset[int] = frozenset()  # the lines that only sum up the others
    namesakes: frozenset[int] = frozenset()  # the lines of candidates with names such as Total

    def columns(self, *roles: Role) -> list[Heading]:
        return [heading for heading, role in self.roles.items() if role in roles]

    def column(self, role: Role) -> Heading | None:
        return next(iter(self.columns(role)), None)

    @property
    def votes(self) -> list[Heading]:
        """The columns that hold the votes."""
        return [heading for heading, role in self.roles.items() if role not in _ABOUT_ROWS]

    @property
    def is_bare_grid(self) -> bool:
        """Whether nothing but their cells says that the columns are candidates."""
        return self.form == "grid" and self.basis == "headings"

    def giving(self, role: Role, headings: Iterable[Heading]) -> "Layout":
        """With these columns in this role too."""
        return dataclasses.replace(self, roles={**self.roles, **dict.fromkeys(headings, role)})

    def turned_into(self, other: "Layout") -> "Layout":
        """With another's form and votes. Judges in columns have no voters or weights in the rows."""
        kept = {} if other.form == "judges" else self.ignoring([*self.votes, *other.roles]).roles
        return dataclasses.replace(
            self, form=other.form, roles={**other.roles, **kept}, title=other.title, by_judges=self.by_judges
        )

    def is_private(self, judge: str) -> bool:
        """Whether a judge's name may be a person's, and is no task's such as `Reading` or mere `Judge 2`."""
        plain = (words.NUMBERED_JUDGE, words.KNOWN, words.CLERICAL)
        return redacted(judge) != judge or not (self._has_tasks or any(judge in known for known in plain))

    def public_name(self, number: int, judge: str) -> str:
        """What a result may call a judge: a person is `#3`, by their column or their turn in a long table."""
        if not self.is_private(judge):
            return judge
        return f"#{number + 1}" if self.form == "long" else self._judges[number].number

    # These two are asked for once for each judge, and there may be many thousands.
    @cached_property
    def _judges(self) -> list[Heading]:
        return self.columns("judge")

    @cached_property
    def _has_tasks(self) -> bool:
        if self.form == "long":
            return all(heading.text in words.TASK for heading in self.columns("voter"))
        return self.columns("item")[0].text in words.SYSTEM

    def ignoring(self, headings: Iterable[Heading]) -> "Layout":
        ignored = set(headings)
        roles = {heading: role for heading, role in self.roles.items() if heading not in ignored}
        return dataclasses.replace(self, roles=roles)
