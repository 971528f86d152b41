"""The single transferable vote: one counting engine, and a statute for each rule."""

from functools import partial

from consensus.committee.contest import Contest, Count
from consensus.committee.stv.count import count_by
from consensus.committee.stv.meek import MeekPapers
from consensus.committee.stv.scottish import ScottishPapers
from consensus.committee.stv.textbook import TextbookPapers, TooCloseError
from consensus.profile import RankedProfile


def scottish_stv(contest: Contest[RankedProfile]) -> Count:
    """STV as Scotland elects its councils: a fixed Droop threshold, and transfers cut to five decimals.

    A paper stops at its first equal rank.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> count = cs.scottish_stv(votes, seats=2)
    >>> count.committee, count.threshold, float(count.stages[1].tallies["Elm"])
    (('Ash', 'Elm'), 4, 2.99999)
    """
    return count_by(ScottishPapers, contest)


def meek_stv(contest: Contest[RankedProfile]) -> Count:
    """Meek's STV, to nine decimals: winners go on receiving votes, and the threshold falls as papers run out.

    A paper stops at its first equal rank.

    >>> cs.meek_stv(RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2}), seats=2).committee
    ('Ash', 'Elm')
    """
    return count_by(MeekPapers, contest)


def droop_stv(contest: Contest[RankedProfile]) -> Count:
    """Textbook STV in exact fractions. A ballot supports all its top continuing candidates in full.

    >>> votes = RankedProfile.from_orders({(("Ash", "Elm"),): 7, ("Fir",): 2})
    >>> cs.droop_stv(votes, seats=2).committee
    ('Ash', 'Elm')
    """
    return _by_the_book(contest, hare=False)


def hare_stv(contest: Contest[RankedProfile]) -> Count:
    """Textbook STV with a threshold of n/k. It satisfies PSC at that threshold only."""
    return _by_the_book(contest, hare=True)


def _by_the_book(contest: Contest[RankedProfile], *, hare: bool) -> Count:
    try:
        return count_by(partial(TextbookPapers, hare=hare, may_cut=True), contest)
    except TooCloseError:
        return count_by(partial(TextbookPapers, hare=hare, may_cut=False), contest)
