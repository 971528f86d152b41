"""Rankings and committees, whether a rule chose them or someone brought them to be checked."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from consensus.core.names import Names
from consensus.core.notebook import html_table
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints, Number, json_number
from consensus.core.ties import Tied
from consensus.profile import Input, Preferences
from consensus.results.evidence import QuotaReport, Stage
from consensus.results.fairness import Fairness
from consensus.results.verdicts import Verdict

Status: TypeAlias = Literal["optimal", "bounded", "counted"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """An outcome, with the election and the options that it came from."""

    profile: Input = field(repr=False)
    options: Mapping[str, object] = field(default_factory=dict, repr=False)
    remarks: tuple[Note, ...] = field(default=(), repr=False)

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed or repaired, in reading and in counting."""
        return self.profile.notes + self.remarks

    def to_dict(self) -> dict[str, Any]:
        return self._outcome() | self.profile.header(self.notes, self.options)

    def _outcome(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False)
class RankingAudit(Result):
    """A strict ranking, best first, measured against the ballots."""

    profile: Preferences = field(repr=False)
    ranking: Names
    fairness: Fairness | None = field(default=None, repr=False)

    @cached_property
    def order(self) -> Ints:
        """`ranking`, as positions in the profile's candidates."""
        return np.array(self.profile.roster.numbers(self.ranking))

    @cached_property
    def disagreement(self) -> Number:
        """The weight, over all pairs, of the ballots that prefer the one ranked lower."""
        return self.profile.disagreement(self.order)

    @property
    def pd_loss(self) -> Fraction:
        """`disagreement` as a share of all voters' pairs."""
        pairs = self.profile.voters * len(self.ranking) * (len(self.ranking) - 1)
        return Fraction(2 * self.disagreement, pairs or 1)

    def with_fairness(self, fairness: Fairness) -> Self:
        """A copy that need not measure the disagreement again."""
        result = copy.copy(self)
        object.__setattr__(result, "fairness", fairness)
        return result

    def _outcome(self) -> dict[str, Any]:
        return {
            "ranking": list(self.ranking),
            "disagreement": json_number(self.disagreement),
            "pd_loss": json_number(self.pd_loss),
            **({"fairness": self.fairness.to_dict()} if self.fairness else {}),
        }

    def _repr_html_(self) -> str:
        return html_table(
            f"Disagreement {self.disagreement}",
            ({"Place": place, "Candidate": name} for place, name in enumerate(self.ranking, 1)),
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class CommitteeAudit(Result):
    """A committee, in the candidates' order, and the verdicts on it."""

    committee: Names
    axioms: Mapping[str, Verdict] = field(default_factory=dict)
    quotas: QuotaReport | None = field(default=None, repr=False)

    @property
    def seats(self) -> int:
        return len(self.committee)

    def _outcome(self) -> dict[str, Any]:
        return {
            "seats": self.seats,
            "committee": list(self.committee),
            "axioms": {name: verdict.to_dict() for name, verdict in self.axioms.items()},
            **({"quotas": self.quotas.to_dict()} if self.quotas else {}),
        }

    def _repr_html_(self) -> str:
        rows = [("Elected", name) for name in self.committee]
        rows += [
            (name.upper(), str(verdict.witness or verdict.holds)) for name, verdict in self.axioms.items()
        ]
        return html_table(counted(self.seats, "seat"), ({"": label, "Outcome": text} for label, text in rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class Decision(Result):
    """What a rule adds to its outcome: how firm it is. `bound` is the best that any outcome could score."""

    rule: str
    status: Status = "counted"
    bound: Number | None = None
    ties: Tied = field(repr=False)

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
        return tuple(map(self.profile.names, self.ties.outcomes)) if self.options.get("all_tied") else None

    def _decision(self, listed_as: str) -> dict[str, Any]:
        keys: dict[str, Any] = {"rule": self.rule, "status": self.status, "tied": self.tied}
        if self.bound is not None:
            keys["bound"] = json_number(self.bound)
        if self._listed is not None:
            keys |= {listed_as: [list(names) for names in self._listed], "truncated": self.truncated}
        return keys


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking(Decision, RankingAudit):
    """A consensus ranking. `tiers` are its levels before ties were broken."""

    profile: Preferences = field(repr=False)
    tiers: tuple[Names, ...] = field(repr=False)
    scores: Mapping[str, Number] | None = field(default=None, repr=False)

    @property
    def rankings(self) -> tuple[Names, ...] | None:
        """Every tied ranking, given `all_tied`."""
        return self._listed

    def _outcome(self) -> dict[str, Any]:
        keys = (
            self._decision("rankings") | super()._outcome() | {"tiers": [list(tier) for tier in self.tiers]}
        )
        if self.scores is not None:
            keys["scores"] = {name: json_number(score) for name, score in self.scores.items()}
        return keys


@dataclass(frozen=True, kw_only=True, eq=False)
class Committee(Decision, CommitteeAudit):
    """An elected committee. Each rule fills in the fields that show its work.

    A voter's load is the highest of the `loads` of the winners that they approve. Each approver of a winner
    makes that winner's entry in `payments`, or pays all that they have left. `assignment` gives the
    ballots that each winner represents, as (weight, ballot).
    """

    score: Number | None = None
    lower_is_better: bool = field(default=False, repr=False)
    scores: Mapping[str, Number] | None = field(default=None, repr=False)
    loads: Mapping[str, Number] | None = field(default=None, repr=False)
    payments: Mapping[str, Number] | None = field(default=None, repr=False)
    assignment: Mapping[str, Sequence[tuple[Number, Sequence[Any]]]] | None = field(default=None, repr=False)
    order_elected: Names | None = field(default=None, repr=False)
    threshold: Number | None = field(default=None, repr=False)
    stages: Sequence[Stage] | None = field(default=None, repr=False)

    @property
    def committees(self) -> tuple[Names, ...] | None:
        """Every tied committee, given `all_tied`."""
        return self._listed

    def _outcome(self) -> dict[str, Any]:
        keys = self._decision("committees") | super()._outcome()
        if self.score is not None:
            keys |= {"score": json_number(self.score), "score_exact": str(self.score)}
        for key, figures in {"scores": self.scores, "loads": self.loads, "payments": self.payments}.items():
            if figures is not None:
                keys[key] = {name: json_number(figure) for name, figure in figures.items()}
        if self.assignment is not None:
            keys["assignment"] = {
                name: [[json_number(weight), ballot] for weight, ballot in ballots]
                for name, ballots in self.assignment.items()
            }
        if self.order_elected is not None:
            keys["order_elected"] = list(self.order_elected)
        if self.threshold is not None:
            keys["threshold"] = json_number(self.threshold)
        if self.stages is not None:
            keys["stages"] = [stage.to_dict() for stage in self.stages]
        return keys
