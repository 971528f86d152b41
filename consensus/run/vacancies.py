"""A casual vacancy: count again without a member who has left, and unseat no one else."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.profile import Election, Profile
from consensus.request import Request, RuleSettings
from consensus.request.quota import Requirement, Row
from consensus.results import Committee
from consensus.results.committee import CasualVacancy
from consensus.run.reopening import reopener

_STAYING = "the other members keep their seats"
_NO_ONE_LEFT = ("no candidate is left to take the seat", "It needs a new election.")


def refilled(
    original: Committee,
    request: Request[RuleSettings],
    vacate: Names,
    withdraw: Names,
    count: Callable[[Election, Request[RuleSettings]], Committee],
) -> Committee:
    """The vacancies are filled in the order given, so a later one cannot unseat an earlier replacement."""
    result = original
    election = Profile.required(original.profile, option("vacate"))
    if seated := [name for name in withdraw if name in original.committee and name not in vacate]:
        remedy = f"If they have left, name them with {option('vacate')}."
        raise InputError(f"{listed(seated)} won a seat, and so cannot withdraw", remedy)
    for turn, leaver in enumerate(vacate, 1):
        if leaver not in result.committee:
            members = listed(result.committee, most=20) or "none"
            raise InputError(f"{leaver} has no seat to vacate", f"The members are {members}.")
        staying = [name for name in result.committee if name != leaver]
        gone = dict.fromkeys([*vacate[:turn], *(name for name in withdraw if name not in vacate)])
        if len(gone) == len(election.candidates):
            raise InputError(*_NO_ONE_LEFT)
        remaining = election.without(gone)
        result = count(remaining, _keeping(request, remaining, staying, original))
    replacements = tuple(name for name in result.committee if name not in original.committee)
    asked = {"quotas": [str(quota) for quota in request.constraints.quotas], "vacate": list(vacate)}
    return dataclasses.replace(
        result,
        recorded={**asked, "withdraw": list(withdraw)} if withdraw else asked,
        vacancy=CasualVacancy(original, vacate, replacements),
    )


def _keeping(
    request: Request[RuleSettings], election: Profile, staying: Sequence[str], original: Committee
) -> Request[RuleSettings]:
    """As under any quota, a plain count that keeps them all stands, and otherwise they are guarded."""
    reopen = reopener(election, request.constraints.reopen)
    people = len(election.candidates) if reopen is None else len(election.candidates) - 1
    if people <= len(staying):
        raise InputError(*_NO_ONE_LEFT)
    rows = [_at_least(len(staying), staying, election)]
    if reopen is not None:  # the seats that the voters left vacant are not this recount's to fill
        rows.append(_at_least(original.vacant, [reopen], election))
    quotas = (*request.constraints.quotas, Requirement(_STAYING, rows))
    constraints = dataclasses.replace(request.constraints, seats=original.seats, quotas=quotas)
    return dataclasses.replace(request, constraints=constraints)


def _at_least(seats: int, names: Sequence[str], election: Profile) -> Row:
    members = np.zeros(len(election.candidates), np.int64)
    members[election.roster.numbers(names)] = 1
    return Row(None, members, seats, None)
