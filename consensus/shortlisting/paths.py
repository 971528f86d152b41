"""Scores without the effects that run along unfair causal paths (after Mhasawade and Chunara)."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.profile.criteria import without_noise
from consensus.shortlisting.counterfactual import slopes_of

if TYPE_CHECKING:
    import networkx as nx


def checked_paths(graph: "nx.DiGraph[str]", unfair: Iterable[Sequence[str]]) -> list[list[str]]:
    """Each path once. All must follow the graph's arrows to one node, the score."""
    import networkx as nx

    if not nx.is_directed_acyclic_graph(graph):
        raise InputError("the graph has a cycle, or no directions", "Give an acyclic networkx.DiGraph.")
    paths = [list(path) for path in dict.fromkeys(map(tuple, unfair))]
    for path in paths:
        if len(path) < 2 or not nx.is_path(graph, path):
            raise InputError(f"{path} is not a path in the graph", "List its nodes along the arrows.")
    if len({path[-1] for path in paths}) != 1:
        raise InputError("the unfair paths do not end at one score", "Give one or more that do.")
    return paths


def without_paths(
    columns: Mapping[str, Floats],
    graph: "nx.DiGraph[str]",
    paths: Sequence[Sequence[str]],
    references: Mapping[str, Floats],
) -> Floats:
    """Regress each node on its parents. A path's effect is the product of its coefficients."""
    centred = {name: block - block.mean(axis=0) for name, block in columns.items()}
    slopes = {}
    for node in {node for path in paths for node in path[1:]}:
        parents = {parent: columns[parent] for parent in graph.predecessors(node)}
        slopes[node] = slopes_of(parents, [centred[name] for name in parents], centred[node], "never varies")
    scores = columns[paths[0][-1]].copy()
    for path in paths:
        effect = columns[path[0]] - references[path[0]]
        for parent, node in itertools.pairwise(path):
            effect = effect @ slopes[node][parent]
        scores -= effect
    return without_noise(np.ravel(scores))
