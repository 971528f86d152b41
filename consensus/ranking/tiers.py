"""From a rule's tiers to a strict ranking and the rankings tied with it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from consensus._numbers import Ints, Number
from consensus.profile import RankedProfile
from consensus.results import Ranking
from consensus.ties import Outcome, TieBreak, joined, take, tie_break_order


def ranking_by_level(
    rule: str,
    profile: RankedProfile,
    levels: Ints,
    tie_break: TieBreak,
    all_tied: bool,
    top: int | None,
    scores: Mapping[str, Number] | None = None,
) -> Ranking:
    """The candidates by falling level. Those on one level are a tier, which the tie-break orders."""
    favoured = np.array(tie_break_order(profile.roster, tie_break))
    order = favoured[np.argsort(-levels[favoured], kind="stable")].tolist()
    tiers = [tuple(tier) for _, tier in itertools.groupby(order, levels.tolist().__getitem__)]
    return Ranking(
        rule=rule,
        profile=profile,
        options={"tie_break": tie_break, "all_tied": all_tied},
        remarks=profile.unranked_notes,
        ranking=profile.names(order),
        tiers=tuple(map(profile.names, tiers)),
        scores=scores,
        ties=take(joined(tiers, itertools.permutations) if top is None else _every_top(tiers, top), all_tied),
    )


def _every_top(tiers: Sequence[Outcome], top: int) -> Iterator[Outcome]:
    """One order for each set that can hold the first `top` places."""
    order, start = tuple(itertools.chain.from_iterable(tiers)), 0
    for tier in tiers:
        if start + len(tier) >= top:
            for chosen in itertools.combinations(tier, top - start):
                yield tuple(dict.fromkeys(order[:start] + chosen + order))
            return
        start += len(tier)
