"""The four rules of MANI-Rank (Cachel, Rundensteiner and Harrison, ICDE 2022), under their own names."""

from collections.abc import Iterable
from typing import Protocol, Unpack

from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.ties import TieBreak
from consensus.request.parity import ParitySpec
from consensus.request.settings import SettingKeywords
from consensus.results import Ranking
from consensus.run.asking import Given
from consensus.run.rankings import rank

_DOCSTRING = """{summary} It is `rank(profile, "{rule}", parity=...)`.

Args:
    profile: The election, whose candidates have attributes.
    parity: The most that any group may be favoured: a limit such as 0.1, a dict of limits by attribute,
        or "min" for the least that can be met.
    protect: The attributes that count; by default, all.
    tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
    all_tied: Also list the tied rankings.
    time_limit: The seconds after which a search gives its best so far; None for no limit.
    gap: Stop once the ranking is proven within this share of the best.
    **settings: The rule's own, which `help(consensus.{rule})` lists.

>>> votes = RankedProfile.from_orders(["A B C D".split()]).with_attributes({{"team": list("XXYY")}})
>>> cs.fair_{rule}(votes, parity=0.5).ranking
('A', 'C', 'B', 'D')
"""
_REPAIRED = "{}'s ranking, repaired to meet a parity limit. The order inside each cell is kept."


class FairRule(Protocol):
    def __call__(
        self,
        profile: Given,
        *,
        parity: ParitySpec,
        protect: str | Iterable[str] | None = ...,
        tie_break: TieBreak = ...,
        all_tied: bool = ...,
        time_limit: float | None = ...,
        gap: float = ...,
        **settings: Unpack[SettingKeywords],
    ) -> Ranking: ...


def _fair(rule: str, summary: str) -> FairRule:
    def fair(
        profile: Given,
        *,
        parity: ParitySpec,
        protect: str | Iterable[str] | None = None,
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        gap: float = 0.0,
        **settings: Unpack[SettingKeywords],
    ) -> Ranking:
        return rank(
            profile,
            rule,
            parity=parity,
            protect=protect,
            tie_break=tie_break,
            all_tied=all_tied,
            time_limit=time_limit,
            gap=gap,
            **settings,
        )

    fair.__name__ = fair.__qualname__ = f"fair_{rule}"
    fair.__doc__ = _DOCSTRING.format(rule=rule, summary=summary)
    return fair


fair_kemeny = _fair("kemeny", "The ranking of least disagreement among those within a parity limit.")
fair_borda = _fair("borda", _REPAIRED.format("Borda"))
fair_copeland = _fair("copeland", _REPAIRED.format("Copeland"))
fair_schulze = _fair("schulze", _REPAIRED.format("Schulze"))
