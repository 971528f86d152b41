"""The one branch and bound over committees. A rule brings an `Objective`, whose `Node` bounds its score."""

from consensus.committee.search.node import Node
from consensus.committee.search.objective import Objective
from consensus.committee.search.tree import Search, optimise

__all__ = ["Node", "Objective", "Search", "optimise"]
