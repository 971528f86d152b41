"""A pool under its quotas: its types, its lawful panels, and what to say if there are none."""

from collections.abc import Sequence

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.names import Names
from consensus.core.notes import counted, listed, quoted
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.partition import members_of
from consensus.groups import QuotaSystem
from consensus.lottery.panels import Panels
from consensus.profile.volunteers import Volunteers
from consensus.request.quota import Quota, Requirement

MOST_TYPES = 5000
MOST_MEMBERSHIPS = 30_000_000  # groups × volunteers


class Pool:
    """`types` has the ids of each type, in the order of their first volunteers."""

    def __init__(
        self, volunteers: Volunteers, quotas: Sequence[Quota | Requirement], seats: int, deadline: Deadline
    ) -> None:
        self._deadline = deadline
        count = sum(len(quota.groups(volunteers)[0]) for quota in quotas if isinstance(quota, Quota))
        if count * len(volunteers.candidates) > MOST_MEMBERSHIPS:
            problem = (
                f"the quotas have {count:,} groups, and the pool {len(volunteers.candidates):,} volunteers"
            )
            raise InputError(problem, f"Their product may be at most {MOST_MEMBERSHIPS:,}.")
        self.system = system = QuotaSystem.of(quotas, volunteers, seats, (), deadline)
        members = members_of(system.kinds)
        if len(members) > MOST_TYPES:
            problem = f"the quotas tell {len(members):,} types of volunteer apart"
            raise InputError(problem, f"Merge some groups, so that there are at most {MOST_TYPES:,}.")
        self.types: tuple[Names, ...] = tuple(volunteers.names(each.tolist()) for each in members)
        sizes: Ints = np.bincount(system.kinds)
        groups = system.weights[[each[0] for each in members]]
        self.lawful = Panels(groups, system.least, system.most, np.zeros_like(sizes), sizes, seats)

    def impossible(self) -> InfeasibleError:
        """With quotas that conflict, and the loosening by the fewest seats in all that would do."""
        system = self.system
        conflict = system.conflict([], np.arange(len(system.weights)))
        text = f"no panel of {system.seats} meets {quoted(conflict)}{' together' if conflict[1:] else ''}"
        for quota, row in system.rows:
            if (quota,) == conflict and row.weights.sum() < row.least:
                text += f": {row.group} has {counted(int(row.weights.sum()), 'volunteer')}"
                break
        try:
            remedy = f"The smallest loosening that would do: {listed(self._loosening(), most=20)}."
        except OutOfTimeError:
            remedy = f"Raise {option('time_limit')} to find the smallest loosening that would do."
        return InfeasibleError(f"{text}. {remedy}", conflict=conflict)

    def _loosening(self) -> list[str]:
        changes = []
        for (_, row), held in zip(
            self.system.rows, self.lawful.loosened(self._deadline).tolist(), strict=True
        ):
            if held < row.least:
                changes.append(f"lower the least of {row.group} from {row.least} to {held}")
            if row.most is not None and held > row.most:
                changes.append(f"raise the most of {row.group} from {row.most} to {held}")
        return changes
