"""Caps on the money that a group of projects gets, and quotas on its number of projects."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.names import Roster, folded
from consensus.core.notes import figure
from consensus.core.numbers import Flags, Number, ratio
from consensus.core.options import option
from consensus.groups import QuotaSystem
from consensus.profile import Candidates, Input
from consensus.profile.candidates import GroupBudget
from consensus.request.quota import Cap, Quota, Row, seats_of
from consensus.results.funding import GroupTotal


class Limit(NamedTuple):
    """One group's bounds. They are on money, in the file's own units, or else on a number of projects."""

    text: str
    group: str
    members: Flags
    is_money: bool
    least: Number
    most: Number | None


class Limits:
    """All the limits of a vote, as rows for the quotas' test. The `costs` are in parts of `unit`."""

    def __init__(self, each: Sequence[Limit], costs: Sequence[int], unit: int) -> None:
        if any(limit.is_money for limit in each) and sum(costs) >= 2**62:
            raise InputError(
                "with caps, the costs can have at most 18 digits in all", "Round or rescale them."
            )
        self.each = each
        self._costs = costs
        self._unit = unit

    def __bool__(self) -> bool:
        return bool(self.each)

    @property
    def floors(self) -> list[str]:
        return list(dict.fromkeys(limit.text for limit in self.each if limit.least))

    @cached_property
    def system(self) -> QuotaSystem:
        rows = [(limit.text, self._row(limit)) for limit in self.each]
        return QuotaSystem(rows, len(self._costs), 0, Deadline(None))

    @cached_property
    def ceilings(self) -> QuotaSystem:
        """Without the floors, which a set that is still growing need not meet."""
        rows = [(text, row._replace(least=0)) for text, row in self.system.rows]
        return QuotaSystem(rows, len(self._costs), 0, Deadline(None))

    def broken_by(self, projects: Sequence[int]) -> str | None:
        """The first limit whose ceiling these projects pass."""
        broken = self.ceilings.broken_by(projects)
        return self.each[int(broken.argmax())].text if broken.any() else None

    def totals(self, funded: Sequence[int]) -> tuple[GroupTotal, ...]:
        sums = self.system.weights[list(funded)].sum(axis=0).tolist()
        return tuple(
            GroupTotal(text, group, is_money, ratio(total, self._unit if is_money else 1), least, most)
            for (text, group, _, is_money, least, most), total in zip(self.each, sums, strict=True)
        )

    def _row(self, limit: Limit) -> Row:
        """Totals are whole numbers, so rounding a bound inward changes nothing."""
        weights, unit = limit.members.astype(np.int64), 1
        if limit.is_money:
            weights, unit = weights * np.array(self._costs, np.int64), self._unit
        beyond = int(weights.sum()) + 1  # any larger bound means the same, and might not fit int64
        most = None if limit.most is None else min(math.floor(limit.most * unit), beyond)
        return Row(limit.group, weights, min(math.ceil(limit.least * unit), beyond), most)


def limits_of(profile: Input, asked: Sequence[Quota], budget: Number) -> Iterator[Limit]:
    """The file's own caps, and then the caps and quotas that were asked for."""
    terms = profile.nominees.terms
    for cap in terms.caps if terms else ():
        yield _stated(profile.nominees, cap)
    for quota in asked:
        is_money = isinstance(quota, Cap)
        if quota.top is not None:
            raise InputError(f"'{quota}' is for a shortlist", "A budget has no order: leave out the top.")
        if not is_money and "%" in f"{quota.at_least}{quota.at_most}":
            remedy = f"Give a count, or bound the money with {option('caps', str(quota))}."
            raise InputError(f"'{quota}' is a share, and the number of projects is not fixed", remedy)
        least = ratio(seats_of(quota.at_least or 0, budget), 1)
        most = None if quota.at_most is None else ratio(seats_of(quota.at_most, budget), 1)
        for group, members in _groups(quota, profile):
            yield Limit(str(quota), group, members, is_money, least, most)


def _stated(projects: Candidates, cap: GroupBudget) -> Limit:
    headings = list(projects.attributes)
    column = Roster(headings).find(cap.attribute)
    if column is None:
        problem = f"the file gives a budget for each {cap.attribute}, and the projects have none"
        raise InputError(problem, f"Add a column '{cap.attribute}'.")
    members = [folded(cap.value) in map(folded, values) for values in projects.values_of(headings[column])]
    group = f"{headings[column]}={cap.value}"
    return Limit(f"{group} <= {figure(cap.amount)}", group, np.array(members), True, 0, cap.amount)


def _groups(quota: Quota, profile: Input) -> Iterator[tuple[str, Flags]]:
    """A project with several values of an attribute, such as two categories, is in the group of each."""
    attributes = quota.attributes(profile)
    columns = [profile.nominees.values_of(attribute) for attribute in attributes]
    owners, rows = [], []
    for project, values in enumerate(zip(*columns, strict=True)):
        for row in itertools.product(*(own or ("",) for own in values)):
            owners.append(project)
            rows.append(row)
    table = dict(zip(attributes, zip(*rows, strict=True), strict=True))
    apart = dataclasses.replace(profile.nominees, names=profile.names(owners), attributes=table)
    names, labels = quota.groups(Input(nominees=apart))
    for number, name in enumerate(names):
        members = np.zeros(len(profile.candidates), np.bool_)
        members[np.compress(labels == number, owners)] = True
        yield name, members
