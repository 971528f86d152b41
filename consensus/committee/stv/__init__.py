"""The single transferable vote: one count, and a statute for each rule."""

import dataclasses

from consensus.committee.contest import Contest, Count
from consensus.committee.stv import bundles
from consensus.committee.stv.run import count_by
from consensus.committee.stv.statute import Statute
from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.profile import RankedProfile


def scottish_stv(contest: Contest[RankedProfile]) -> Count:
    """STV as Scotland elects its councils: a fixed Droop threshold, and transfers cut to five decimals.

    It follows rules 45 to 52 of the Scottish Local Government Elections Order 2007. A paper stops at its
    first equal rank.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> count = cs.scottish_stv(votes, seats=2)
    >>> count.committee, count.threshold, float(count.stages[1].tallies["Elm"])
    (('Ash', 'Elm'), 4, 2.99999)
    """
    return count_by(bundles.SCOTTISH, contest)


def meek_stv(contest: Contest[RankedProfile]) -> Count:
    """Meek's STV: winners go on receiving votes, and the threshold falls as papers run out.

    It is after the Proportional Representation Foundation's reference rule. A paper stops at its first
    equal rank.

    >>> cs.meek_stv(RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2}), seats=2).committee
    ('Ash', 'Elm')
    """
    return count_by(bundles.MEEK, contest)


def droop_stv(contest: Contest[RankedProfile]) -> Count:
    """Textbook STV in exact fractions. A ballot supports all its top continuing candidates in full.

    That treatment of equal ranks is Approval-STV, after Delemazure and Peters.

    >>> votes = RankedProfile.from_orders({(("Ash", "Elm"),): 7, ("Fir",): 2})
    >>> cs.droop_stv(votes, seats=2).committee
    ('Ash', 'Elm')
    """
    return count_by(bundles.DROOP, contest)


def hare_stv(contest: Contest[RankedProfile]) -> Count:
    """Textbook STV with a threshold of n/k. It satisfies PSC at that threshold only.

    >>> cs.hare_stv(RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2}), seats=2).threshold
    Fraction(9, 2)
    """
    return count_by(bundles.HARE, contest)


def irv(contest: Contest[RankedProfile]) -> Count:
    """The instant runoff, for one seat: exclude the lowest until someone has most of the continuing votes.

    It is after RCTab, which counts ranked-choice elections in the United States.

    >>> cs.irv(RankedProfile.from_orders({("Ash",): 4, ("Elm",): 3, ("Fir", "Elm"): 2})).committee
    ('Elm',)
    """
    if contest.seats != 1:
        raise InputError(
            f"irv fills one seat, and there are {contest.seats}",
            f"Give {option('seats', 1)}, or {option('rule', 'us-stv')} for several.",
        )
    return count_by(_with_any_batch(bundles.IRV, contest), contest)


def us_stv(contest: Contest[RankedProfile]) -> Count:
    """STV as RCTab counts it in the United States: all surpluses move at once. With one seat it is `irv`.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> float(cs.us_stv(votes, seats=2).stages[1].tallies["Elm"])
    2.9995
    """
    if contest.seats == 1:
        return count_by(bundles.IRV, contest)
    if contest.settings.share == "hare":
        return count_by(dataclasses.replace(bundles.US, threshold=Statute.Threshold("hare", "up")), contest)
    return count_by(bundles.US, contest)


def ers97_stv(contest: Contest[RankedProfile]) -> Count:
    """STV by the Electoral Reform Society's rules of 1997: a surplus moves with the last parcel received.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 3})
    >>> float(cs.ers97_stv(votes, seats=2).threshold)
    3.34
    """
    return count_by(bundles.ERS97, contest)


def senate_stv(contest: Contest[RankedProfile]) -> Count:
    """STV as Australia elects its Senate: all a winner's papers move at one value, and tallies are whole.

    It is after section 273 of the Commonwealth Electoral Act 1918, without bulk exclusion. Votes above the
    line must already be written out as candidates.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> cs.senate_stv(votes, seats=2).stages[1].value
    Fraction(3, 7)
    """
    return count_by(bundles.SENATE, contest)


def wigm_stv(contest: Contest[RankedProfile]) -> Count:
    """The Proportional Representation Foundation's reference rule for the weighted inclusive Gregory method.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 7, ("Fir",): 2})
    >>> float(cs.wigm_stv(votes, seats=2).threshold)
    3.0001
    """
    return count_by(_with_any_batch(bundles.WIGM, contest), contest)


def _with_any_batch(statute: Statute, contest: Contest[RankedProfile]) -> Statute:
    if not contest.settings.batch:
        return statute
    return dataclasses.replace(statute, exclusion=Statute.Exclusion("below", clause="the optional batch"))
