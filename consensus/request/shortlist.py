"""The settings of the shortlist rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias, TypedDict

from consensus.core.errors import InputError
from consensus.core.names import folded, many
from consensus.profile.weights import parse_weight
from consensus.request.quota import Quota
from consensus.request.settings import Amount, Settings, one_of, setting

Rounding: TypeAlias = Literal["inward", "outward"]
Igf: TypeAlias = Literal["ratio", "aggregated"]
Exposure: TypeAlias = Literal["equal", "merit"]
TargetSpec: TypeAlias = str | Iterable[str] | Mapping[str, Amount]
_TARGET_REMEDY = "Write it like 'gender=F: 40%' or 'gender=F & region=North: 1/6'."


@dataclass(frozen=True)
class Target:
    """A group's target share of a list. Without a `share`, it is the group's share of all the candidates."""

    text: str
    group: Quota
    share: Fraction | None

    @classmethod
    def parse(cls, text: str) -> "Target":
        group, colon, amount = text.rpartition(":")
        share = None
        try:
            if colon:
                share = Fraction(parse_weight(amount.strip().removesuffix("%")), 100 if "%" in amount else 1)
            quota = Quota.parse(f"{group or text} >= 0")
        except InputError:
            raise InputError(f"'{text}' is not a target", _TARGET_REMEDY) from None
        if not all(quota.terms.values()) or (share or 0) > 1:
            raise InputError(f"'{text}' is not a target", _TARGET_REMEDY)
        return cls(text, quota, share)

    def __str__(self) -> str:
        return self.text


Targets: TypeAlias = tuple[Target, ...] | Literal["equal"]


def _targets(spec: TargetSpec) -> Targets:
    texts = (
        [f"{group}: {share}" for group, share in spec.items()] if isinstance(spec, Mapping) else many(spec)
    )
    if [folded(text) for text in texts] == ["equal"]:
        return "equal"
    return tuple(Target.parse(text) for text in texts)


def _seed(given: object) -> int | str:
    return given if isinstance(given, int) else str(given)


@dataclass(frozen=True)
class ShortlistSettings(Settings):
    """What steers a shortlist's rule, besides the quotas."""

    targets: Targets = setting((), _targets, 'Each group\'s share of the list, or "equal".')
    every_prefix: bool = setting(False, bool, "Whether a quota's share also binds each top p.")
    rounding: Rounding = setting(
        "inward", one_of("rounding", "inward", "outward"), "How shares are rounded in those prefixes."
    )
    alpha: float = setting(0.1, float, "The significance of FA*IR's test.")
    igf: Igf = setting("ratio", one_of("IGF measure", "ratio", "aggregated"), "What leximin balances.")
    calibration: float = setting(0.99, float, "The weight of the targets against the scores.")
    exposure: Exposure = setting("equal", one_of("exposure", "equal", "merit"), "What each group is due.")
    seed: int | str = setting(0, _seed, "The seed of the draw from a lottery.")

    @property
    def named_targets(self) -> tuple[Target, ...]:
        return () if self.targets == "equal" else self.targets


class ShortlistKeywords(TypedDict, total=False):
    """`ShortlistSettings` as a caller may write them."""

    targets: TargetSpec
    every_prefix: bool
    rounding: Rounding
    alpha: float
    igf: Igf
    calibration: float
    exposure: Exposure
    seed: int | str
