"""Matching what people type to the names that exist."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

from consensus.core.errors import InputError
from consensus.core.notes import listed

Names: TypeAlias = tuple[str, ...]


def tidy(name: object) -> str:
    """A name with single spaces and one spelling of each accent."""
    return " ".join(unicodedata.normalize("NFC", str(name)).split())


def folded(name: object) -> str:
    """What two spellings of one name have in common."""
    return tidy(name).casefold()


def many(values: str | Iterable[str] | None) -> list[str]:
    """An option that takes one text or several, as a list."""
    return [values] if isinstance(values, str) else [] if values is None else list(values)


def comma_list(names: Iterable[str]) -> str:
    """Names as one typed value, which `Roster.split` takes apart again.

    >>> comma_list(["Ash", "Elm, Jr"])
    'Ash,"Elm, Jr"'
    """
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def told_apart(names: Sequence[str], ids: Iterable[object]) -> list[str]:
    """The names, with each one that is repeated written as `Name (id)` and each empty one as its id."""
    tidied = [name and tidy(name) for name in names]
    uses = Counter(tidied)
    return [
        str(id_) if not name else f"{name} ({id_})" if uses[name] > 1 else name
        for name, id_ in zip(tidied, ids, strict=True)
    ]


def suggestion(typed: object, known: Iterable[str], otherwise: str = "The choices are {}.") -> str:
    """A remedy for a name that is not `known`: the nearest one, if any is near."""
    import difflib

    spellings = {folded(name): name for name in known}
    wanted = folded(typed)
    near = [key for key in spellings if wanted and wanted in key]
    if len(near) != 1:
        near = difflib.get_close_matches(wanted, spellings, n=1)
    if near:
        return f"Did you mean '{spellings[near[0]]}'?"
    return otherwise.format(listed(list(spellings.values()), most=12))


class Roster:
    """Finds names in a list, forgiving case and spacing wherever only one name fits."""

    def __init__(self, names: Sequence[str], noun: str = "candidate") -> None:
        self.names, self._noun = names, noun

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _loose(self) -> dict[str, int]:
        keys = [folded(name) for name in self.names]
        uses = Counter(keys)
        return {key: number for number, key in enumerate(keys) if uses[key] == 1}

    def find(self, name: object) -> int | None:
        """The position of a name, if it is there."""
        if isinstance(name, str) and name in self._exact:
            return self._exact[name]
        number = self._exact.get(tidy(name))
        return self._loose.get(folded(name)) if number is None else number

    def number(self, name: object) -> int:
        """The position of a name that must be there."""
        number = self.find(name)
        if number is None:
            raise InputError(f"there is no {self._noun} '{name}'", suggestion(name, self.names))
        return number

    def split(self, text: str) -> list[str]:
        """The names in a typed value: the value itself if it is a name, or else its CSV cells."""
        if self.find(text) is not None:
            return [text]
        return [cell for cell in next(csv.reader([tidy(text)], skipinitialspace=True)) if cell.strip()]

    def numbers(self, names: str | Iterable[object]) -> list[int]:
        """The positions of several different names, given one by one or as a typed value."""
        numbers = [self.number(name) for name in (self.split(names) if isinstance(names, str) else names)]
        if len(set(numbers)) < len(numbers):
            name = self.names[next(number for number, uses in Counter(numbers).items() if uses > 1)]
            raise InputError(f"'{name}' is named twice", f"Name each {self._noun} once.")
        return numbers
