"""Ballots that call candidates by name, in whatever spelling each voter used."""

import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster, tidy
from consensus.core.notes import Note, listed
from consensus.core.numbers import Ints
from consensus.formats.privacy import NO_NAME
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.weights import Weights

# What follows a name in a ballot's text: one ranked below it, one level with it, or the next ballot.
BELOW, LEVEL, _END = "\n", "\t", "\r"  # no tidy name has them
_OTHER_BYTES = bytes(set(range(256)) - set(f"{BELOW}{LEVEL}{_END}".encode()))

_NO_LETTERS = re.compile(r"[\W_]+")

KINDS: dict[str, type[Profile]] = {"ranked": RankedProfile, "approval": ApprovalProfile}


class Mentions(NamedTuple):
    """Ballots whose entries are positions in `texts`, so that each distinct text is examined only once."""

    cast: Cast
    texts: list[str]

    @classmethod
    def of(cls, ballots: Iterable[str]) -> "Mentions":
        """Split ballots at BELOW and LEVEL, all at once. Empty names are left out.

        >>> Mentions.of([f"Elm {BELOW} Ash", "", "Ash"]).uses()
        Counter({'Ash': 2, 'Elm': 1})
        """
        text = _END.join([*ballots, ""])
        follows = np.frombuffer(text.encode().translate(None, _OTHER_BYTES), np.uint8)
        names = text.replace(BELOW, _END).replace(LEVEL, _END).split(_END)
        codes: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        cast = Cast(
            np.flatnonzero(np.r_[True, follows == ord(_END)]),
            np.fromiter(map(codes.__getitem__, names), np.uint32, len(follows)),
            np.cumsum(np.r_[False, follows != ord(LEVEL)])[:-1],
        )
        return cls(cast, list(codes)).renamed(str.strip)

    def renamed(self, rename: Callable[[str], str]) -> "Mentions":
        """With other texts. An entry whose text becomes empty is left out."""
        texts = list(map(rename, self.texts))
        named = np.fromiter(map(bool, texts), np.bool_, len(texts))
        return Mentions(self.cast if named.all() else self.cast.keeping(named[self.cast.entries]), texts)

    def repeated(self, ballots: Ints) -> "Mentions":
        """These ballots, by number and as often as each is given."""
        return self._replace(cast=taken(self.cast, ballots))

    def uses(self) -> Counter[str]:
        uses = Counter[str]()
        for text, count in zip(self.texts, np.bincount(self.cast.entries).tolist(), strict=False):
            uses[text] += count
        return +uses


def taken(cast: Cast, ballots: Ints) -> Cast:
    lengths: Ints = np.diff(cast.starts.astype(np.int64))[ballots]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    entries = np.arange(starts[-1]) + np.repeat(cast.starts[ballots] - starts[:-1], lengths)
    return Cast(starts, cast.entries[entries], cast.tiers[entries] if len(cast.tiers) else cast.tiers)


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
    tidied = {spelling: tidy(spelling) for spelling in uses}
    known = {spelling: roster.find(spelling) for spelling in uses} if declared else {}
    for spelling in sorted(sorted(uses), key=uses.__getitem__, reverse=True):
        if known.get(spelling) is None:
            others.setdefault(tidied[spelling].casefold(), tidied[spelling])
    _check_no_address(list(others.values()))
    places = {key: number for number, key in enumerate(sorted(others), len(declared))}
    names = [*declared, *map(others.__getitem__, places)]
    numbers = {
        spelling: places[name.casefold()] if (number := known.get(spelling)) is None else number
        for spelling, name in tidied.items()
    }
    variants = sorted({names[n] for spelling, n in numbers.items() if tidied[spelling] != names[n]})
    text = f"Spellings that differ only in case or spacing count as one: {listed(variants)}."
    notes = [Note("spellings", text)] if variants else []
    return Spellings(names, numbers, (*notes, *look_alikes(names if others else [])))


def look_alikes(names: Iterable[str]) -> list[Note]:
    """A warning for names that differ only in punctuation, accents or width. Some, like C and C++, should."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        groups[_NO_LETTERS.sub("", unicodedata.normalize("NFKD", name).casefold())].append(name)
    return _counted_apart(group for key, group in groups.items() if group[1:] and key and not key.isdigit())


def alike_groups(values: Collection[str]) -> list[Note]:
    """The warnings for an attribute, where a letter may also be short for a word, as F is for Female."""
    words: defaultdict[str, list[str]] = defaultdict(list)
    for word in values:
        if word.isalpha():
            words[word[0].casefold()].append(word)
    initials = (group for group in words.values() if len(group) == 2 and min(map(len, group)) == 1)
    return look_alikes(values) or _counted_apart(initials)


def _counted_apart(groups: Iterable[list[str]]) -> list[Note]:
    alike = [repr(" / ".join(group)) for group in groups]
    return (
        [Note("look-alikes", f"These look alike, but are counted apart: {listed(alike)}.")] if alike else []
    )


def _check_no_address(names: Sequence[str]) -> None:
    """Candidates may all go by their addresses. Among names, one is likely to be a voter's."""
    private = [name for name in names if ("@" in name or ":" in name) and NO_NAME.search(name)]
    if 0 < len(private) < len(names):
        raise InputError(
            "a ballot has an e-mail address or a timestamp for a name, and the count would publish it",
            "Search the ballots for '@' or ':', and correct or clear that entry.",
        )


def from_names(
    kind: str, mentions: Mentions, weights: Weights, declared: Sequence[str] = (), *, are_stakes: bool = False
) -> Profile:
    names, numbers, notes = spelled(mentions.uses(), declared)
    number = np.array([numbers.get(text, 0) for text in mentions.texts], np.uint32)
    cast = mentions.cast._replace(entries=number[mentions.cast.entries])
    return profile_of(kind, names, cast, weights, are_stakes=are_stakes).noting(*notes)


def profile_of(
    kind: str, names: Sequence[str], cast: Cast, weights: Weights, *, are_stakes: bool = False
) -> Profile:
    if not names:
        raise InputError("no ballot names a candidate", "Check that the file is complete.")
    return KINDS[kind].from_cast(names, cast, weights, are_stakes=are_stakes)
