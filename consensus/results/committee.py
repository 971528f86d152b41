"""A committee, whether a rule elected it or someone brought it to be checked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notebook import html_table
from consensus.core.notes import counted
from consensus.core.numbers import Number, json_number
from consensus.profile import Election
from consensus.request import Request, RuleSettings
from consensus.results.base import Decision, Result
from consensus.results.evidence import Assignment, Evidence, Payments, Scores, SeatLoads, Threshold
from consensus.results.head_to_head import head_to_head_keys
from consensus.results.lots import Lot
from consensus.results.quotas import QuotaReport
from consensus.results.stages import Stage
from consensus.results.transcript import Transcript
from consensus.results.verdicts import Verdict


@dataclass(frozen=True, kw_only=True, eq=False)
class CommitteeAudit(Result):
    """A committee, in the candidates' order, and the verdicts on it."""

    profile: Election = field(repr=False)
    committee: Names
    axioms: Mapping[str, Verdict] = field(default_factory=dict)
    quotas: QuotaReport | MaybeNone = field(default=None, repr=False)

    @property
    def seats(self) -> int:
        return len(self.committee)

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each candidate, with the winners first."""
        elected = set(self.committee)
        for name in dict.fromkeys([*self._winners_in_turn(), *self.profile.candidates]):
            yield {"candidate": name, "elected": name in elected}

    def _winners_in_turn(self) -> Names:
        return self.committee

    def _outcome(self) -> dict[str, Any]:
        keys = {
            "seats": self.seats,
            "committee": list(self.committee),
            "axioms": {name: verdict.to_dict() for name, verdict in self.axioms.items()},
        }
        return keys | {"quotas": self.quotas.to_dict()} if self.quotas else keys

    def _repr_html_(self) -> str:
        rows = [("Elected", name) for name in self.committee]
        for name, verdict in self.axioms.items():
            rows.append((name.upper(), str(verdict.witness or verdict.holds)))
        return html_table(counted(self.seats, "seat"), ({"": label, "Outcome": text} for label, text in rows))


class CasualVacancy(NamedTuple):
    """The `original` count, the members who have left it, and those who take their seats."""

    original: "Committee"
    vacated: Names
    replacements: Names


@dataclass(frozen=True, kw_only=True, eq=False)
class Committee(Decision, CommitteeAudit):
    """An elected committee. Its `evidence` shows the rule's work.

    `committee` holds only people, and `vacant` counts the seats that re-open nominations won.

    The properties from `scores` on are the parts of that evidence, and None for a rule that has no such part.
    """

    profile: Election = field(repr=False)
    request: Request[RuleSettings] = field(repr=False)
    evidence: Evidence | None = field(default=None, repr=False)
    order_elected: Names | MaybeNone = field(default=None, repr=False)
    vacant: int = 0
    vacancy: CasualVacancy | MaybeNone = field(default=None, repr=False)
    lots_drawn: Callable[[], Sequence[Lot]] = field(default=tuple, repr=False)

    def __repr__(self) -> str:
        return f"Committee(committee={self.committee}, rule={self.rule!r}, status={self.status!r})"

    @property
    def seats(self) -> int:
        return len(self.committee) + self.vacant

    @cached_property
    def lots(self) -> tuple[Lot, ...]:
        """The ties that the tie-break settled, by name."""
        return tuple(self.lots_drawn())

    @property
    def replacements(self) -> Names | MaybeNone:
        """The newcomers, if this count fills a casual vacancy."""
        return self.vacancy and self.vacancy.replacements

    @property
    def committees(self) -> tuple[Names, ...] | MaybeNone:
        """Every tied committee, given `all_tied`."""
        return self._listed

    @property
    def score(self) -> Number | None:
        return self.proof and self.proof.score

    @property
    def scores(self) -> Mapping[str, Number] | MaybeNone:
        return self.evidence.scores if isinstance(self.evidence, Scores) else None

    @property
    def loads(self) -> Mapping[str, Number] | MaybeNone:
        return self.evidence.loads if isinstance(self.evidence, SeatLoads) else None

    @property
    def payments(self) -> Mapping[str, Number] | MaybeNone:
        return self.evidence.payments if isinstance(self.evidence, Payments) else None

    @property
    def assignment(self) -> Mapping[str, Sequence[tuple[Number, Sequence[Any]]]] | MaybeNone:
        return self.evidence.assignment if isinstance(self.evidence, Assignment) else None

    @property
    def threshold(self) -> Number | None:
        return self.evidence.threshold if isinstance(self.evidence, Threshold | Transcript) else None

    @property
    def stages(self) -> Sequence[Stage] | MaybeNone:
        return self.evidence.stages if isinstance(self.evidence, Transcript) else None

    def rows(self) -> Iterator[dict[str, object]]:
        turns = {name: number for number, name in enumerate(self.order_elected or (), 1)}
        columns = self.evidence.columns() if self.evidence else {}
        for row in super().rows():
            name = str(row["candidate"])
            if turns:
                row["order_elected"] = turns.get(name)
            yield row | {heading: json_number(figures[name]) for heading, figures in columns.items()}

    def _winners_in_turn(self) -> Names:
        return self.order_elected or self.committee

    def _outcome(self) -> dict[str, Any]:
        keys = self._decision("committees") | super()._outcome() | head_to_head_keys(self)
        keys["vacant"] = self.vacant
        keys["abstained"] = json_number(self.profile.provenance.abstained)
        keys["ties"] = [lot.to_dict() for lot in self.lots]
        if self.replacements is not None:
            keys["replacements"] = list(self.replacements)
        if self.score is not None:
            keys |= {"score": json_number(self.score), "score_exact": str(self.score)}
        if self.order_elected is not None:
            keys["order_elected"] = list(self.order_elected)
        return keys | self.evidence.to_dict() if self.evidence else keys
