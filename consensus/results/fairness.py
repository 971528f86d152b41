"""How a ranking treats groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.numbers import json_number
from consensus.results.audit import Audit

UNKNOWN = "(unknown)"  # shown for those who have no value of an attribute


def spread_of(shares: Mapping[str, Fraction]) -> Fraction:
    """The largest share less the smallest."""
    return max(shares.values(), default=Fraction(0)) - min(shares.values(), default=Fraction(0))


@dataclass(frozen=True)
class Fairness:
    """How a ranking treats groups. A group's FPR is the share of its pairs with outsiders that it wins.

    `parity` limits the IRP, and `limits` each attribute's ARP. A ranking that was made fair has its
    `plain_ranking`, the fairness `before`, and the `price`: the rise in PD loss.
    `unknown` has the FPR of those with no value of an attribute, whom no limit binds.
    `audit` has the other measures.
    """

    fpr: Mapping[str, Mapping[str, Fraction]]
    cells: Mapping[str, Fraction]
    parity: Fraction | None = None
    limits: Mapping[str, Fraction] = field(default_factory=dict)
    unknown: Mapping[str, Fraction] = field(default_factory=dict)
    price: Fraction | None = None
    before: "Fairness | MaybeNone" = field(default=None, repr=False)
    plain_ranking: Names | MaybeNone = field(default=None, repr=False)
    audit: Audit | MaybeNone = field(default=None, repr=False, compare=False)

    @property
    def arp(self) -> dict[str, Fraction]:
        """For each attribute, the largest FPR less the smallest."""
        return {name: spread_of(shares) for name, shares in self.fpr.items()}

    @property
    def irp(self) -> Fraction:
        """The same among the cells, which are the intersections of all the attributes."""
        return spread_of(self.cells)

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
            "unknown": numbers(self.unknown),
            "arp": numbers(self.arp),
            "irp": json_number(self.irp),
            "parity": None if self.parity is None else json_number(self.parity),
            "parity_exact": None if self.parity is None else str(self.parity),
            "limits": numbers(self.limits),
            "holds": self.holds,
            "price": None if self.price is None else json_number(self.price),
            "before": self.before and self.before.to_dict(),
            "plain_ranking": self.plain_ranking and list(self.plain_ranking),
            **(self.audit.to_dict() if self.audit else {}),
        }
