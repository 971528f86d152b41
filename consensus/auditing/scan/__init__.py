"""The subgroups whose outcomes differ most from what their scores predict (Zhang and Neill).

A subgroup keeps some values of each attribute. Suppose that its true odds are q times the predicted ones.
Its log-likelihood ratio is then a sum of one term for each cell, which `likelihood` gives. `ascent` finds a
good subgroup, for the real outcomes and for all the draws at once. Where the subgroups are few enough,
`enumeration` then finds the best one, with proof.
"""

import math

import numpy as np

from consensus.auditing.scan.ascent import Ascent
from consensus.auditing.scan.enumeration import Enumeration
from consensus.auditing.scan.likelihood import Likelihood
from consensus.auditing.scan.subgroups import Kept, Space
from consensus.auditing.spread import Spread
from consensus.auditing.tally import Tally
from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.results.scan import Scan, Subgroup

_STARTS = 64  # for the subgroup that is reported
_STARTS_IN_DRAWS = 3
_SAME = 1e-9  # a draw that comes this near to the real score has reached it


def scan(tally: Tally, penalty: float, samples: int, seed: int) -> Scan:
    """Among the people who have every attribute. The real outcomes count as one more draw."""
    cells = list(tally.known_cells.values())
    if not cells:
        raise InputError("no one has a value for every attribute", "Scan by fewer attributes.")
    space = Space.of(tally, cells, penalty)
    spreads = _at_overall_rate(tally, cells) if tally.spreads is None else [tally.spreads[c] for c in cells]
    likelihood, rng = Likelihood(spreads), np.random.default_rng(seed)
    coarse = likelihood.coarsened()
    draws = coarse.drawn(samples, rng)
    under, over = (_worst(space, likelihood, coarse, draws, sign, rng) for sign in (1, -1))
    return Scan(under, over, penalty)


def _worst(
    space: Space,
    likelihood: Likelihood,
    coarse: Likelihood,
    draws: Floats,
    sign: int,
    rng: np.random.Generator,
) -> Subgroup:
    """`sign` is that of ln q."""
    ascent = Ascent(space, coarse, sign)
    kept = ascent.best(likelihood.observed, _STARTS, rng)
    enumeration = Enumeration(space, likelihood, sign)
    if enumeration.is_cheap:
        kept = enumeration.best(kept)
    # The test is valid because the real outcomes and the draws get the very same search.
    real, *drawn = ascent.scores(np.vstack([likelihood.observed, draws]), _STARTS_IN_DRAWS, rng).tolist()
    p_value = (1 + sum(score >= real - _SAME for score in drawn)) / (1 + len(drawn)) if drawn else None
    return _described(space, likelihood, kept, sign, p_value, proven=enumeration.is_cheap)


def _described(
    space: Space, likelihood: Likelihood, kept: Kept, sign: int, p_value: float | None, proven: bool
) -> Subgroup:
    members = likelihood.only(space.inside(kept))
    ratio, log_q = members.peak(sign)
    return Subgroup(
        subgroup=space.named(kept),
        size=float(members.sizes.sum()),
        observed=float(members.observed.sum()),
        predicted=float(members.predicted.sum()),
        q=None if log_q == math.inf else math.exp(log_q),
        score=ratio - space.cost(kept),
        p_value=p_value,
        status="optimal" if proven else "searched",
    )


def _at_overall_rate(tally: Tally, cells: list[int]) -> list[Spread]:
    """Without scores, everyone is given the same chance."""
    counts = tally.counts[cells] / tally.unit
    people, positives = counts.sum(axis=1, keepdims=True), counts[:, [0]] + counts[:, [2]]
    rate = np.array([positives.sum() / people.sum()])
    if not 0 < rate[0] < 1:
        raise InputError("everyone has the same outcome, so no subgroup stands out", "Leave out the scan.")
    return [Spread(rate, *cell) for cell in zip(people, positives, strict=True)]
