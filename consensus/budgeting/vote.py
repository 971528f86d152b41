"""What every funding rule is given, how it keeps count, and what it returns."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.budgeting.limits import Limits, limits_of
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Ints, Number, ratio
from consensus.core.options import option
from consensus.core.ties import Choose, Recounts, Tied, tie_break_order
from consensus.formats.costs import costs_of
from consensus.profile import Profile
from consensus.profile.candidates import Terms
from consensus.profile.support import Support
from consensus.request import Quota, TiePolicy
from consensus.request.funding import FundingSettings
from consensus.results import Proof
from consensus.results.funding import Cause, Reason


class Vote:
    """One budget to spend. `costs`, `budget` and `step` are whole parts of `unit`.

    `step` is what Add1 gives all the voters together. `removed` says why a project is not in the count.
    """

    def __init__(
        self,
        profile: Profile,
        settings: FundingSettings,
        quotas: Sequence[Quota],
        ties: TiePolicy,
        deadline: Deadline,
    ) -> None:
        terms = profile.nominees.terms or Terms()
        costs = costs_of(profile.nominees)
        budget = terms.budget if settings.budget is None else settings.budget
        if budget is None:
            raise InputError("the ballots do not say what the budget is", f"Give it with {option('budget')}.")
        step = (settings.step or 1) * profile.voters
        self.unit = math.lcm(*(amount.denominator for amount in (*costs, budget, step)))
        self.costs = [int(cost * self.unit) for cost in costs]
        self.budget = int(budget * self.unit)
        self.step = int(step * self.unit)
        self.limits = Limits(
            list(limits_of(profile, [*settings.caps, *quotas], budget)), self.costs, self.unit
        )

        self.names = profile.candidates
        self.support = Support.of(profile)
        self.least_votes = (terms.least_votes if settings.least_votes is None else settings.least_votes) or 0
        causes = map(self._cause_of_removal, range(len(costs)))
        self.removed: dict[int, Cause] = {project: cause for project, cause in enumerate(causes) if cause}

        self.settings = settings
        self.deadline = deadline
        self._all_tied = ties.all_tied
        favoured = tie_break_order(profile.roster, ties.tie_break, list(profile.nominees.bystanders))
        self.running = [project for project in favoured if project not in self.removed]  # most favoured first

    def _cause_of_removal(self, project: int) -> Cause | None:
        if self.costs[project] > self.budget:
            return "over-budget"
        if not self.support.supporters.support[project]:
            return "no-support"
        if self.least_votes and self.support.votes[project] < self.least_votes:
            return "too-few-votes"
        return None

    def money(self, parts: Number) -> Number:
        """An amount in the file's own units."""
        return ratio(parts, self.unit)

    def cost(self, projects: Sequence[int]) -> int:
        return sum(self.costs[project] for project in projects)

    @cached_property
    def priority(self) -> Ints:
        """A tie goes to the lowest: more votes come first, and then the lower cost."""
        keys = [(-votes, cost) for votes, cost in zip(self.support.votes, self.costs, strict=True)]
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        return np.array([ranks[key] for key in keys], np.int64)

    def break_tie(self, tied: Sequence[int], choose: Choose, state: Callable[[], Hashable]) -> int:
        """By `priority`, and then as `choose` says."""
        if len(tied) == 1:
            return tied[0]
        lowest = self.priority[tied].min()
        foremost = {project for project in tied if self.priority[project] == lowest}
        return choose([project for project in self.running if project in foremost], state)

    def in_turn(self, count: Callable[[Choose], "Allocation"], steps: int) -> tuple["Allocation", Tied]:
        """Make a count of about so many steps, and again for the outcomes of other tie-breaks."""

        def funded_and_all(choose: Choose) -> tuple[Sequence[int], Allocation]:
            allocation = count(choose)
            return allocation.funded, allocation

        recounts = Recounts(funded_and_all, steps + 20 * len(self.costs))
        return recounts.record, recounts.tied(self.deadline, self._all_tied)


class Allocation(NamedTuple):
    """What one count funds, in turn, with the fields of `Funding` that only the rule can give.

    `explain` gives the reason why each project in the running lost, and is called only if that is wanted.
    """

    funded: Sequence[int]
    explain: Callable[[], Mapping[int, Reason]]
    proof: Proof | None = None
    endowment: Number | None = None
    payments: Mapping[str, Number] | None = None


class Spending:
    """One count's progress. A project is `standing` until it is funded, or would break a cap or a quota."""

    def __init__(self, vote: Vote) -> None:
        self._vote = vote
        self.funded: list[int] = []
        self.room = vote.budget  # below 0 if the budget is overspent
        self.standing: Flags = np.zeros(len(vote.costs), np.bool_)
        self.standing[vote.running] = True
        self.fund()

    def fund(self, *projects: int) -> None:
        self.funded += projects
        self.room -= self._vote.cost(projects)
        self.standing[list(projects)] = False
        if self._vote.limits:
            self.standing &= self._vote.limits.ceilings.last_members(self.funded)

    def fits(self, *projects: int) -> bool:
        """Whether these can all be added, within the budget, the caps and the quotas."""
        if self._vote.cost(projects) > self.room:
            return False
        return not self._vote.limits or self._vote.limits.ceilings.holds([*self.funded, *projects])

    def state(self) -> Hashable:
        return frozenset(self.funded)

    def losers(self) -> list[int]:
        """The projects in the running that are not funded, most favoured first."""
        funded = set(self.funded)
        return [project for project in self._vote.running if project not in funded]

    def barred(self, project: int) -> Reason | None:
        """The reason, if a cap or a quota has no room for it."""
        limit = self._vote.limits.broken_by([*self.funded, project])
        return None if limit is None else Reason("limit", limit=limit)
