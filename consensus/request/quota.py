"""A quota as an object and as text, and the rows that it puts on a committee."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, NamedTuple, Self, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded, tidy
from consensus.core.numbers import Ints, Number
from consensus.core.options import option
from consensus.core.partition import crossed, numbered
from consensus.profile import Input

_BOUND = r"(>=|<=|==|≥|≤)\s*([0-9][0-9.]{0,40}(?:\s*%)?)"
_QUOTA = re.compile(
    rf"(?P<group>.+?)\s*(?P<bounds>{_BOUND}(?:\s+and\s+{_BOUND})?)"
    r"(?:\s+(?:in|of)\s+(?:the\s+)?top\s*(?P<top>[0-9]{1,9}))?",
    re.IGNORECASE,
)
_WORD = r"""(?:"(?:[^"]|"")*"|[^&="]+?)"""
_TERM = re.compile(rf"\s*({_WORD})\s*(?:=\s*({_WORD})\s*)?(?:&(?=.)|$)")
_SIDES = {">=": ["least"], "≥": ["least"], "<=": ["most"], "≤": ["most"], "==": ["least", "most"]}


class Row(NamedTuple):
    """The elected's `weights` must sum to from `least` to `most`, which allow for `sitting` members."""

    group: str | None  # None if it is no group that users know
    weights: Ints
    least: int
    most: int | None = None
    sitting: int = 0


@dataclass(frozen=True)
class Quota:
    """Bounds on a group's seats, as counts or as shares such as "40%", which round inward.

    Args:
        group: The values that its members have. An attribute alone, or with the value None, makes one
            group of each of its values.
        at_least: The fewest seats.
        at_most: The most seats.
        top: On a shortlist, how many first places it binds; by default, all.
        text: How the user wrote it, for messages.

    >>> Quota.parse('gender=F & dept="R&D" >= 40%') == Quota({"gender": "F", "dept": "R&D"}, at_least="40%")
    True
    >>> print(Quota("employer", at_most=2))
    employer <= 2
    """

    group: str | Mapping[str, object]
    at_least: int | str | None = None
    at_most: int | str | None = None
    top: int | None = None
    text: str = field(default="", compare=False, repr=False)

    _AMOUNT: ClassVar = re.compile(r"[0-9]{1,9}(?:(?:\.[0-9]{1,9})?\s*%)?")
    _NOUN: ClassVar = "quota"
    _AMOUNTS: ClassVar = "a share of the seats, or a count"
    _EXAMPLES: ClassVar = "'gender=F >= 2', 'gender=F & region=North >= 40%' or 'employer <= 2'"

    def __post_init__(self) -> None:
        amounts = [str(amount) for amount in (self.at_least, self.at_most) if amount is not None]
        if not amounts or not self.group or not all(map(self._AMOUNT.fullmatch, amounts)):
            if self.text:
                raise self._unreadable(self.text)
            remedy = "Give a group, and at_least or at_most as 2 or '40%'."
            raise InputError(f"{self!r} is not a {self._NOUN}", remedy)
        if any(seats_of(amount, 1) > 1 for amount in amounts if "%" in amount):
            raise InputError(f"'{self}' has a share over 100%", f"Give {self._AMOUNTS}.")

    @classmethod
    def _unreadable(cls, text: str) -> InputError:
        return InputError(f"'{text}' is not a {cls._NOUN}", f"Write it like {cls._EXAMPLES}.")

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _QUOTA.fullmatch(text := tidy(text))
        terms = list(_TERM.finditer(match["group"])) if match else []
        if not match or "".join(term[0] for term in terms) != match["group"]:
            raise cls._unreadable(text)
        group = {_unquoted(term[1]): term[2] and _unquoted(term[2]) for term in terms}
        if len(set(map(folded, group))) < len(terms):
            raise InputError(
                f"'{text}' names an attribute twice", f"No one has two values of it: write two {cls._NOUN}s."
            )
        bounds: dict[str, int | str] = {}
        for sign, amount in re.findall(_BOUND, match["bounds"]):
            for side in _SIDES[sign]:
                if side in bounds:
                    raise InputError(
                        f"'{text}' bounds one side twice", "Write it like 'age=old >= 1 and <= 3'."
                    )
                bounds[side] = int(amount) if amount.isdigit() else amount
        top = None if match["top"] is None else int(match["top"])
        return cls(group, bounds.get("least"), bounds.get("most"), top, text)

    def __str__(self) -> str:
        """Text that `parse` reads back."""
        if self.text:
            return self.text
        terms = (
            _quoted(name) if value is None else f"{_quoted(name)}={_quoted(value)}"
            for name, value in self.terms.items()
        )
        signs = (
            {"==": self.at_most}
            if self.at_least == self.at_most
            else {">=": self.at_least, "<=": self.at_most}
        )
        bounds = (f"{sign} {amount}" for sign, amount in signs.items() if amount is not None)
        prefix = "" if self.top is None else f" in top {self.top}"
        return f"{' & '.join(terms)} {' and '.join(bounds)}{prefix}"

    @property
    def terms(self) -> Mapping[str, object]:
        return {self.group: None} if isinstance(self.group, str) else self.group

    def attributes(self, profile: Input) -> list[str]:
        if not profile.attributes:
            raise InputError(
                f"'{self}' needs the candidates' attributes",
                f"Give a table of them with {option('candidates')}.",
            )
        roster = Roster(list(profile.attributes), "attribute")
        return [roster.names[roster.number(name)] for name in self.terms]

    def groups(self, profile: Input, sitting: Sequence[str] = ()) -> tuple[list[str], Ints]:
        """The names of its groups, and the group of each candidate and then of each sitting member.

        Whoever is in none, as is anyone who lacks a value, has the number after the last.
        """
        attributes = self.attributes(profile)
        columns, named = [], []
        for attribute, wanted in zip(attributes, self.terms.values(), strict=True):
            others = {name: values.get(attribute, "") for name, values in profile.nominees.bystanders.items()}
            column, seated = profile.attributes[attribute], [others[name] for name in sitting]
            texts, labels = numbered([*column, *seated] if seated else column)
            spellings = {folded(value): value for value in reversed([*texts, *others.values()])}
            values = Roster(sorted(filter(None, spellings.values())), attribute)
            named.append(None if wanted is None else values.names[values.number(wanted)])
            columns.append(([spellings[folded(text)] for text in texts], labels))
        members, cells = crossed(labels for _, labels in columns)
        people = [tuple(texts[labels[member]] for texts, labels in columns) for member in members.tolist()]
        groups = {tuple(value or own for value, own in zip(named, person, strict=True)) for person in people}
        numbers = {group: number for number, group in enumerate(sorted(filter(all, groups)))}
        names = [" & ".join(map("{}={}".format, attributes, group)) for group in numbers]
        return names, np.array([numbers.get(person, len(numbers)) for person in people])[cells]

    def rows(self, profile: Input, seats: int, sitting: Sequence[str]) -> list[Row]:
        """One for each group."""
        if self.top is not None:
            raise InputError(f"'{self}' is for a shortlist", "A committee has no order: leave out the top.")
        (names, labels), size = self.groups(profile, sitting), len(profile.candidates)
        whole, rows = seats + len(sitting), []
        for number, name in enumerate(names):
            members = (labels == number).astype(np.int64)
            seated = int(members[size:].sum())
            least = math.ceil(seats_of(self.at_least or 0, whole)) - seated
            most = None if self.at_most is None else math.floor(seats_of(self.at_most, whole)) - seated
            rows.append(Row(name, members[:size], least, most, seated))
        return rows


class Cap(Quota):
    """Bounds on the money that a group of projects gets, as amounts or as shares of the budget.

    It is written like a `Quota`. An amount may have decimals, and a share is not rounded.

    >>> Cap.parse("district=North <= 1250.50") == Cap({"district": "North"}, at_most="1250.50")
    True
    """

    # In 10.000, the point is as likely to mark thousands.
    _AMOUNT: ClassVar = re.compile(r"(?![1-9][0-9]{0,2}\.[0-9]{2}0$)[0-9]{1,18}(?:\.[0-9]{1,18})?(?:\s*%)?")
    _NOUN: ClassVar = "cap"
    _AMOUNTS: ClassVar = "a share of the budget, or an amount"
    _EXAMPLES: ClassVar = "'district=North <= 30%' or 'theme <= 25000', with no thousands separator"


@dataclass(frozen=True)
class Requirement:
    """Rows that stand for something other than a group, such as an axiom."""

    name: str
    given: Sequence[Row]

    def __str__(self) -> str:
        return self.name

    def rows(self, *_: object) -> list[Row]:
        return list(self.given)


# The items are texts or quotas. A list that mixes them is a list of `object` to mypy.
QuotaSpec: TypeAlias = str | Quota | Iterable[object]


def parsed(quotas: QuotaSpec) -> list[Quota | Requirement]:
    given = [quotas] if isinstance(quotas, str | Quota) else quotas
    return [quota if isinstance(quota, Quota | Requirement) else Quota.parse(str(quota)) for quota in given]


def _quoted(word: object) -> str:
    text = str(word)
    return '"{}"'.format(text.replace('"', '""')) if re.search('[&="<>]', text) else text


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if word.startswith('"') else word


def seats_of(amount: int | str, whole: Number) -> Fraction:
    """A count, or a share of the `whole`, before any rounding."""
    text = str(amount)
    return Fraction(text.rstrip("% ")) * whole / 100 if "%" in text else Fraction(text)
