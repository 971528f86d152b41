"""Target shares, spread over the cells of a pool."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import figure
from consensus.core.numbers import Flags
from consensus.core.options import option
from consensus.profile import Input
from consensus.request.shortlist import Target, Targets
from consensus.shortlisting.pool import Pool


def resolved(target: Target, profile: Input) -> tuple[str, Flags, Fraction]:
    """The group's name, members and share."""
    (name,), labels = target.group.groups(profile)
    members = labels == 0
    return name, members, Fraction(int(members.sum()), len(labels)) if target.share is None else target.share


def cell_shares(pool: Pool, targets: Targets) -> list[Fraction]:
    """A target's cells split its share by their sizes, and the other cells split what is left."""
    cells = pool.protected.cells
    if targets == "equal":
        return [Fraction(1, len(cells.names))] * len(cells.names)
    shares, free, left = np.zeros(len(cells.names), object), np.ones(len(cells.names), np.bool_), Fraction(1)

    def split(share: Fraction, among: Flags) -> None:
        sizes = cells.sizes[among].tolist()
        each = share / (sum(sizes) or 1)
        shares[among] = [each * size for size in sizes]

    for target in targets:
        name, members, share = resolved(target, pool.profile)
        inside = np.bincount(cells.labels[members], minlength=len(free)) > 0
        if not inside.any():
            raise InputError(f"no candidate has {name}", "Drop its target.")
        if cells.sizes[inside].sum() > members.sum():
            raise InputError(
                f"'{target.text}' is on an attribute that is not protected", f"Add it to {option('protect')}."
            )
        if (inside & ~free).any():
            raise InputError(
                f"'{target.text}' overlaps another target",
                f"For groups that overlap, use {option('quotas')}.",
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
