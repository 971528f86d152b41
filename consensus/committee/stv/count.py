"""The STV count: elect, transfer and exclude, stage by stage, as a statute says. `Papers` move the votes."""

import hashlib
from collections.abc import Hashable

import numpy as np

from consensus.committee.stv.batches import go_in_any_order, largest_batch
from consensus.committee.stv.field import Field
from consensus.committee.stv.papers import Papers
from consensus.committee.stv.standings import Standings
from consensus.committee.stv.statute import Statute
from consensus.core.numbers import Flags, Ints
from consensus.core.ties import Choose
from consensus.results.lots import Draw, Purpose
from consensus.results.stages import Action, Ground, Step


class Counting:
    """One run of the count. It leaves its `steps`, and the lots that it had to draw."""

    def __init__(self, statute: Statute, papers: Papers, field: Field, favour: Ints, choose: Choose) -> None:
        self.steps: list[Step] = []
        self.draws: list[Draw] = []
        self._statute = statute
        self._papers = papers
        self._field = field
        self._choose = choose
        self._standings = Standings(papers, statute.ties, favour)
        self._surpluses: list[int] = []  # the winners whose papers have yet to move, as elected
        self._leaving: list[int] = []  # the excluded whose papers have yet to move

    def run(self, pool: int | None) -> None:
        """Count. The `pool` of write-ins, if there is one, goes before anyone is elected."""
        field = self._field
        self._record("first-preferences", [])
        if pool is not None and self._papers.tallies[pool]:
            self._put_out(pool)
            self._move_excluded("exclusion")
        else:
            if pool is not None:
                field.exclude(pool)
            field.doom()
            self._elect()
        while field.vacancies:
            self._next_stage()
        if field.doomed.any():  # the seats were filled before their turn came
            self._record("doomed", self._standings.descending(field.doomed), moved=False)

    def _next_stage(self) -> None:
        field, surplus_waits = self._field, self._statute.surplus.deferred
        if field.doomed.any() and not (self._surpluses and self._surplus_is_part_of_election):
            self._put_out(self._lowest(field.doomed, all_go=True))
            self._move_excluded("doomed")
        elif (surplus_waits or not self._surpluses) and self._put_out_batch():
            self._move_excluded("exclusion")
        elif self._surpluses:
            self._pass_surplus()
        elif self._last_two_are_level():
            level = self._standings.by_favour(np.flatnonzero(field.continuing))
            self._seat(self._draw(level, "seat"), "lot")
        else:
            self._put_out(self._lowest(self._unguarded()))
            self._move_excluded("exclusion")

    def _record(self, action: Action, candidates: list[int], *, moved: bool = True, new: bool = True) -> None:
        """Write down the tallies after a move, as a `new` stage or as the end of the present one."""
        papers, falls = self._papers, self._statute.threshold.falls
        if falls == "always" or (falls == "until-a-winner" and not self._field.seating.elected):
            papers.lower_threshold()
        tallies = papers.tallies.copy()
        self._standings.remember(tallies)
        elected = {} if new else self.steps.pop().elected
        value = papers.value if moved and new else None
        amounts = (tallies, papers.exhausted, papers.lost, papers.threshold, papers.unit)
        self.steps.append(Step(action, candidates, elected, value, *amounts))

    # Electing

    def _elect(self) -> None:
        """Elect all whom the present tallies elect."""
        field, standings, order = self._field, self._standings, self._statute.surplus.order
        while field.vacancies:
            if field.settled and not field.doomed.any():
                for winner in [*standings.descending(field.continuing), *field.reserve][: field.vacancies]:
                    self._seat(winner, "last-standing")
                return
            reached = field.continuing & (self._papers.tallies >= self._enough())
            number = np.count_nonzero(reached)
            if not number or (order == "on-election" and self._surpluses):
                return
            order_matters = order in ("as-elected", "on-election") or field.seating.quotas is not None
            if order_matters or number > field.vacancies:
                winners = [self._draw(standings.top(reached), "seat")]
            else:
                winners = standings.descending(reached)
            for winner in winners:
                self._seat(winner, "active-vote")
            field.doom()

    def _enough(self) -> int:
        """The least tally that elects."""
        papers, field = self._papers, self._field
        if not self._statute.last_seats.active_vote:
            return papers.threshold
        kept = sum(min(papers.tallies[winner], papers.threshold) for winner in field.seating.elected)
        active = int(papers.tallies.sum() - kept)
        return min(papers.threshold, -(-active // (field.vacancies + 1)))

    def _seat(self, winner: int, if_short: Ground) -> None:
        """Elect a candidate. `if_short` is why, in case they lack the threshold."""
        excess = self._papers.tallies[winner] - self._papers.threshold
        self._field.elect(winner)
        self.steps[-1].elected[winner] = "threshold" if excess >= 0 else if_short
        if excess > 0 or (excess == 0 and self._surplus_is_part_of_election):
            self._surpluses.append(winner)

    def _last_two_are_level(self) -> bool:
        field = self._field
        if not (self._statute.last_seats.last_two_by_lot and field.vacancies == 1 and field.spare == 1):
            return False
        one, other = self._papers.tallies[field.continuing]
        return bool(one == other)

    # Surpluses

    @property
    def _surplus_is_part_of_election(self) -> bool:
        return self._papers.move_on_election or self._statute.surplus.order == "on-election"

    def _pass_surplus(self) -> None:
        match self._statute.surplus.order:
            case "together":
                winners = self._surpluses
            case "largest":
                winners = [self._draw(self._standings.top(self._flags(self._surpluses)), "surplus")]
            case "as-elected" | "on-election":
                winners = self._surpluses[:1]
        self._surpluses = [winner for winner in self._surpluses if winner not in winners]
        self._papers.pass_surplus(winners, self._field.continuing)
        self._record("surplus", winners)
        self._elect()

    # Exclusions

    def _put_out(self, loser: int) -> None:
        self._field.exclude(loser)
        self._leaving.append(loser)

    def _move_excluded(self, action: Action) -> None:
        field, losers = self._field, self._leaving
        field.doom()
        if field.settled and not self._statute.last_seats.papers_move:
            self._record(action, losers, moved=False)
            self._elect()
        else:
            first = more = True
            while more and field.vacancies:
                more = self._papers.exclude(losers, field.continuing)
                self._record(action, losers, new=first or self._statute.exclusion.moves == "stage-by-value")
                self._elect()
                first = False
        self._leaving = []

    def _put_out_batch(self) -> bool:
        """Put out the batch, if the statute has batches and there is one. The quotas' guards stay."""
        field, tallies = self._field, self._papers.tallies
        batch = largest_batch(self._statute, self._papers, field, self._surpluses)
        if batch is None:
            return False
        size, highest = batch
        among = field.continuing & (tallies <= highest)
        if field.seating.quotas is None:  # so only a tie across the batch's edge needs a lot
            sure = among if np.count_nonzero(among) == size else among & (tallies < highest)
            for loser in reversed(self._standings.descending(sure)):
                self._put_out(loser)
            among = among & ~sure
        for _ in range(size - len(self._leaving)):
            loser = self._lowest(among)
            among[loser] = False
            if not field.seating.guards(loser):
                self._put_out(loser)
        return bool(self._leaving)

    def _unguarded(self) -> Flags:
        """The continuing, without those at the bottom whom the quotas need."""
        seating, among = self._field.seating, self._field.continuing
        while seating.quotas is not None:
            guarded = list(filter(seating.guards, self._standings.bottom(among).tolist()))
            if not guarded:
                break
            among = among & ~self._flags(guarded)
        return among

    def _lowest(self, among: Flags, *, all_go: bool = False) -> int:
        """The one to exclude. With `all_go`, the others will follow whatever happens."""
        field, level = self._field, self._standings.bottom(among)
        if len(level) == 1:
            return int(level[0])
        all_go = all_go or (field.seating.quotas is None and len(level) <= field.spare)
        if all_go and self._papers.pass_nothing_on(level):  # so their order changes no one's fate
            return int(level[0])
        harmless = not self._surpluses and go_in_any_order(self._statute, self._papers, field, len(level))
        return self._draw(level, "exclusion", harmless=harmless)

    # Ties

    def _draw(self, level: Ints, purpose: Purpose, *, harmless: bool = False) -> int:
        """The lot's pick from those who are level. If the tie is `harmless`, no other pick is tried."""
        if len(level) == 1:
            return int(level[0])
        among = level.tolist()
        chosen = among[0] if harmless else self._choose(among, lambda: self._state(purpose))
        stage = len(self.steps) if purpose == "seat" else len(self.steps) + 1
        self.draws.append(Draw(stage, purpose, among, chosen))
        return chosen

    def _state(self, purpose: Purpose) -> Hashable:
        field, papers = self._field, self._papers
        flags = np.stack([field.seating.standing, field.doomed, self._flags(self._surpluses)])
        ranks = np.unique(self._standings.history[flags.any(axis=0)], return_inverse=True)[1]
        # Until someone is elected or barred, such papers are simply with their first continuing choices.
        untouched = papers.forget_their_way and not field.seating.elected and field.seating.quotas is None
        places = b"" if untouched else papers.state()
        digest = hashlib.sha256(flags.tobytes() + ranks.tobytes() + places).digest()
        queue = tuple(self._surpluses) if self._statute.surplus.order == "as-elected" else ()
        elected, leaving = frozenset(field.seating.elected), frozenset(self._leaving)
        return purpose, elected, leaving, queue, papers.threshold, digest

    def _flags(self, candidates: list[int]) -> Flags:
        flags = np.zeros(len(self._papers.tallies), np.bool_)
        flags[candidates] = True
        return flags
