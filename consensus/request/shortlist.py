"""The settings of the shortlist rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from consensus.core.errors import InputError
from consensus.core.names import Names, Roster, folded, many
from consensus.core.options import option
from consensus.profile.weights import parse_share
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
                share = parse_share(amount, "target")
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


class Counterfactual(NamedTuple):
    """Score everyone as if they were in the `reference` cell.

    The attributes may have influenced the `mediators`, and the `resolving` columns too; but those are
    accepted as legitimate.
    """

    reference: Quota
    mediators: Names = ()
    resolving: Names = ()

    @classmethod
    def of(
        cls, reference: str | None, mediators: str | Iterable[str], resolving: str | Iterable[str]
    ) -> "Counterfactual | None":
        influenced, accepted = _columns(mediators), _columns(resolving)
        remedy = f"Write it like {option('counterfactual', 'sex=M & race=White')}."
        if reference is None:
            if influenced or accepted:
                raise InputError("mediators and resolving columns need a reference group", remedy)
            return None
        try:
            group = Quota.parse(f"{reference} >= 0")
        except InputError:
            raise InputError(f"'{reference}' is not one group", remedy) from None
        if not all(group.terms.values()):
            raise InputError(f"'{reference}' is not one group", remedy)
        for name in map(folded, group.terms):
            if name in influenced or name in accepted:
                raise InputError(f"'{name}' cannot be both an attribute and a mediator", "Name it once.")
        others = tuple(name for key, name in influenced.items() if key not in accepted)
        return cls(group, others, tuple(accepted.values()))

    @property
    def columns(self) -> Names:
        return self.mediators + self.resolving

    @property
    def group(self) -> str:
        return str(self.reference).removesuffix(" >= 0")

    def to_dict(self) -> dict[str, object]:
        keys = {
            "counterfactual": self.group,
            "mediators": list(self.mediators),
            "resolving": list(self.resolving),
        }
        return {key: value for key, value in keys.items() if value}


def _columns(values: str | Iterable[str]) -> dict[str, str]:
    return {folded(name): name for value in many(values) for name in Roster([]).split(value)}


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
    seed: int | str = setting(0, _seed, "The seed of a draw from a lottery, or of a search's samples.")
    quality: float = setting(0.0, float, "The share of the best DCG that amortised attention keeps.")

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
    quality: float
