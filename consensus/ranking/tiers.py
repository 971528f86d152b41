"""From a rule's tiers to a strict ranking and the rankings tied with it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from consensus.core.names import Names
from consensus.core.numbers import Ints, Number
from consensus.core.ties import MOST_LISTED, Outcome, TieBreak, Tied, joined, take, tie_break_order
from consensus.profile import Preferences
from consensus.results import Ranking


def ranking_by_level(
    rule: str,
    profile: Preferences,
    levels: Ints,
    tie_break: TieBreak,
    all_tied: bool,
    top: int | None,
    scores: Mapping[str, Number] | None = None,
    options: Mapping[str, object] | None = None,
) -> Ranking:
    """The candidates by falling level. Those on one level are a tier, which the tie-break orders.

    `options` are the rule's own, for the record.
    """
    level_of = levels.tolist()
    order = sorted(tie_break_order(profile.roster, tie_break), key=level_of.__getitem__, reverse=True)
    ranking = profile.names(order)
    named_tiers: tuple[Names, ...]
    if len(set(level_of)) == len(order):
        named_tiers, ties = tuple(zip(ranking, strict=True)), Tied([tuple(order)], complete=True)
    else:
        tiers = [tuple(tier) for _, tier in itertools.groupby(order, level_of.__getitem__)]
        orders = _first_orders(tiers) if top is None else _every_top(tiers, top)
        named_tiers, ties = tuple(map(profile.names, tiers)), take(orders, all_tied)
    return Ranking(
        rule=rule,
        profile=profile,
        options={"tie_break": tie_break, "all_tied": all_tied, **(options or {})},
        remarks=profile.unranked_notes,
        ranking=ranking,
        tiers=named_tiers,
        scores=scores,
        ties=ties,
    )


def _first_orders(tiers: Sequence[Outcome]) -> Iterator[Outcome]:
    """Every order, or more than are ever listed: for those, the last few ties are enough."""
    tied = [index for index, tier in enumerate(tiers) if len(tier) > 1][-MOST_LISTED.bit_length() :]
    head = tuple(itertools.chain.from_iterable(tiers[: tied[0]]))
    return (head + tail for tail in joined(tiers[tied[0] :], itertools.permutations))


def _every_top(tiers: Sequence[Outcome], top: int) -> Iterator[Outcome]:
    """One order for each set that can hold the first `top` places."""
    order, start = tuple(itertools.chain.from_iterable(tiers)), 0
    for tier in tiers:
        if start + len(tier) >= top:
            for chosen in itertools.combinations(tier, top - start):
                yield tuple(dict.fromkeys(order[:start] + chosen + order))
            return
        start += len(tier)
