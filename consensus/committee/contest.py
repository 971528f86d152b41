"""What every committee rule shares: its options, the two counts that quotas call for, and its result.

A rule is a function from a `Contest` to a `Count`. To honour quotas, it asks a `Seating` before each
decision or, if it optimises, confines its search to `contest.quotas`.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.notes import Note
from consensus.core.numbers import Ints
from consensus.core.ties import Choose, Outcome, Recounts, TieBreak, Tied, distinct, take, tie_break_order
from consensus.groups import QuotaSpec, QuotaSystem, Seating
from consensus.groups.quota import parsed
from consensus.groups.seating import Impasse
from consensus.groups.system import gap_notes, with_sitting
from consensus.profile import Profile
from consensus.results import Committee, Names, QuotaReport

Kind = TypeVar("Kind", bound=Profile)
Other = TypeVar("Other", bound=Profile)

_FEW = 10  # candidates
_UNPROVEN = Note(
    "quota-effect-unproven", "A search stopped early, so not every change may be due to the quotas."
)


class Count(NamedTuple):
    """The tied committees, the chosen one first, and further fields for the result."""

    ties: Tied
    fields: Mapping[str, Any]
    seating: Seating | None = None
    notes: tuple[Note, ...] = ()

    def adding(self, **fields: object) -> "Count":
        return self._replace(fields={**self.fields, **fields})


@dataclass(frozen=True)
class Contest(Generic[Kind]):
    profile: Kind
    seats: int
    favoured: list[int]
    all_tied: bool
    deadline: Deadline
    quotas: QuotaSystem | None = None
    whole_deadline: Deadline | None = None  # if `deadline` is only a share of it

    @cached_property
    def favour(self) -> Ints:
        """Each candidate's place in the tie-break order."""
        return np.array(self.favoured).argsort()

    def in_order(self, candidates: list[int]) -> list[int]:
        """The most favoured first."""
        return sorted(candidates, key=self.favour.item) if len(candidates) > 1 else candidates

    def among(self, profile: Other) -> "Contest[Other]":
        """The same contest, decided by other ballots."""
        return Contest(
            profile, self.seats, self.favoured, self.all_tied, self.deadline, self.quotas, self.whole_deadline
        )

    def check_time(self) -> None:
        """For a count that can be long, and has no outcome until its end."""
        if (self.whole_deadline or self.deadline).passed:
            raise OutOfTimeError("time ran out during the count. Raise --time-limit, or use a quicker rule.")

    def seating(self) -> Seating:
        return Seating(self.quotas, len(self.favoured))

    def in_turn(
        self,
        count: Callable[[Choose], Seating],
        steps: int,
        alike: Callable[[Outcome], Iterable[Outcome]] = lambda outcome: [outcome],
    ) -> Count:
        """Run a sequential rule of about so many steps, and again for the outcomes of other tie-breaks."""
        checks = 0 if self.quotas is None else 50 * self.quotas.weights.size
        recounts = Recounts(lambda choose: ((seating := count(choose)).elected, seating), steps + checks)
        ties = recounts.tied(self.deadline, self.all_tied, alike)
        return Count(ties, {"order_elected": self.profile.names(recounts.winners)}, recounts.record)


class Options(NamedTuple):
    seats: int | None
    quotas: QuotaSpec
    sitting: str | Iterable[str]
    tie_break: TieBreak
    all_tied: bool
    time_limit: float | None
    gap: float | None = None


def decide(
    name: str, profile: Kind, options: Options, rule: Callable[[Contest[Kind]], Count], *, steady: bool = True
) -> Committee:
    """Count as usual and, unless that is lawful, again under the quotas.

    A rule is `steady` if quotas that its outcome meets would not have changed that outcome.
    """
    profile, sitting = with_sitting(profile, options.sitting)
    seats, given = profile.seats_to_fill(options.seats), parsed(options.quotas)
    with Deadline(options.time_limit, options.gap or 0) as deadline:
        favoured = tie_break_order(
            profile.roster, options.tie_break, absent=list(profile.nominees.bystanders)
        )
        contest = Contest(profile, seats, favoured, options.all_tied, deadline)
        if given or sitting:
            quotas = QuotaSystem.of(given, profile, seats, sitting, deadline)
            quotas.require_possible(sitting)
            free = rule(dataclasses.replace(contest, deadline=deadline.share(0.5), whole_deadline=deadline))
            count = _under_quotas(contest, quotas, rule, free, steady=steady)
            if count.ties.verdict is None and not steady and len(favoured) <= _FEW:
                # Two outcomes of each count were too few to settle it.
                patient = dataclasses.replace(contest, all_tied=True)
                outcomes, complete = _under_quotas(patient, quotas, rule, rule(patient), steady=False).ties
                count = count._replace(ties=take(outcomes, options.all_tied, complete))
            report = _explained(profile, quotas, free, count, sitting)
            if not _proven(free, count) and free.ties.outcomes[0] != count.ties.outcomes[0]:
                count = count._replace(notes=(*count.notes, _UNPROVEN))
        else:
            count, report = rule(contest), None
    written = options._replace(seats=seats, quotas=list(map(str, given)), sitting=list(sitting))._asdict()
    return Committee(
        rule=name,
        profile=profile,
        options={key: value for key, value in written.items() if key != "gap" or value is not None},
        remarks=count.notes + gap_notes(given, profile),
        committee=profile.names(count.ties.outcomes[0]),
        ties=count.ties,
        quotas=report,
        **count.fields,
    )


def _under_quotas(
    contest: Contest[Kind],
    quotas: QuotaSystem,
    rule: Callable[[Contest[Kind]], Count],
    free: Count,
    *,
    steady: bool,
) -> Count:
    """A lawful outcome stands. The second count then only shows what other tie-breaks would give."""
    lawful, stands = list(filter(quotas.holds, free.ties.outcomes)), quotas.holds(free.ties.outcomes[0])
    if lawful == free.ties.outcomes and (free.ties.complete or (len(lawful) > 1 and not contest.all_tied)):
        return free
    if stands and free.fields.get("status") == "bounded":
        return free
    bound = rule(dataclasses.replace(contest, quotas=quotas))
    if bound.fields.get("status") == "bounded":
        return free._replace(ties=Tied(lawful, complete=False)) if stands else bound
    count, others, complete = free if stands else bound, bound.ties.outcomes, bound.ties.complete
    if not steady and (lawful or not free.ties.complete):
        # An outcome of the second count needs a tie-break for which the first is unlawful: try the likeliest.
        def confirmed(committee: Outcome) -> bool:
            favoured = list(dict.fromkeys([*committee, *contest.favoured]))
            again = dataclasses.replace(contest, favoured=favoured, all_tied=False)
            if quotas.holds(rule(again).ties.outcomes[0]):
                return False
            return rule(dataclasses.replace(again, quotas=quotas)).ties.outcomes[0] == committee

        doubtful = [other for other in others if other not in [count.ties.outcomes[0], *lawful]]
        others = [other for other in doubtful if not contest.deadline.passed and confirmed(other)]
        complete = complete and free.ties.complete and others == doubtful
    return count._replace(
        ties=take(distinct([count.ties.outcomes[0], *lawful, *others]), contest.all_tied, complete)
    )


def _explained(
    profile: Profile, quotas: QuotaSystem, free: Count, count: Count, sitting: Names
) -> QuotaReport:
    committee, plain = count.ties.outcomes[0], free.ties.outcomes[0]
    seating = count.seating or Seating(None, 0)

    def reasons(impasses: Mapping[int, Impasse]) -> dict[str, Names]:
        return {
            profile.candidates[candidate]: quotas.conflict(*impasse, quickly=True)
            for candidate, impasse in impasses.items()
        }

    # Two searches that stopped early may differ for no reason but that.
    proven = _proven(free, count)
    displaced = {
        profile.candidates[c]: _displacing(quotas, plain, c) for c in plain if proven and c not in committee
    }
    score, plain_score = count.fields.get("score"), free.fields.get("score")
    sign = -1 if count.fields.get("lower_is_better") else 1
    return dataclasses.replace(
        quotas.report(committee, sitting),
        without_quotas=profile.names(plain),
        score_given_up=None
        if score is None or plain_score is None or not proven
        else max(0, sign * (plain_score - score)),
        passed_over=displaced | reasons(seating.passed_over),
        guarded=reasons(seating.guarded),
    )


def _proven(*counts: Count) -> bool:
    return all(count.fields.get("status") != "bounded" for count in counts)


def _displacing(quotas: QuotaSystem, committee: Sequence[int], member: int) -> Names:
    """The quotas that a committee breaks; if any do, only those that this member's seat works against."""
    broken, over = quotas.broken_by(committee), quotas.weights[list(committee)].sum(axis=0) > quotas.most
    against = broken & (over == (quotas.weights[member] > 0))
    return tuple(
        dict.fromkeys(
            quotas.rows[row][0] for row in np.flatnonzero(against if against.any() else broken).tolist()
        )
    )
