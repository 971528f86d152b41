"""From a rule's tiers to a strict ranking and the rankings tied with it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from consensus.core.jit import kernel
from consensus.core.names import Names
from consensus.core.numbers import Ints, Number
from consensus.core.ties import MOST_LISTED, Outcome, Tied, joined, take, tie_break_order
from consensus.profile import Preferences
from consensus.profile.stack import TIED, Decided
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def ranking_by_level(
    profile: Preferences,
    request: Request[RuleSettings],
    levels: Ints,
    scores: Mapping[str, Number] | None = None,
) -> Ranking:
    """The candidates by falling level. Those on one level are a tier, which the tie-break orders."""
    policy = request.ties
    level_of = levels.tolist()
    order = sorted(tie_break_order(profile.roster, policy.tie_break), key=level_of.__getitem__, reverse=True)
    ranking = profile.names(order)
    named_tiers: tuple[Names, ...]
    if len(set(level_of)) == len(order):
        named_tiers = tuple(zip(ranking, strict=True))
        ties = Tied([tuple(order)], complete=True)
    else:
        tiers = tiers_by_level(levels, order)
        named_tiers = tuple(map(profile.names, tiers))
        ties = take(
            _first_orders(tiers) if policy.top is None else _every_top(tiers, policy.top), policy.all_tied
        )
    return Ranking(
        profile=profile,
        request=request,
        remarks=profile.unranked_notes,
        ranking=ranking,
        tiers=named_tiers,
        by_level=True,
        scores=scores,
        ties=ties,
    )


def stacked_by_level(levels: Ints, top: int | None) -> Decided:
    """The same for a row of levels in each election of a stack: the order, or only its `top` places."""
    size = levels.shape[1]
    decided = Decided.blank(len(levels), top or size)
    _order_each(levels, top is None, decided)
    return decided


def tiers_by_level(levels: Ints, favoured: Sequence[int]) -> list[Outcome]:
    """The candidates of each level, from the highest down, each in the order `favoured`."""
    level_of = levels.tolist().__getitem__
    order = sorted(favoured, key=level_of, reverse=True)
    return [tuple(tier) for _, tier in itertools.groupby(order, level_of)]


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


@kernel(steps=lambda levels, *_: levels.size * levels.shape[1])
def _order_each(levels: Ints, whole: bool, decided: Decided) -> None:
    """Fill each election's places. A tie counts if it is in a `whole` order, or else across the last place.

    Counting who is ahead of each candidate has no branches, which among so few is quicker than a sort.
    """
    for election in range(len(levels)):
        own, order = levels[election], decided.outcomes[election]
        for candidate in range(len(own)):
            ahead = behind = 0
            for rival in range(len(own)):
                ahead += (own[rival] > own[candidate]) | (own[rival] == own[candidate]) & (rival < candidate)
                behind += own[rival] < own[candidate]
            if ahead < len(order):
                order[ahead] = candidate
                last_equal = len(own) - 1 - behind
                if last_equal > (ahead if whole else len(order) - 1):
                    decided.ties[election] = TIED
