"""The STV count: elect, transfer and exclude, stage by stage. How votes move is up to a `Papers`."""

import hashlib
from collections.abc import Hashable, Sequence
from typing import ClassVar, Literal, NamedTuple, Protocol, overload

import numpy as np

from consensus._numbers import Flags, Ints, Number, ratio
from consensus.budget import Budget
from consensus.committee.valid import blank_notes
from consensus.errors import OutOfTimeError
from consensus.notes import Note
from consensus.profile import RankedProfile
from consensus.results import Committee, Stage
from consensus.ties import Choose, Recounts, TieBreak, tie_break_order


class Papers(Protocol):
    """The ballots under one statute. Amounts are whole numbers, of which `unit` make a vote."""

    elects_together: ClassVar[bool]  # all who reach the threshold at once, or only the highest
    always_quick: ClassVar[bool]  # if not, the time limit applies to the count itself

    unit: int
    threshold: int
    tallies: Ints

    def __init__(self, profile: RankedProfile, seats: int) -> None: ...

    @property
    def exhausted(self) -> int:
        """The value that is with no candidate."""

    @property
    def notes(self) -> tuple[Note, ...]: ...

    def pass_surplus(self, winner: int, continuing: Flags) -> None: ...

    def exclude(self, loser: int, continuing: Flags) -> None: ...

    def state(self) -> bytes:
        """What the rest of the count depends on, besides who continues."""


class _Step(NamedTuple):
    action: Literal["first-preferences", "surplus", "exclusion"]
    candidate: int | None
    tallies: Ints
    exhausted: int
    unit: int
    elected: list[int]


class _Transcript(Sequence[Stage]):
    """The stages, each named and put into votes only when it is read."""

    def __init__(self, profile: RankedProfile, steps: list[_Step]) -> None:
        self._profile, self._steps = profile, steps

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, index: int) -> Stage: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Stage]: ...
    def __getitem__(self, index: int | slice) -> Stage | Sequence[Stage]:
        if isinstance(index, slice):
            return _Transcript(self._profile, self._steps[index])
        step, names = self._steps[index], self._profile.candidates
        votes: list[Number] = [ratio(tally, step.unit) for tally in step.tallies.tolist()]
        return Stage(
            step.action,
            None if step.candidate is None else names[step.candidate],
            dict(zip(names, votes, strict=True)),
            ratio(step.exhausted, step.unit),
            self._profile.names(step.elected),
        )


class _Count:
    def __init__(self, papers: Papers, seats: int, favour: Ints, choose: Choose, budget: Budget) -> None:
        self.papers, self.winners, self.steps = papers, list[int](), list[_Step]()
        self._seats, self._favour, self._choose, self._budget = seats, favour, choose, budget
        self._continuing = np.ones(len(favour), np.bool_)
        self._awaiting_transfer = np.zeros(len(favour), np.bool_)
        # Ranks by the latest tallies, then by the stage before, and so on: ties go back in this way.
        self._standing = np.zeros(len(favour), np.int64)

    def run(self) -> None:
        self._record("first-preferences", None)
        while not self._elect():
            if self._budget.spent and not self.papers.always_quick:
                raise OutOfTimeError("time ran out during the count. Raise --time-limit, or use --rule ear.")
            if self._awaiting_transfer.any():
                winner = self._highest(self._awaiting_transfer)
                self._awaiting_transfer[winner] = False
                self.papers.pass_surplus(winner, self._continuing)
                self._record("surplus", winner)
            else:
                loser = self._lowest()
                self._continuing[loser] = False
                self.papers.exclude(loser, self._continuing)
                self._record("exclusion", loser)

    def _elect(self) -> bool:
        """Elect whom this stage elects, and say whether the count is over."""
        papers = self.papers
        reached = self._continuing & (papers.tallies >= papers.threshold)
        if self._continuing.sum() == self._seats - len(self.winners):
            elected = self._by_standing(self._continuing)
        elif papers.elects_together or not reached.any():
            elected = self._by_standing(reached)
        else:
            elected = [self._highest(reached)]
        for winner in elected:
            self._continuing[winner] = False
            self._awaiting_transfer[winner] = (
                papers.tallies[winner] > papers.threshold or not papers.elects_together
            )
        self.winners += elected
        self.steps[-1].elected.extend(elected)
        return len(self.winners) == self._seats

    def _record(
        self, action: Literal["first-preferences", "surplus", "exclusion"], candidate: int | None
    ) -> None:
        papers = self.papers
        self.steps.append(_Step(action, candidate, papers.tallies.copy(), papers.exhausted, papers.unit, []))
        order = np.lexsort((self._standing, papers.tallies))
        tallies, before = papers.tallies[order], self._standing[order]
        self._standing[order[0]] = 0
        self._standing[order[1:]] = np.cumsum((tallies[1:] != tallies[:-1]) | (before[1:] != before[:-1]))

    def _by_standing(self, among: Flags) -> list[int]:
        """Highest first, and then most favoured first."""
        return sorted(np.flatnonzero(among).tolist(), key=lambda c: (-self._standing[c], self._favour[c]))

    def _highest(self, among: Flags) -> int:
        return self._choose(
            self._by_standing(among & (self._standing == self._standing[among].max())), self._state
        )

    def _lowest(self) -> int:
        lowest = self._continuing & (self._standing == self._standing[self._continuing].min())
        options = self._by_standing(lowest)[::-1]
        # Those without a vote pass none on, so if they must all go, the order changes no one's fate.
        spare = self._continuing.sum() - (self._seats - len(self.winners))
        all_go = self.papers.tallies[options[0]] == 0 and len(options) <= spare
        return self._choose(options[:1] if all_go else options, self._state)

    def _state(self) -> Hashable:
        in_play = self._continuing | self._awaiting_transfer
        ranks = np.unique(self._standing[in_play], return_inverse=True)[1]
        flags = self._continuing.tobytes() + self._awaiting_transfer.tobytes()
        return frozenset(self.winners), hashlib.sha256(flags + ranks.tobytes() + self.papers.state()).digest()


def elect_by_stv(
    rule: str,
    statute: type[Papers],
    profile: RankedProfile,
    seats: int | None,
    tie_break: TieBreak,
    all_tied: bool,
    time_limit: float | None,
) -> Committee:
    seats, favour = profile.seats_to_fill(seats), np.argsort(tie_break_order(profile.roster, tie_break))

    def run(choose: Choose) -> tuple[list[int], _Count]:
        count = _Count(statute(profile, seats), seats, favour, choose, budget)
        count.run()
        return count.winners, count

    with Budget(time_limit) as budget:
        recounts = Recounts(run, steps=4 * profile.ballots.size + 100 * len(favour))
        ties = recounts.tied(budget, all_tied)
    papers = recounts.record.papers
    return Committee(
        rule=rule,
        profile=profile,
        options={"seats": seats, "tie_break": tie_break, "all_tied": all_tied, "time_limit": time_limit},
        remarks=blank_notes(profile) + papers.notes,
        committee=profile.names(sorted(recounts.winners)),
        order_elected=profile.names(recounts.winners),
        threshold=ratio(papers.threshold, papers.unit),
        stages=_Transcript(profile, recounts.record.steps),
        ties=ties,
    )
