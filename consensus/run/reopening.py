"""An election in which re-open nominations stands: count with a copy for each seat, and keep only people."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names, folded
from consensus.core.notes import Note, quoted
from consensus.core.options import option
from consensus.core.ties import Outcome, Tied, distinct, take
from consensus.groups.system import with_sitting
from consensus.profile import Election
from consensus.profile.reopen import reopening, with_copies
from consensus.request import Entry, Quota, Request, RuleSettings
from consensus.request.quota import Requirement
from consensus.results import Committee, Evidence, Ranking
from consensus.results.evidence import Scores
from consensus.results.lots import Lot
from consensus.run.reviews import by_function

# Counts an election, given the numbers of the copies in it.
Counter: TypeAlias = Callable[[Election, Request[RuleSettings], Sequence[int]], Committee]

_MOST_SEATS = 100  # beyond the number of candidates


def reopener(election: Election, asked: str | None) -> str | None:
    """The candidate who stands for a vacant seat: as asked, or else known by name."""
    if asked is not None:
        return None if folded(asked) == "none" else election.candidates[election.roster.number(asked)]
    names = _by_name(election.candidates)
    if len(names) > 1:
        remedy = f"Name the one that leaves a seat vacant, with {option('reopen')}."
        raise InputError(f"{quoted(names)} could each mean re-open nominations", remedy)
    return names[0] if names else None


@functools.lru_cache(1)  # a simulation's elections all have the same candidates
def _by_name(candidates: Names) -> Names:
    return tuple(candidates[number] for number in reopening(candidates))


def with_vacancies(
    election: Election, request: Request[RuleSettings], name: str, count: Counter
) -> Committee:
    asked = request.constraints
    election = with_sitting(election, asked.sitting)[0]
    size, original = len(election.candidates), election.roster.number(name)
    seats = election.seats if asked.seats is None else asked.seats
    if not (isinstance(seats, int) and size < seats <= size + _MOST_SEATS):  # vacancies can fill those
        seats = election.seats_to_fill(seats)
    copies = [original, *range(size, size + seats - 1)]
    widened = dataclasses.replace(
        request,
        rule=_ranking_copies(request.rule, election, copies)
        if request.rule.gives == "ranking"
        else request.rule,
        constraints=dataclasses.replace(
            asked, quotas=tuple(_widened(quota, copies) for quota in asked.quotas)
        ),
    )
    crowded = with_copies(election, original, seats - 1)
    result = count(crowded, widened, copies)
    ties = _of_people(result.ties, copies, request.ties.all_tied)
    if ties.verdict is None and result.tied:  # the tie that was found is between copies, and means nothing
        listing = dataclasses.replace(
            widened, ties=dataclasses.replace(request.ties, all_tied=True), axioms=()
        )
        ties = _of_people(count(crowded, listing, copies).ties, copies, request.ties.all_tied)
    vacancies = set(crowded.names(copies))

    def people(names: Iterable[str]) -> Names:
        return tuple(name for name in names if name not in vacancies)

    report = result.quotas and dataclasses.replace(
        result.quotas,
        without_quotas=people(result.quotas.without_quotas or ()),
        passed_over={
            c: why for c, why in result.quotas.passed_over.items() if c == name or c not in vacancies
        },
        guarded={c: why for c, why in result.quotas.guarded.items() if c not in vacancies},
    )
    text = f"A seat that '{name}' wins stays vacant ({option('reopen', 'none')} counts it as a person)."
    return dataclasses.replace(
        result,
        profile=election,
        request=dataclasses.replace(
            request, constraints=dataclasses.replace(result.request.constraints, quotas=asked.quotas)
        ),
        remarks=(Note("reopen", text), *result.remarks),
        committee=people(result.committee),
        vacant=seats - len(people(result.committee)),
        order_elected=result.order_elected and people(result.order_elected),
        ties=ties,
        lots_drawn=result.lots_drawn if result.stages else functools.partial(_lots, result, name, vacancies),
        quotas=report,
        evidence=_of_the_original(result.evidence, election.candidates),
    )


def _of_the_original(evidence: Evidence | None, names: Names) -> Evidence | None:
    """Points are shown once for re-open nominations. Other evidence says what each copy won."""
    if isinstance(evidence, Scores):
        return Scores({name: evidence.scores[name] for name in names})
    return evidence


def _of_people(ties: Tied, copies: Sequence[int], all_tied: bool) -> Tied:
    outcomes = (tuple(c for c in outcome if c not in copies) for outcome in ties.outcomes)
    return take(distinct(outcomes), all_tied, ties.complete)


def _lots(result: Committee, name: str, copies: set[str]) -> list[Lot]:
    """The lots, with all the copies under one name."""
    lots = []
    for lot in result.lots:
        among = tuple(dict.fromkeys(name if each in copies else each for each in lot.among))
        if len(among) > 1:
            lots.append(lot._replace(among=among, chosen=name if lot.chosen in copies else lot.chosen))
    return list(dict.fromkeys(lots))


def _widened(quota: Quota | Requirement, copies: Sequence[int]) -> Quota | Requirement:
    """Each copy counts as the original does."""
    if isinstance(quota, Quota):
        return quota
    original, more = copies[0], len(copies) - 1
    rows = [row._replace(weights=np.r_[row.weights, row.weights[[original] * more]]) for row in quota.given]
    return Requirement(quota.name, rows)


def _ranking_copies(rule: Entry, election: Election, copies: Sequence[int]) -> Entry:
    """Copies on the ballots would change some rules' rankings, so they are put into the ranking itself."""
    return dataclasses.replace(rule, source=functools.partial(_rank, rule, election, copies))


def _rank(
    rule: Entry, election: Election, copies: Sequence[int], crowded: Election, request: Request[RuleSettings]
) -> Ranking:
    size, original = len(election.candidates), copies[0]
    names = crowded.names(copies)
    favoured = [name for name in request.ties.tie_break if name not in names[1:]]

    def ranked(top: int | None) -> Ranking:
        ties = dataclasses.replace(request.ties, tie_break=favoured, top=top and min(top, size))
        return by_function(election, dataclasses.replace(request, rule=rule, ties=ties))

    def lengthened(order: Outcome) -> Outcome:
        after = order.index(original) + 1
        return (*order[:after], *copies[1:], *order[after:])

    ranking = ranked(request.ties.top)
    orders = [ranking.ties]
    place = ranking.ties.outcomes[0].index(original)
    if request.ties.top and place < request.ties.top:  # a tie matters now if it changes who is above
        orders = [ranked(top).ties for top in (place, place + 1) if top]
    outcomes = [ranking.ties.outcomes[0], *(order for ties in orders for order in ties.outcomes)]
    return dataclasses.replace(
        ranking,
        tiers=tuple(tier + names[1:] if names[0] in tier else tier for tier in ranking.tiers),
        ties=Tied(list(distinct(map(lengthened, outcomes))), all(ties.complete for ties in orders)),
    )
