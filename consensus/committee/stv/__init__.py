"""The single transferable vote: one counting engine, and a statute for each rule."""

from collections.abc import Iterable
from functools import partial

from consensus.budget import DEFAULT_TIME_LIMIT
from consensus.committee.contest import Options, decide
from consensus.committee.stv.count import count_by
from consensus.committee.stv.scottish import ScottishPapers
from consensus.committee.stv.textbook import TextbookPapers
from consensus.profile import Profile, RankedProfile
from consensus.quotas import QuotaSpec
from consensus.results import Committee
from consensus.ties import TieBreak


def scottish_stv(
    profile: Profile,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Committee:
    """STV as Scotland elects its councils: a fixed Droop threshold, and transfers cut to five decimals.

    A paper stops at its first equal rank.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> count = scottish_stv(votes, seats=2)
    >>> count.committee, count.threshold, float(count.stages[1].tallies["Elm"])
    (('Ash', 'Elm'), 4, 2.99999)
    """
    profile = RankedProfile.required(profile, "scottish-stv")
    return decide(
        "scottish-stv",
        profile,
        Options(seats, quotas, sitting, tie_break, all_tied, time_limit),
        partial(count_by, ScottishPapers),
        steady=False,
    )


def droop_stv(
    profile: Profile,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Committee:
    """Textbook STV in exact fractions. A ballot supports all its top continuing candidates in full.

    >>> votes = RankedProfile.from_orders({(("Ash", "Elm"),): 7, ("Fir",): 2})
    >>> droop_stv(votes, seats=2).committee
    ('Ash', 'Elm')
    """
    profile = RankedProfile.required(profile, "droop-stv")
    return decide(
        "droop-stv",
        profile,
        Options(seats, quotas, sitting, tie_break, all_tied, time_limit),
        partial(count_by, TextbookPapers),
        steady=False,
    )
