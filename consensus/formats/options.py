"""What the user says about a file, and what a reader gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.options import option
from consensus.profile import Profile
from consensus.profile.criteria import Criteria

Kind: TypeAlias = Literal["ranked", "approval"]
Best: TypeAlias = Literal["low", "high"]
Voters: TypeAlias = Literal["rows", "columns"]
Overvote: TypeAlias = Literal["stop", "skip"]
WriteIns: TypeAlias = Literal["keep", "skip", "pool"]
Repeats: TypeAlias = Literal["first", "last", "all"]
HeaderRow: TypeAlias = Literal["none"]
NamedRole: TypeAlias = Literal[
    "voter", "weight", "item", "value", "rank", "list", "left", "right", "winner", "loser"
]
# As a dict, or as the command takes them: "ROLE=HEADING" and "OLD=NEW".
Roles: TypeAlias = Mapping[str, str | Sequence[str]] | Iterable[str]
Aliases: TypeAlias = Mapping[str, str] | Iterable[str]

_CHOICES = {
    "ballots": Kind,
    "best": Best,
    "voters": Voters,
    "overvote": Overvote,
    "write_ins": WriteIns,
    "repeats": Repeats,
    "header": HeaderRow,
}


class Parsed(NamedTuple):
    profile: Profile
    declared: bool = True  # the file lists its candidates; otherwise only its ballots name them
    file_name: str = ""  # as its own header gives it
    made_from: str = ""  # the name of a file that has the same election in another form


@dataclass(frozen=True)
class TableOptions:
    """The options that only a table has a use for. `consensus.read` explains them."""

    best: Best | None = None
    voters: Voters | None = None
    lower_is_better: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    columns: tuple[tuple[NamedRole, str], ...] = ()
    only: tuple[str, ...] = ()
    blank: tuple[str, ...] = ()
    yes: tuple[str, ...] = ()
    criteria: Criteria | None = None
    repeats: Repeats | None = None
    roll: Sequence[Sequence[str]] | None = None  # the cells of each of its columns
    header: HeaderRow | None = None
    max_skips: int | None = None
    question: str | None = None
    overvote: Overvote | None = None


@dataclass(frozen=True)
class Options(TableOptions):
    ballots: Kind | None = None
    approve_top: int | None = None
    write_ins: WriteIns | None = None
    aliases: tuple[tuple[str, str], ...] = ()
    withdraw: tuple[str, ...] = ()
    delimiter: str | None = None
    counts_heads: bool = False  # even if a file of stakes lies beside the ballots
    standing: Sequence[Sequence[str]] | None = None  # the folded cells of each column of a candidates table

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *get_args(choices)):
                raise InputError(
                    f"{name} is '{value}'", f"Choose {' or '.join(map(repr, get_args(choices)))}."
                )
        if self.approve_top is not None and self.ballots == "ranked":
            raise InputError(
                f"{option('approve_top')} makes approval ballots",
                f"Leave it out, or {option('ballots', 'ranked')}.",
            )
        if self.max_skips is not None and (type(self.max_skips) is not int or self.max_skips < 0):
            raise InputError(
                f"{option('max_skips')} is {self.max_skips!r}", "Give a whole number, 0 or more."
            )
        if not isinstance(self.question, str | None):
            raise InputError(f"{option('question')} takes one text", "Read each question by itself.")

    @property
    def kind(self) -> Kind | None:
        """What the file holds, if the user has said. To have a top, a ballot must be a ranking."""
        return self.ballots if self.approve_top is None else "ranked"

    @property
    def for_tables(self) -> list[str]:
        """The table options that were given, as the caller spells them."""
        return [option(name) for name in vars(TableOptions()) if getattr(self, name) not in (None, ())]


def role_pairs(columns: Roles) -> list[tuple[str, str]]:
    """Each role as it was typed, with a heading, from a dict or from texts such as `weight=people`."""
    if isinstance(columns, Mapping):
        return [(role, heading) for role, headings in columns.items() for heading in many(headings)]
    return [_halves(text, "columns", "weight=People") for text in many(columns)]


def roles_in(columns: Roles) -> tuple[tuple[NamedRole, str], ...]:
    roster = Roster(get_args(NamedRole), "role")
    return tuple((get_args(NamedRole)[roster.number(role)], heading) for role, heading in role_pairs(columns))


def aliases_in(aliases: Aliases) -> tuple[tuple[str, str], ...]:
    if isinstance(aliases, Mapping):
        return tuple(aliases.items())
    return tuple(_halves(text, "aliases", "A. Lind=Ada Lind") for text in many(aliases))


def _halves(text: str, keyword: str, example: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not (left.strip() and right.strip()):
        raise InputError(
            f"'{text}' needs a name on each side of =", f"Write it as {option(keyword, [example])}."
        )
    return left.strip(), right.strip()


def numbers_in(values: Iterable[str], roster: Roster) -> list[int]:
    """The positions of the names in a repeatable option, each value of which may be a comma list."""
    return [roster.number(name) for value in values for name in roster.split(value)]
