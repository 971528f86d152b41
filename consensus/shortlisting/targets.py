"""Target shares as people write them: `gender=F: 40%`, `gender=F & region=North: 1/6`, `equal`."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded, many
from consensus.core.notes import figure
from consensus.core.numbers import Flags
from consensus.groups import Quota
from consensus.profile import Input
from consensus.profile.weights import parse_weight
from consensus.shortlisting.pool import Pool

TargetSpec: TypeAlias = str | Iterable[str] | Mapping[str, float | Fraction | str]
_REMEDY = "Write it like 'gender=F: 40%' or 'gender=F & region=North: 1/6'."


class Target(NamedTuple):
    """Without a `share`, the group's share of all the candidates."""

    text: str
    group: Quota
    share: Fraction | None

    @classmethod
    def parse(cls, text: str) -> "Target":
        group, colon, amount = text.rpartition(":")
        try:
            share = (
                Fraction(parse_weight(amount.strip().removesuffix("%")), 100 if "%" in amount else 1)
                if colon
                else None
            )
            quota = Quota.parse(f"{group or text} >= 0")
        except InputError:
            raise InputError(f"'{text}' is not a target", _REMEDY) from None
        if not all(quota.terms.values()) or (share or 0) > 1:
            raise InputError(f"'{text}' is not a target", _REMEDY)
        return cls(text, quota, share)

    def resolved(self, profile: Input) -> tuple[str, Flags, Fraction]:
        """The group's name, members and share."""
        (name,), labels = self.group.groups(profile)
        members = labels == 0
        return name, members, Fraction(int(members.sum()), len(labels)) if self.share is None else self.share


def written(spec: TargetSpec) -> list[str]:
    if isinstance(spec, Mapping):
        return [f"{group}: {share}" for group, share in spec.items()]
    return many(spec)


def parsed_targets(spec: TargetSpec) -> list[Target]:
    return [] if _is_equal(spec) else [Target.parse(text) for text in written(spec)]


def cell_shares(pool: Pool, spec: TargetSpec) -> list[Fraction]:
    """A target's cells split its share by their sizes, and the other cells split what is left."""
    cells = pool.protected.cells
    if _is_equal(spec):
        return [Fraction(1, len(cells.names))] * len(cells.names)
    shares, free, left = np.zeros(len(cells.names), object), np.ones(len(cells.names), np.bool_), Fraction(1)

    def split(share: Fraction, among: Flags) -> None:
        sizes = cells.sizes[among].tolist()
        each = share / (sum(sizes) or 1)
        shares[among] = [each * size for size in sizes]

    for target in parsed_targets(spec):
        name, members, share = target.resolved(pool.profile)
        inside = np.bincount(cells.labels[members], minlength=len(free)) > 0
        if not inside.any():
            raise InputError(f"no candidate has {name}", "Drop its target.")
        if cells.sizes[inside].sum() > members.sum():
            raise InputError(
                f"'{target.text}' is on an attribute that is not protected", "Add it to --protect."
            )
        if (inside & ~free).any():
            raise InputError(
                f"'{target.text}' overlaps another target", "For groups that overlap, use --quota."
            )
        split(share, inside)
        free, left = free & ~inside, left - share
    if left < 0 or (left and not free.any()):
        raise InputError(
            f"the targets add up to {figure(100 * (1 - left), 2)}%", "Make that 100%, or leave one out."
        )
    split(left, free)
    return list(shares)


def named_shares(pool: Pool, shares: Iterable[Fraction]) -> dict[str, float]:
    return dict(zip(pool.protected.cells.names, map(float, shares), strict=True))


def _is_equal(spec: TargetSpec) -> bool:
    return list(map(folded, written(spec))) == ["equal"]
