"""The STV count: elect, transfer and exclude, stage by stage. How votes move is up to a `Papers`."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, overload

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.stv.papers import Papers
from consensus.committee.valid import blank_notes
from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Ints, ratio
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import RankedProfile
from consensus.results import Action, Stage
from consensus.results.transcript import Transcript

_MOST_CANDIDATES = 10_000  # the transcript has a tally for each of them at as many stages


class _Step(NamedTuple):
    action: Action
    candidate: int | None
    tallies: Ints
    exhausted: int
    threshold: int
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
        return Stage(
            action=step.action,
            candidate=None if step.candidate is None else names[step.candidate],
            elected=self._profile.names(step.elected),
            exhausted=ratio(step.exhausted, step.unit),
            threshold=ratio(step.threshold, step.unit),
            candidates=names,
            parts=step.tallies.tolist(),
            unit=step.unit,
        )


class _Count:
    def __init__(self, papers: Papers, contest: Contest[RankedProfile], choose: Choose) -> None:
        self.papers, self.seating, self.steps = papers, contest.seating(), list[_Step]()
        self._seats, self._favour, self._choose = contest.seats, contest.favour, choose
        self._continuing = self.seating.standing
        self._awaiting_transfer, self._doomed = np.zeros((2, len(self._favour)), np.bool_)
        # Ranks by the latest tallies, then by the stage before, and so on: ties go back in this way.
        self._standing = np.zeros(len(self._favour), np.int64)

    def run(self) -> None:
        papers = self.papers
        self._record("first-preferences", None)
        while not self._elect():
            # The doomed go at once, unless electing a winner and passing their surplus are one step.
            doomed_first = self._doomed.any() and papers.elects_together and not papers.transfers_together
            if self._awaiting_transfer.any() and not doomed_first:
                self._transfer()
            else:
                loser = self._lowest(self._doomed) if self._doomed.any() else self._lowest_unguarded()
                self.seating.exclude(loser)
                self._doomed[loser] = False
                self._doomed |= self.seating.doom()
                if papers.last_papers_move or self._continuing.sum() > self._seats - len(
                    self.seating.elected
                ):
                    papers.exclude(loser, self._continuing)
                self._record("doomed" if loser in self.seating.passed_over else "exclusion", loser)

    def _transfer(self) -> None:
        together, awaiting = self.papers.transfers_together, self._awaiting_transfer
        winners = np.flatnonzero(awaiting).tolist() if together else [self._highest(awaiting)]
        awaiting[winners] = False
        self.papers.pass_surplus(winners, self._continuing)
        self._record("surplus", None if together else winners[0])

    def _elect(self) -> bool:
        """Elect whom this stage elects, and say whether the count is over."""
        papers, seating, already = self.papers, self.seating, len(self.seating.elected)
        if len(self.steps) == 1:
            self._doomed |= seating.doom()
        while len(seating.elected) < self._seats:
            reached = self._continuing & (papers.tallies >= papers.threshold)
            if self._continuing.sum() == self._seats - len(seating.elected) and not self._doomed.any():
                elected = self._by_standing(self._continuing)
            elif not reached.any() or (len(seating.elected) > already and not papers.elects_together):
                break
            elif papers.elects_together and seating.quotas is None:
                elected = self._by_standing(reached)[: self._seats - len(seating.elected)]
            else:
                elected = [self._highest(reached)]
            for winner in elected:
                seating.elect(winner)
                self._awaiting_transfer[winner] = (
                    papers.tallies[winner] > papers.threshold
                    or papers.transfers_together
                    or not papers.elects_together
                )
            self._doomed |= seating.doom()
        self.steps[-1].elected.extend(seating.elected[already:])
        return len(seating.elected) == self._seats

    def _record(self, action: Action, candidate: int | None) -> None:
        papers = self.papers
        self.steps.append(
            _Step(
                action, candidate, papers.tallies.copy(), papers.exhausted, papers.threshold, papers.unit, []
            )
        )
        order = np.lexsort((self._standing, papers.tallies))
        tallies, before = papers.tallies[order], self._standing[order]
        self._standing[order[0]] = 0
        self._standing[order[1:]] = np.cumsum((tallies[1:] != tallies[:-1]) | (before[1:] != before[:-1]))

    def _by_standing(self, among: Flags) -> list[int]:
        """Highest first, and then most favoured first."""
        members = np.flatnonzero(among)
        order: list[int] = members[np.lexsort((self._favour[members], -self._standing[members]))].tolist()
        return order

    def _highest(self, among: Flags) -> int:
        return self._choose(
            self._by_standing(among & (self._standing == self._standing[among].max())), self._state
        )

    def _at_the_bottom(self, among: Flags) -> list[int]:
        """The least favoured first."""
        tallies, slack = self.papers.tallies, self.papers.slack
        levels, slack = (self._standing, 0) if slack is None else (tallies, slack)
        lowest = np.flatnonzero(among & (levels <= levels[among].min() + slack)).tolist()
        return sorted(lowest, key=self._favour.__getitem__, reverse=True)

    def _lowest(self, among: Flags) -> int:
        options = self._at_the_bottom(among)
        # Those without a vote pass none on, so if they must all go, the order changes no one's fate.
        spare = self._continuing.sum() - (self._seats - len(self.seating.elected))
        all_go = among is self._doomed or (self.seating.quotas is None and len(options) <= spare)
        return self._choose(
            options[:1] if all_go and not self.papers.tallies[options].any() else options, self._state
        )

    def _lowest_unguarded(self) -> int:
        among = self._continuing.copy()
        while self.seating.quotas is not None:
            lowest = self._at_the_bottom(among)
            among[guarded := list(filter(self.seating.guards, lowest))] = False
            if not guarded or (len(guarded) < len(lowest) and self.papers.slack is None):
                break
        return self._lowest(among)

    def _state(self) -> Hashable:
        flags = np.stack([self._continuing, self._awaiting_transfer, self._doomed])
        ranks = np.unique(self._standing[flags.any(axis=0)], return_inverse=True)[1]
        digest = hashlib.sha256(flags.tobytes() + ranks.tobytes() + self.papers.state()).digest()
        return frozenset(self.seating.elected), digest


def count_by(statute: Callable[[Contest[RankedProfile]], Papers], contest: Contest[RankedProfile]) -> Count:
    if len(contest.favoured) > _MOST_CANDIDATES:
        raise InputError(
            f"STV takes up to {_MOST_CANDIDATES:,} candidates", "Use --rule ear, which has no limit."
        )
    profile, transcripts, notes = contest.profile, list[Transcript](), list(blank_notes(contest.profile))

    def run(choose: Choose) -> Seating:
        count = _Count(papers := statute(contest), contest, choose)
        count.run()
        if not transcripts:  # later runs only try other tie-breaks
            transcripts.append(
                Transcript(ratio(papers.threshold, papers.unit), _Transcript(profile, count.steps))
            )
            notes.extend(papers.notes)
        return count.seating

    size = len(profile.candidates)
    result = contest.in_turn(run, steps=4 * profile.ballots.size + size * min(100 + 10 * size, 1000 + size))
    return result._replace(evidence=transcripts[0], notes=tuple(notes))
