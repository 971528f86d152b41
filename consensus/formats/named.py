"""Ballots that call candidates by name, in whatever spelling each voter used."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from consensus.errors import InputError
from consensus.formats.privacy import NO_NAME
from consensus.names import Roster, folded, tidy
from consensus.notes import Note, listed
from consensus.profile import ApprovalProfile, Profile, RankedProfile, building
from consensus.profile.ballots import Cast
from consensus.profile.weights import Weights

Tiers: TypeAlias = list[list[str]]

KINDS: dict[str, type[Profile]] = {"ranked": RankedProfile, "approval": ApprovalProfile}


class Spellings(NamedTuple):
    names: list[str]
    numbers: dict[str, int]  # of each spelling, among the names
    notes: tuple[Note, ...]


def spelled(uses: Mapping[str, int], declared: Sequence[str] = ()) -> Spellings:
    """The declared candidates and then the others, each in the spelling that is used most.

    The others are sorted, so that no voter sets the tie-break order.

    >>> spelled({"elm": 1, "Elm": 2, "Ash": 1})[:2]
    (['Ash', 'Elm'], {'elm': 1, 'Elm': 1, 'Ash': 0})
    """
    roster, others = Roster(declared), dict[str, str]()
    for spelling in sorted(uses, key=lambda spelling: (-uses[spelling], spelling)):
        if roster.find(spelling) is None:
            others.setdefault(folded(spelling), tidy(spelling))
    _check_no_address(list(others.values()))
    names = [*declared, *(others[key] for key in sorted(others))]
    roster = Roster(names)
    numbers = {spelling: roster.number(spelling) for spelling in uses}
    variants = sorted({names[n] for spelling, n in numbers.items() if tidy(spelling) != names[n]})
    text = f"Spellings that differ only in case or spacing count as one candidate: {listed(variants)}."
    notes = [Note("spellings", text)] if variants else []
    return Spellings(names, numbers, (*notes, *look_alikes(names if others else [])))


def look_alikes(names: Iterable[str]) -> list[Note]:
    """A warning for names that differ only in punctuation, accents or width. Some, like C and C++, should."""
    groups: dict[str, list[str]] = {}
    for name in names:
        letters = filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())
        groups.setdefault("".join(letters), []).append(name)
    alike = [
        " / ".join(group) for key, group in groups.items() if len(group) > 1 and not key.isdigit() and key
    ]
    return (
        [
            Note(
                "look-alikes",
                f"These look alike, but are counted apart: {listed([repr(group) for group in alike])}.",
            )
        ]
        if alike
        else []
    )


def _check_no_address(names: Sequence[str]) -> None:
    """Candidates may all go by their addresses. Among names, one is likely to be a voter's."""
    if 0 < sum(bool(NO_NAME.search(name)) for name in names) < len(names):
        raise InputError(
            "a ballot has an e-mail address or a timestamp for a name, and the count would publish it",
            "Search the ballots for '@' or ':', and correct or clear that entry.",
        )


def from_names(
    kind: str, ballots: Sequence[Tiers], weights: Weights, declared: Sequence[str] = ()
) -> Profile:
    tiers = list(itertools.chain.from_iterable(ballots))
    tier_starts, items = building.flattened(tiers)
    names, numbers, notes = spelled(Counter(items), declared)
    cast = Cast(
        tier_starts[building.flattened(ballots)[0]],
        np.fromiter(map(numbers.__getitem__, items), np.uint32, len(items)),
        np.repeat(np.arange(len(tiers)), np.diff(tier_starts)),
    )
    return profile_of(kind, names, cast, weights).noting(*notes)


def profile_of(kind: str, names: Sequence[str], cast: Cast, weights: Weights) -> Profile:
    if not names:
        raise InputError("no ballot names a candidate", "Check that the file is complete.")
    return KINDS[kind].from_cast(names, cast, weights)
