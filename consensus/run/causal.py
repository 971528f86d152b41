"""Scores without the effects of unfair causal paths, from any table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.numbers import Floats
from consensus.formats.columns import Columns
from consensus.formats.scored_list import measure
from consensus.formats.source import blamed
from consensus.shortlisting.paths import checked_paths, without_paths

if TYPE_CHECKING:
    import networkx as nx


def without_unfair_paths(
    table: Any, graph: "nx.DiGraph[Any]", unfair: Iterable[Sequence[str]], reference: Mapping[str, object]
) -> Floats:
    """Each row's score, as it would be if the unfair paths started from the reference values.

    Each node is regressed on its parents. The result is fair only if that linear model is true.

    Args:
        table: A path, a frame or a dict of columns, with a column for each node that is used.
        graph: An acyclic networkx graph, with an arrow from each cause to its effect.
        unfair: The paths whose effects are removed. Each lists its nodes, and all end at the score.
        reference: For the first node of each path, the number or word that everyone is given.

    >>> import networkx as nx
    >>> people = {"area": ["rich", "rich", "poor", "poor"], "score": [8, 6, 5, 3]}
    >>> arrow = ("area", "score")
    >>> cs.without_unfair_paths(people, nx.DiGraph([arrow]), [arrow], {"area": "rich"})
    array([8., 6., 8., 6.])
    """
    paths = checked_paths(graph, unfair)
    effects = {node for path in paths for node in path[1:]}
    nodes = effects.union(*map(graph.predecessors, effects))
    columns = Columns.of(table)
    with blamed(columns.file):
        measures = {node: measure(columns, columns.find(node)) for node in sorted(nodes)}
    if measures[paths[0][-1]][1]:
        raise InputError(f"the column '{paths[0][-1]}' holds words", "End each path at the score.")
    references = {path[0]: _coded(path[0], reference, measures[path[0]][1]) for path in paths}
    return without_paths({node: values for node, (values, _) in measures.items()}, graph, paths, references)


def _coded(source: str, reference: Mapping[str, Any], words: Sequence[str]) -> Floats:
    """The source's reference value, as a row of its `measure`."""
    if source not in reference:
        raise InputError(f"'{source}' has no reference value", "Give one for the start of each unfair path.")
    if words:
        return np.equal(Roster(words, source).number(reference[source]), np.arange(1, len(words))).astype(
            float
        )
    try:
        return np.array([float(reference[source])])
    except (TypeError, ValueError):
        raise InputError(
            f"'{source}' holds numbers, and its reference is not one", "Give a number."
        ) from None
