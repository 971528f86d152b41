"""What all results have in common, and what a rule's results add: the request, ties and certainty."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from consensus.core.names import Names
from consensus.core.notebook import html_table
from consensus.core.notes import Note
from consensus.core.numbers import Number, json_number
from consensus.core.ties import Tied
from consensus.profile import Input
from consensus.request import Request, Settings
from consensus.results.evidence import Proof
from consensus.results.frames import Backend, as_frame
from consensus.results.turnout import turnout_keys

Status: TypeAlias = Literal["optimal", "bounded", "counted"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """An outcome, with the input that it came from.

    `remarks` are the notes that counting added. `recorded` has any options that no `Request` holds, as
    JSON. They are only for the record, and no logic reads them.
    """

    profile: Input = field(repr=False)
    recorded: Mapping[str, object] = field(default_factory=dict, repr=False)
    remarks: tuple[Note, ...] = field(default=(), repr=False)

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed or repaired, in reading and in counting."""
        return self.profile.notes + self.remarks

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that repeat the run."""
        return dict(self.recorded)

    def rows(self) -> Iterable[Mapping[str, object]]:
        """The outcome as a table."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that the command prints."""
        keys = self._outcome()
        if turnout := self.profile.provenance.turnout:
            keys["turnout"] = turnout_keys(turnout)
        return keys | self.profile.header(self.notes, self.options)

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The outcome as a data frame.

        Args:
            backend: The library that makes the frame, which must be installed.

        >>> cs.borda(RankedProfile.from_orders([["Elm", "Ash"]])).to_frame()
           place candidate  tier  points
        0      1       Elm     1       1
        1      2       Ash     2       0
        """
        return as_frame(self.rows(), backend)

    def _outcome(self) -> dict[str, Any]:
        """The keys of the JSON that are this kind's own."""
        raise NotImplementedError

    def _caption(self) -> str:
        return type(self).__name__

    def _repr_html_(self) -> str:
        return html_table(self._caption(), self.rows())


@dataclass(frozen=True, kw_only=True, eq=False)
class Decision(Result):
    """An outcome that a rule chose. It has a `proof` if the rule optimises."""

    request: Request[Settings] = field(repr=False)
    ties: Tied = field(repr=False)
    proof: Proof | None = field(default=None, repr=False)

    @property
    def rule(self) -> str:
        return self.request.rule.name

    @property
    def options(self) -> dict[str, Any]:
        return self.request.to_dict() | dict(self.recorded)

    @property
    def status(self) -> Status:
        """Proven `optimal`; `bounded`, if a search stopped early; or `counted`, by any other rule."""
        if self.proof is None:
            return "counted"
        return "optimal" if self.proof.optimal else "bounded"

    @property
    def bound(self) -> Number | None:
        """The best that any outcome could score."""
        return self.proof and self.proof.bound

    @property
    def tied(self) -> bool | None:
        """Whether another tie-break gives another outcome; None if that was not settled."""
        return self.ties.verdict

    @property
    def truncated(self) -> bool:
        """Whether there may be more tied outcomes than are listed."""
        return not self.ties.complete

    @property
    def _listed(self) -> tuple[Names, ...] | None:
        return tuple(map(self.profile.names, self.ties.outcomes)) if self.request.ties.all_tied else None

    def _decision(self, listed_as: str) -> dict[str, Any]:
        """The keys on ties and certainty. Any tied outcomes go under the key `listed_as`."""
        keys: dict[str, Any] = {"rule": self.rule, "status": self.status, "tied": self.tied}
        if self.bound is not None:
            keys["bound"] = json_number(self.bound)
        if self._listed is not None:
            keys |= {listed_as: [list(names) for names in self._listed], "truncated": self.truncated}
        return keys
