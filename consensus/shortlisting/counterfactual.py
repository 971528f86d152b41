"""Scores as they would be if everyone were in one reference cell (after Yang, Loftus and Stoyanovich).

The score is fitted on the mediators and the cells by least squares. A cell's coefficient is its mean score
less the slopes times its mean mediators. So moving to the reference cell, with the mediators that do not
resolve, adds the gap between the cells' mean scores, less the part that the resolving ones explain.
"""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, quoted
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.groups.cells import Family, Protected
from consensus.profile.criteria import without_noise
from consensus.profile.scored import ScoredList
from consensus.request.shortlist import Counterfactual

_COLLINEAR = 1e-8  # the share of a column that the others must leave unexplained
_ONLY_IF_TRUE = Note(
    "counterfactual",
    "The scores are estimates from a linear model. The list is fair only if that model is true: "
    "if no other cause of the score is linked to the groups, and the resolving columns are legitimate.",
)


def as_if(scored: ScoredList, asked: Counterfactual) -> tuple[ScoredList, dict[str, float]]:
    """The list with its new scores, and what each cell's scores gained. Those in no cell keep theirs."""
    cells = Protected.of(scored, asked.reference.attributes(scored)).cells
    reference = _reference(scored, asked, cells)
    mediators = {name: scored.measures[name] for name in asked.columns}

    def shifts(scores: Floats) -> Floats:
        """By cell, and by column of `scores`."""
        unexplained = _means(cells.labels, scores)
        for name, slopes in _slopes(cells, mediators, scores).items():
            if name in asked.resolving:
                unexplained -= _means(cells.labels, mediators[name]) @ slopes
        return np.where(cells.bound[:, None], unexplained[reference] - unexplained, 0)

    gains = shifts(scored.scores[:, None])[:, 0]
    scores = without_noise(scored.scores + gains[cells.labels])
    parts = None if scored.parts is None else scored.parts + shifts(scored.parts)[cells.labels]
    by_cell = {name: float(gains[cell]) for cell, name in enumerate(cells.names) if cells.bound[cell]}
    return dataclasses.replace(scored, scores=scores, parts=parts).noting(_ONLY_IF_TRUE), by_cell


def slopes_of(
    columns: Mapping[str, Floats], centred: Sequence[Floats], targets: Floats, constant: str
) -> dict[str, Floats]:
    """Least squares on some named blocks of `columns`, which have been `centred`. Collinear ones are refused.

    `constant` says what it means if centring left nothing of a column.
    """
    if not columns:
        return {}
    names = [name for name, block in columns.items() for _ in block.T]
    design = np.column_stack(centred)
    sizes = np.linalg.norm(
        np.column_stack([block - block.mean(axis=0) for block in columns.values()]), axis=0
    )
    sizes[sizes == 0] = 1
    basis, triangle = np.linalg.qr(design / sizes)
    for number, name in enumerate(names):
        if number == len(triangle) or abs(triangle[number, number]) < _COLLINEAR:
            cause = constant
            if np.linalg.norm(design[:, number]) > _COLLINEAR * sizes[number]:
                cause = f"follows from {quoted(list(dict.fromkeys(names[:number])))}"
            raise InputError(f"the effect of '{name}' cannot be told, since it {cause}", "Leave it out.")
    slopes = np.linalg.solve(triangle, basis.T @ targets) / sizes[:, None]
    return {name: slopes[np.array(names) == name] for name in columns}


def _slopes(cells: Family, mediators: Mapping[str, Floats], scores: Floats) -> dict[str, Floats]:
    """Fitting what varies inside the cells gives the slopes without a column for each cell."""
    known = cells.bound[cells.labels]

    def centred(values: Floats) -> Floats:
        inside: Floats = (values - _means(cells.labels, values)[cells.labels])[known]
        return inside

    blocks = [centred(block) for block in mediators.values()]
    return slopes_of(mediators, blocks, centred(scores), "does not vary inside any group")


def _means(labels: Ints, values: Floats) -> Floats:
    totals = np.column_stack([np.bincount(labels, column) for column in values.T])
    means: Floats = totals / np.bincount(labels)[:, None]
    return means


def _reference(scored: ScoredList, asked: Counterfactual, cells: Family) -> int:
    (name,), labels = asked.reference.groups(scored)
    members = np.flatnonzero(labels == 0)
    if not len(members):
        raise InputError(
            f"no candidate has {name}", f"Give {option('counterfactual')} a group that has some."
        )
    return int(cells.labels[members[0]])
