"""What the user says about a file, and what a reader gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypedDict, get_args

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.formats.source import FilePath
from consensus.formats.table.sheets import Readable
from consensus.profile import Profile
from consensus.profile.ranked import Unranked

Kind: TypeAlias = Literal["ranked", "approval"]
Best: TypeAlias = Literal["low", "high"]
Voters: TypeAlias = Literal["rows", "columns"]
Overvote: TypeAlias = Literal["stop", "skip"]
WriteIns: TypeAlias = Literal["keep", "skip"]
_CHOICES = {"ballots": Kind, "best": Best, "voters": Voters, "overvote": Overvote, "write_ins": WriteIns}


class ReadOptions(TypedDict, total=False):
    """The keywords of `consensus.read`, for a function that passes them on."""

    candidates: Readable | None
    unranked: Unranked | None
    ballots: Kind | None
    approve_top: int | None
    best: Best | None
    voters: Voters | None
    lower_is_better: Iterable[str]
    ignore: Iterable[str]
    question: str | None
    sheet: str | None
    overvote: Overvote | None
    write_ins: WriteIns | None
    withdraw: Iterable[str]
    weights: FilePath | None
    encoding: str | None
    delimiter: str | None


class Parsed(NamedTuple):
    profile: Profile
    declared: bool = True  # the file lists its candidates; otherwise only its ballots name them


@dataclass(frozen=True)
class TableOptions:
    """The options that only a table has a use for. `consensus.read` explains them."""

    best: Best | None = None
    voters: Voters | None = None
    lower_is_better: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    question: str | None = None
    overvote: Overvote | None = None
    write_ins: WriteIns | None = None


@dataclass(frozen=True)
class Options(TableOptions):
    ballots: Kind | None = None
    approve_top: int | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *get_args(choices)):
                raise InputError(
                    f"{name} is '{value}'", f"Choose {' or '.join(map(repr, get_args(choices)))}."
                )
        if self.approve_top is not None and self.ballots == "ranked":
            raise InputError("--approve-top makes approval ballots", "Leave it out, or --ballots ranked.")

    @property
    def kind(self) -> Kind | None:
        """What the file holds, if the user has said. To have a top, a ballot must be a ranking."""
        return self.ballots if self.approve_top is None else "ranked"

    @property
    def for_tables(self) -> list[str]:
        """The table options that were given, as the command spells them."""
        return [f"--{name.replace('_', '-')}" for name in vars(TableOptions()) if getattr(self, name)]


def numbers_in(values: Iterable[str], roster: Roster) -> list[int]:
    """The positions of the names in a repeatable option, each value of which may be a comma list."""
    return [roster.number(name) for value in values for name in roster.split(value)]
