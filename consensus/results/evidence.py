"""The parts of a result that explain it: verdicts, stages, fairness and seats by group."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from consensus._numbers import Ints, Number
from consensus.notes import counted, listed
from consensus.profile import ApprovalProfile
from consensus.profile.base import json_number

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
