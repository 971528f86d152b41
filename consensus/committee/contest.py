"""What every committee rule is given, and what it returns.

A rule is a function from a `Contest` to a `Count`. To honour quotas, it asks a `Seating` before each
decision or, if it optimises, confines its search to `contest.quotas`.
"""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.notes import Note
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import Choose, Outcome, Recounts, Tied
from consensus.groups import QuotaSystem, Seating
from consensus.profile import Election
from consensus.request import RuleSettings
from consensus.results import Evidence, Proof
from consensus.results.lots import Draw

Kind = TypeVar("Kind", bound=Election)
Other = TypeVar("Other", bound=Election)


class Count(NamedTuple):
    """What a rule found.

    Attributes:
        ties: The tied committees, the chosen one first.
        proof: Its score and bound, if the rule optimises.
        evidence: How the rule shows its work.
        order_elected: The winners in turn, if the rule elects them one by one.
        seating: Whom the quotas passed over or guarded on the way.
        notes: What the rule assumed.
        draws: The lots that it drew, if it counts in stages.
    """

    ties: Tied
    proof: Proof | None = None
    evidence: Evidence | None = None
    order_elected: Sequence[int] | None = None
    seating: Seating | None = None
    notes: tuple[Note, ...] = ()
    draws: Sequence[Draw] = ()

    @property
    def stopped_early(self) -> bool:
        return self.proof is not None and not self.proof.optimal


@dataclass(frozen=True)
class Contest(Generic[Kind]):
    """One count to make. `favoured` has the candidates in tie-break order.

    `copies` are those of re-open nominations, if it stands: one for each seat, in their order on the ballots.
    """

    profile: Kind
    seats: int
    favoured: list[int]
    all_tied: bool
    deadline: Deadline
    settings: RuleSettings = RuleSettings()
    quotas: QuotaSystem | None = None
    whole_deadline: Deadline | None = None  # if `deadline` is only a share of it
    copies: Sequence[int] = ()

    @cached_property
    def favour(self) -> Ints:
        """Each candidate's place in the tie-break order."""
        return np.array(self.favoured).argsort()

    def in_order(self, candidates: list[int]) -> list[int]:
        """The most favoured first."""
        return sorted(candidates, key=self.favour.item) if len(candidates) > 1 else candidates

    def among(self, profile: Other) -> "Contest[Other]":
        """The same contest, decided by other ballots."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return Contest(**{**fields, "profile": profile})

    def check_time(self) -> None:
        """For a count that can be long, and has no outcome until its end."""
        if (self.whole_deadline or self.deadline).passed:
            raise OutOfTimeError(
                f"time ran out during the count. Raise {option('time_limit')}, or use a quicker rule."
            )

    def seating(self) -> Seating:
        return Seating(self.quotas, len(self.favoured))

    def in_turn(
        self,
        count: Callable[[Choose], Seating],
        steps: int,
        alike: Callable[[Outcome], Iterable[Outcome]] = lambda outcome: [outcome],
    ) -> Count:
        """Run a sequential rule of about so many steps, and again for the outcomes of other tie-breaks."""

        def winners_and_seating(choose: Choose) -> tuple[Sequence[int], Seating]:
            seating = count(choose)
            return seating.elected, seating

        checks = 0 if self.quotas is None else 50 * self.quotas.weights.size
        recounts = Recounts(winners_and_seating, steps + checks)
        ties = recounts.tied(self.deadline, self.all_tied, alike)
        return Count(ties, order_elected=recounts.winners, seating=recounts.record)
