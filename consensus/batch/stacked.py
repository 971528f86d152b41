"""The rules that have a stacked form, which counts many elections without returning to Python."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from consensus.batch.elections import Elections
from consensus.committee.equal_shares import equal_shares_stacked
from consensus.committee.minimax import minimax_av_stacked
from consensus.committee.phragmen import seq_phragmen_stacked
from consensus.committee.stv.bundles import MEEK, STATUTES
from consensus.committee.stv.one_seat import one_seat_stacked
from consensus.committee.thiele import worths
from consensus.committee.thiele.sequential import seq_thiele_stacked
from consensus.committee.thiele.stacked import optima_stacked
from consensus.core.numbers import Ints
from consensus.profile import stack_totals
from consensus.profile.stack import TIE_MET, TIED, ApprovalStack, Decided, RankedStack, Stack
from consensus.ranking.copeland import copeland_halves
from consensus.ranking.kemeny.subsets import kemeny_stacked
from consensus.ranking.minimax import worst_margins
from consensus.ranking.rrf import whole_sums
from consensus.ranking.schulze import schulze_stacked
from consensus.ranking.tiers import stacked_by_level
from consensus.request import Request, RuleSettings
from consensus.run.catalog import RULES

Kind = TypeVar("Kind", bound=Stack)

_ONE_AT_A_TIME = {
    statute.name: statute
    for statute in (*STATUTES.values(), MEEK)
    if statute.exclusion.batch == "none" and statute.ties.by != "earliest"
}


class _Task(NamedTuple, Generic[Kind]):
    """`places` are the seats or, if the `whole` ranking is wanted, all of them."""

    stack: Kind
    rule: str
    settings: RuleSettings
    places: int
    whole: bool
    ties: bool  # whether to find out if a tie that was met decided the outcome

    def by_points(self, points: Ints | None) -> Decided | None:
        if points is None:
            return None
        return stacked_by_level(points, None if self.whole else self.places)

    def top_of(self, rankings: Decided | None) -> Decided | None:
        """Tied rankings may yet agree on who holds the first places."""
        if rankings is None or self.whole:
            return rankings
        ties = np.where(rankings.ties == TIED, TIE_MET, rankings.ties)
        return Decided(rankings.outcomes[:, : self.places], ties)


def _borda(task: _Task[RankedStack]) -> Decided | None:
    return task.by_points(stack_totals.net_borda_points(task.stack))


def _plurality(task: _Task[RankedStack]) -> Decided | None:
    return task.by_points(stack_totals.top_places(task.stack, 1))


def _schulze(task: _Task[RankedStack]) -> Decided | None:
    return task.top_of(schulze_stacked(stack_totals.pair_counts(task.stack), task.settings.strength))


def _kemeny(task: _Task[RankedStack]) -> Decided | None:
    pairs = stack_totals.pair_counts(task.stack)
    return task.top_of(kemeny_stacked(pairs - pairs.swapaxes(1, 2)))


def _one_seat(task: _Task[RankedStack]) -> Decided | None:
    if task.places > 1 or task.settings != RuleSettings():
        return None
    return one_seat_stacked(task.stack, _ONE_AT_A_TIME[task.rule], ties=task.ties)


def _thiele(task: _Task[ApprovalStack], rule_worths: worths.Worths) -> Decided | None:
    return optima_stacked(task.stack, task.places, rule_worths)


def _seq_thiele(task: _Task[ApprovalStack], rule_worths: worths.Worths) -> Decided | None:
    return seq_thiele_stacked(task.stack, task.places, rule_worths, ties=task.ties)


_FROM_ORDERS: dict[str, Callable[[_Task[RankedStack]], Decided | None]] = {
    "borda": _borda,
    "k-borda": _borda,
    "plurality": _plurality,
    "sntv": _plurality,
    "bloc": lambda task: task.by_points(stack_totals.top_places(task.stack, task.places)),
    "rrf": lambda task: task.by_points(whole_sums(task.stack, task.settings.offset)),
    "copeland": lambda task: task.by_points(copeland_halves(stack_totals.pair_counts(task.stack))),
    "minimax": lambda task: task.by_points(worst_margins(stack_totals.pair_counts(task.stack))),
    "schulze": _schulze,
    "kemeny": _kemeny,
    **dict.fromkeys(_ONE_AT_A_TIME, _one_seat),
}
_FROM_MARKS: dict[str, Callable[[_Task[ApprovalStack]], Decided | None]] = {
    "av": lambda task: task.by_points(task.stack.support),
    "sav": lambda task: task.by_points(stack_totals.shares(task.stack, net=False)),
    "net-sav": lambda task: task.by_points(stack_totals.shares(task.stack, net=True)),
    "pav": lambda task: _thiele(task, worths.harmonic),
    "slav": lambda task: _thiele(task, worths.odd_harmonic),
    "geometric": lambda task: _thiele(task, worths.halving),
    "cc": lambda task: _thiele(task, worths.first_only),
    "lex-cc": lambda task: _thiele(task, worths.lexicographic(int(task.stack.totals.max()), task.places)),
    "thiele": lambda task: _thiele(task, worths.listed(task.settings.weights)),
    "seq-pav": lambda task: _seq_thiele(task, worths.harmonic),
    "seq-slav": lambda task: _seq_thiele(task, worths.odd_harmonic),
    "seq-cc": lambda task: _seq_thiele(task, worths.first_only),
    "seq-phragmen": lambda task: seq_phragmen_stacked(task.stack, task.places, ties=task.ties),
    "equal-shares": lambda task: equal_shares_stacked(task.stack, task.places, ties=task.ties),
    "minimax-av": lambda task: minimax_av_stacked(task.stack, task.places),
}
_FORMS: Mapping[str, Callable[[Any], Decided | None]] = _FROM_ORDERS | _FROM_MARKS


def has_stacked_form(request: Request[RuleSettings]) -> bool:
    """A user's own rule or statute has none, whatever it is called."""
    return request.rule.name in _FORMS and request.rule.source == RULES[request.rule.name].source


def stacked(elections: Elections, request: Request[RuleSettings], ties: bool) -> Decided | None:
    """The outcomes, or None if these elections must be counted one by one."""
    stack = elections.stack() if has_stacked_form(request) else None
    if stack is None:
        return None
    rule, seats = request.rule.name, request.constraints.seats
    return _FORMS[rule](_Task(stack, rule, request.settings, seats or stack.candidates, seats is None, ties))
