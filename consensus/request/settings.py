"""The options that only some rules take. A rule's entry in the catalog names those that it does."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Self, TypeAlias, TypedDict, TypeVar

from consensus.core.errors import InputError
from consensus.core.names import suggestion
from consensus.core.notes import listed
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.profile.weights import parse_setting, parse_share
from consensus.request.entry import Entry

Value = TypeVar("Value")
Amount: TypeAlias = float | Fraction | str  # a number as a caller may write it; 0.1 is one tenth
Share: TypeAlias = Literal["droop", "hare"]
Strength: TypeAlias = Literal["votes", "margin"]


def setting(default: object, parse: Callable[[Any], object], meaning: str) -> Any:
    """Declare a setting. `parse` checks what a caller gave, and `meaning` is its line in `help()`."""
    return dataclasses.field(default=default, metadata={"parse": parse, "meaning": meaning})


def one_of(noun: str, *choices: Value) -> Callable[[Any], Value]:
    """The `parse` of a setting that is a choice."""

    def parse(given: Any) -> Value:
        if given not in choices:
            raise InputError(f"the {noun} cannot be '{given}'", f"Choose {' or '.join(map(str, choices))}.")
        return choices[choices.index(given)]

    return parse


@dataclass(frozen=True)
class Settings:
    """The settings of one family of rules, each declared with `setting`."""

    @classmethod
    def of(cls, rule: Entry, given: Mapping[str, object]) -> Self:
        """From keywords, and from any text after the colon in the rule's name.

        A setting that the rule would ignore is refused, since the outcome would seem to honour it.
        """
        if not given and rule.argument is None and not rule.needs_setting:
            return cls()
        values = {key: value for key, value in given.items() if value is not None}
        fields = {field.name: field for field in dataclasses.fields(cls)}
        for key in values:
            if key not in fields:
                raise InputError(f"there is no option '{key}'", suggestion(key, fields, "See help()."))
            if key not in rule.settings:
                takes = listed([option(name) for name in rule.settings])
                remedy = f"It takes {takes}." if takes else "Leave it out, or choose another rule."
                raise InputError(f"{rule.name} has no use for {option(key)}", remedy)
        parsed = {key: fields[key].metadata["parse"](value) for key, value in values.items()}
        if rule.argument is not None:
            key = rule.settings[0]
            typed = fields[key].metadata["parse"](rule.argument)
            if parsed.setdefault(key, typed) != typed:
                problem = f"{rule.spelling} and {option(key, values[key])} disagree"
                raise InputError(problem, "Give only one of them.")
        if rule.needs_setting and rule.settings[0] not in parsed:
            raise InputError(f"{rule.name} needs its {rule.settings[0]}", f"Write it like {rule.example}.")
        return cls(**parsed)

    @classmethod
    def meanings(cls) -> dict[str, str]:
        return {field.name: field.metadata["meaning"] for field in dataclasses.fields(cls)}

    def to_dict(self, rule: Entry) -> dict[str, object]:
        """Those that the rule takes, as JSON that `of` reads back."""
        values = {key: getattr(self, key) for key in rule.settings}
        return {key: _written(value) for key, value in values.items() if value not in (None, ())}


def _written(value: object) -> object:
    if isinstance(value, tuple):
        return [_written(item) for item in value]
    return value if value is None or isinstance(value, int | float | str) else str(value)


def _thiele_weights(given: str | Sequence[object]) -> tuple[Number, ...]:
    values = given.replace(",", " ").split() if isinstance(given, str) else given
    weights = [parse_setting(value, "Thiele weight") for value in values]
    if not any(weights) or weights != sorted(weights, reverse=True):
        raise InputError("Thiele weights must start above 0 and never rise", "Try 1,1/2,1/3.")
    return tuple(weights)


def _whole(noun: str) -> Callable[[object], int]:
    def parse(given: object) -> int:
        number = parse_setting(given, noun)
        if number < 1 or number.denominator > 1:
            raise InputError(f"the {noun} cannot be {given}", "Give a whole number, 1 or more.")
        return int(number)

    return parse


def _share(noun: str) -> Callable[[object], Number]:
    def parse(given: object) -> Number:
        share = parse_share(given, noun)
        if share > 1:
            raise InputError(f"the {noun} cannot be {given}", "Give a share up to 1, such as 0.25 or 25%.")
        return share

    return parse


@dataclass(frozen=True)
class RuleSettings(Settings):
    """The settings of the ranking and committee rules."""

    weights: tuple[Number, ...] = setting(
        (), _thiele_weights, "What a voter's first, second and later winners are worth."
    )
    threshold: Number | None = setting(
        None, lambda given: parse_setting(given, "threshold"), "The votes that elect a candidate."
    )
    offset: Number = setting(
        60, lambda given: parse_setting(given, "offset"), "What is added to each rank; 60 by default."
    )
    strength: Strength = setting(
        "votes",
        one_of("strength", "votes", "margin"),
        'How strong a majority is: its winning "votes" (the default), or its "margin".',
    )
    batch: bool = setting(
        False,
        one_of("batch", False, True),
        "Exclude together all of the lowest who cannot overtake the next.",
    )
    share: Share = setting(
        "droop", one_of("threshold", "droop", "hare"), 'The threshold: "droop" (the default), or "hare".'
    )
    fill: Number | None = setting(
        None, lambda given: parse_setting(given, "score for a gap"), "The score that stands in each gap."
    )
    liked: int = setting(1, _whole("number of items"), "How many items of the package each member needs.")
    top_share: Number = setting(
        Fraction(1, 10), _share("top share"), "The share that counts as the top; 10% by default."
    )
    mean_weight: Number = setting(
        Fraction(1, 2), _share("weight"), "The weight of the mean against the least; 1/2 by default."
    )
    rounds: int = setting(1, _whole("number of rounds"), "How many packages to give, one after another.")


class SettingKeywords(TypedDict, total=False):
    """`RuleSettings` as a caller may write them, so that a type checker finds a misspelt one."""

    weights: str | Sequence[Amount]
    threshold: Amount | None
    offset: Amount
    strength: Strength
    batch: bool
    share: Share
    fill: Amount | None
    liked: int
    top_share: Amount
    mean_weight: Amount
    rounds: int
