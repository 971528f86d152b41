"""The settings of an apportionment, and a quota that binds each party's own seats."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from consensus.core.errors import InputError
from consensus.core.names import tidy
from consensus.core.numbers import Number
from consensus.profile.weights import parse_setting, parse_share
from consensus.request.quota import Quota
from consensus.request.settings import Settings, setting

_PER_PARTY = re.compile(r" (?:per|in each|of each) (?:party|list)$", re.IGNORECASE)


def _share(noun: str, given: object) -> Fraction:
    text = str(given).strip()
    share = parse_share(text.replace(",", "."), noun)
    if share >= 1 and not (share == 1 and text.endswith("%")):
        raise InputError(
            f"the {noun} cannot be '{text[:40]}'", "Write a share of the votes, such as 5% or 0.05."
        )
    return share


def _first_divisor(given: object) -> Number:
    divisor = parse_setting(given, "first divisor")
    if not 0 < divisor < 1:
        remedy = "The divisors are 0.5, 1.5, 2.5 and so on. For a law that says 1.4, 3, 5, halve it: 0.7."
        raise InputError(f"the first divisor cannot be {str(given)[:40]}", remedy)
    return divisor


@dataclass(frozen=True)
class ApportionmentSettings(Settings):
    """The settings of the rules that give seats to parties."""

    first_divisor: Number = setting(
        Fraction(1, 2), _first_divisor, "What replaces Sainte-Laguë's first, 0.5."
    )
    hurdle: Fraction | None = setting(None, partial(_share, "hurdle"), "The share of all votes to take part.")
    district_hurdle: Fraction | None = setting(
        None, partial(_share, "district hurdle"), "The share of any one district's votes to take part."
    )
    one_vote: bool = setting(False, bool, "Whether each voter has one vote, and not one for each seat.")


@dataclass(frozen=True)
class PartyQuota(Quota):
    """A quota on each party's own seats."""

    def __str__(self) -> str:
        return self.text or f"{super().__str__()} per party"


def list_quotas(quotas: str | Quota | Iterable[str | Quota]) -> tuple[Quota, ...]:
    """Quotas as they are typed, where "per party" may end one."""
    given = [quotas] if isinstance(quotas, str | Quota) else quotas
    return tuple(_list_quota(tidy(quota)) if isinstance(quota, str) else quota for quota in given)


def _list_quota(text: str) -> Quota:
    if not _PER_PARTY.search(text):
        return Quota.parse(text)
    return dataclasses.replace(PartyQuota.parse(_PER_PARTY.sub("", text)), text=text)
