"""What is asked of an audit of decisions: its limits, its draws, a scan and a policy."""

import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.options import option
from consensus.profile.weights import parse_share

Equalise: TypeAlias = Literal["none", "selection", "tpr", "odds"]
Pair: TypeAlias = str | Sequence[float]  # such as "1,-4" or (1, -4)

DEFAULT_SAMPLES = 1000
DEFAULT_PENALTY = 0.5
MOST_SAMPLES = 100_000
MOST_ROUNDS = 1000
_LARGEST = 1e100  # so that no sum overflows

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_LIMIT = re.compile(r"(?P<measure>[^<>=]+)(?P<sign>[<>]=?)\s*(?P<minus>-?)(?P<bound>[^<>=]+)")


class MeasureLimit(NamedTuple):
    """Such as `equal_opportunity <= 0.1`, with the bound exactly as it was written."""

    measure: str
    sign: str
    bound: Fraction
    text: str

    @classmethod
    def parse(cls, text: str, measures: Sequence[str]) -> Self:
        match = _LIMIT.fullmatch(str(text).replace("≤", "<=").replace("≥", ">=").strip())
        if match is None:
            remedy = "Write one like 'equal_opportunity <= 0.1' or 'impact_ratio >= 0.8'."
            raise InputError(f"'{text}' is not a limit", remedy)
        typed = re.sub(r"[-\s]+", "_", match["measure"].strip()).replace("ized", "ised")
        measure = measures[Roster(measures, "measure").number(typed)]
        bound = parse_share(match["bound"], "limit")
        shown = f"{measure} {match['sign']} {match['minus']}{match['bound'].strip()}"
        return cls(measure, match["sign"], -bound if match["minus"] else bound, shown)

    def allows(self, value: Fraction | float) -> bool:
        return bool(_COMPARISONS[self.sign](value, self.bound))


@dataclass(frozen=True)
class PolicyRequest:
    """`utility` is for selecting someone who succeeds, and someone who fails. `change` is what each then
    does to their score, which stays within `range`.
    """

    equalise: Equalise
    utility: tuple[float, float] | None = None
    change: tuple[float, float] | None = None
    range: tuple[float, float] | None = None
    rounds: int | None = None

    @classmethod
    def of(
        cls,
        equalise: Equalise,
        utility: Pair | None = None,
        change: Pair | None = None,
        range: Pair | None = None,
        rounds: int | None = None,
    ) -> Self:
        """From the forms in which callers write them."""
        kinds = get_args(Equalise)
        asked = cls(
            kinds[Roster(kinds, "parity").number(equalise)],
            _pair(utility, "utility", "1,-4"),
            _pair(change, "change", "75,-150"),
            _pair(range, "range", "300,850"),
            None if rounds is None else whole(rounds, "rounds", 1, MOST_ROUNDS),
        )
        if asked.utility and not asked.utility[0] > 0 > asked.utility[1]:
            problem = "the utility must be a gain above 0 and then a loss below 0"
            raise InputError(problem, f"Write it like {option('utility', '1,-4')}.")
        if asked.range and asked.range[0] >= asked.range[1]:
            raise InputError("the range must rise", f"Write it like {option('range', '300,850')}.")
        if change is None and (range is not None or rounds is not None):
            needless = "range" if rounds is None else "rounds"
            raise InputError(
                f"{option(needless)} goes with {option('change')}", "Add that, or leave this out."
            )
        return asked


@dataclass(frozen=True)
class AuditRequest:
    """There is a scan if there is a `penalty`. With no `samples`, there are no intervals and no p-values."""

    limits: tuple[MeasureLimit, ...] = ()
    exclude_under: Fraction = Fraction(0)
    harmful: bool = False
    samples: int = DEFAULT_SAMPLES
    seed: int = 0
    penalty: float | None = None
    policy: PolicyRequest | None = None


def share(value: float | str, keyword: str) -> Fraction:
    """Exactly as written, as 0.02 or as 2%."""
    amount = parse_share(str(value), "share")
    if amount >= 1:
        raise InputError(f"{option(keyword, value)} is not a share", "Write one like 2% or 0.02.")
    return amount


def whole(value: int, keyword: str, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(
            f"{option(keyword, value)} cannot be used", f"Give a whole number from {least} to {most:,}."
        )
    return operator.index(value)


def _pair(given: Pair | None, keyword: str, example: str) -> tuple[float, float] | None:
    if given is None:
        return None
    try:
        first, second = map(float, given.replace("−", "-").split(",") if isinstance(given, str) else given)
    except (TypeError, ValueError):
        first = second = math.nan
    if not (abs(first) <= _LARGEST and abs(second) <= _LARGEST):
        raise InputError(f"the {keyword} is not two numbers", f"Write it like {option(keyword, example)}.")
    return first, second
