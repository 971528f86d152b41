"""What rules and testers return. `to_dict()` gives the JSON that the command prints."""

import copy
import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from consensus._numbers import Ints, Number
from consensus.notes import Note, counted, listed
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.base import json_number
from consensus.ties import Tied

Status: TypeAlias = Literal["optimal", "bounded", "counted"]
Action: TypeAlias = Literal["first-preferences", "surplus", "exclusion", "doomed"]
Names: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Witness:
    """A group of voters that deserves `level` seats, all of whom approve `candidates`, and is let down."""

    level: int
    candidates: Names
    voters: Number
    shortfall: str
    profile: ApprovalProfile = field(repr=False, compare=False)
    group: Ints = field(repr=False, compare=False)

    @property
    def ballots(self) -> list[tuple[Number, list[str]]]:
        return self.profile.listed(self.group.tolist())

    def __str__(self) -> str:
        return (
            f"A group of {counted(self.voters, 'voter')}, enough for {counted(self.level, 'seat')}, "
            f"all approve {listed(self.candidates)}, yet {self.shortfall}."
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "candidates": list(self.candidates),
            "voters": json_number(self.voters),
            "ballots": [[json_number(weight), names] for weight, names in self.ballots],
        }


@dataclass(frozen=True)
class Verdict:
    """Whether a committee satisfies an axiom: None if time ran out. It is true only if the axiom holds."""

    axiom: str
    holds: bool | None
    witness: Witness | None = None

    def __bool__(self) -> bool:
        return self.holds is True

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, "witness": self.witness and self.witness.to_dict()}


@dataclass(frozen=True)
class Stage:
    """One step of an STV count and the tallies after it, which with `exhausted` add up to the valid votes."""

    action: Action
    candidate: str | None
    tallies: Mapping[str, Number]
    exhausted: Number
    elected: Names

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "candidate": self.candidate,
            "tallies": {name: json_number(votes) for name, votes in self.tallies.items()},
            "exhausted": json_number(self.exhausted),
            "elected": list(self.elected),
        }


@dataclass(frozen=True)
class Fairness:
    """How a ranking treats groups. A group's FPR is the share of its pairs with outsiders that it wins.

    `parity` limits the IRP, and `limits` each attribute's ARP. A ranking that was made fair has its
    `plain_ranking`, the fairness `before`, and the `price`: the rise in PD loss.
    """

    fpr: Mapping[str, Mapping[str, Fraction]]
    cells: Mapping[str, Fraction]
    parity: Fraction | None = None
    limits: Mapping[str, Fraction] = field(default_factory=dict)
    price: Fraction | None = None
    before: "Fairness | None" = field(default=None, repr=False)
    plain_ranking: Names | None = field(default=None, repr=False)

    @property
    def arp(self) -> dict[str, Fraction]:
        """For each attribute, the largest FPR less the smallest."""
        return {name: max(shares.values()) - min(shares.values()) for name, shares in self.fpr.items()}

    @property
    def irp(self) -> Fraction:
        """The same among the cells, which are the intersections of all the attributes."""
        return max(self.cells.values()) - min(self.cells.values())

    @property
    def holds(self) -> bool | None:
        """Whether the limits are met; None if there are none."""
        spreads = [(self.arp[name], limit) for name, limit in self.limits.items()]
        spreads += [] if self.parity is None else [(self.irp, self.parity)]
        return all(spread <= limit for spread, limit in spreads) if spreads else None

    def to_dict(self) -> dict[str, Any]:
        def numbers(values: Mapping[str, Fraction]) -> dict[str, float]:
            return {name: json_number(value) for name, value in values.items()}

        return {
            "fpr": {name: numbers(shares) for name, shares in self.fpr.items()},
            "cells": numbers(self.cells),
            "arp": numbers(self.arp),
            "irp": json_number(self.irp),
            "parity": None if self.parity is None else json_number(self.parity),
            "parity_exact": None if self.parity is None else str(self.parity),
            "limits": numbers(self.limits),
            "holds": self.holds,
            "price": None if self.price is None else json_number(self.price),
            "before": self.before and self.before.to_dict(),
            "plain_ranking": self.plain_ranking and list(self.plain_ranking),
        }


@dataclass(frozen=True)
class GroupSeats:
    """One group's seats against a quota's bounds, all with the sitting members counted."""

    quota: str
    group: str
    seats: int
    least: int
    most: int | None

    @property
    def holds(self) -> bool:
        return self.least <= self.seats and (self.most is None or self.seats <= self.most)


@dataclass(frozen=True)
class QuotaReport:
    """What the quotas did. `passed_over` and `guarded` give, by candidate, the quotas that were the cause."""

    groups: tuple[GroupSeats, ...]
    sitting: Names = ()
    without_quotas: Names | None = None
    score_given_up: Number | None = None
    passed_over: Mapping[str, Names] = field(default_factory=dict)
    guarded: Mapping[str, Names] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return all(group.holds for group in self.groups)

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "groups": [vars(group) | {"holds": group.holds} for group in self.groups],
            "sitting": list(self.sitting),
            "without_quotas": self.without_quotas and list(self.without_quotas),
            "score_given_up": None if self.score_given_up is None else json_number(self.score_given_up),
            "passed_over": {name: list(quotas) for name, quotas in self.passed_over.items()},
            "guarded": {name: list(quotas) for name, quotas in self.guarded.items()},
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """An outcome, with the election and the options that it came from."""

    profile: Profile = field(repr=False)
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

    profile: RankedProfile = field(repr=False)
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
        return _html_table(f"Disagreement {self.disagreement}", enumerate(self.ranking, 1))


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
        verdicts = [(name.upper(), verdict.witness or verdict.holds) for name, verdict in self.axioms.items()]
        return _html_table(
            counted(self.seats, "seat"), [*(("Elected", name) for name in self.committee), *verdicts]
        )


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

    profile: RankedProfile = field(repr=False)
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
    """An elected committee. A sequential rule gives its `order_elected`, and STV its transcript."""

    score: Number | None = None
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
        if self.order_elected is not None:
            keys["order_elected"] = list(self.order_elected)
        if self.threshold is not None:
            keys["threshold"] = json_number(self.threshold)
        if self.stages is not None:
            keys["stages"] = [stage.to_dict() for stage in self.stages]
        return keys


def _html_table(caption: str, rows: Iterable[Iterable[object]]) -> str:
    cells = ("".join(f"<td>{html.escape(str(cell))}</td>" for cell in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><caption>{html.escape(caption)}</caption>{body}</table>"
