"""What a rule brings to the search: its score, with ways to bound it and to find good committees."""

import math
from abc import abstractmethod

import numpy as np

from consensus.committee.search.node import Node
from consensus.committee.search.passes import Enumeration
from consensus.committee.search.score import Score
from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints
from consensus.core.ties import Outcome

GUESSING_SHARE = 0.25  # of the time left, at most, for one attempt at a better committee
_MANY_SEATS = 30


class Objective(Score):
    enumeration_steps = math.inf

    @abstractmethod
    def root(self, start: Outcome) -> Node:
        """Every committee, with duals that suit the committee `start`."""

    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """The committee after any lawful swaps that are quick to find and that gain."""
        return committee

    def polished(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """The same, for swaps that are slow to find, and so only worth it in a long search."""
        return committee

    def enumeration(self) -> Enumeration:
        """A second way to search. Setting it up takes `enumeration_steps`, which then are finite."""
        raise NotImplementedError

    def by_appeal(self) -> Ints:
        """All the candidates, the most approved first."""
        return np.argsort(-self.support, kind="stable")

    def by_greed(self, deadline: Deadline) -> Ints:
        """All the candidates, beginning with a committee that is slower to find, but better."""
        return self.by_appeal()

    def first_guess(self) -> Outcome:
        """A lawful committee."""
        order = self.by_appeal()
        if self.seats >= _MANY_SEATS:
            order = self.by_greed(self._deadline.share(GUESSING_SHARE))
        if not self.quotas.rows:
            return tuple(sorted(order[: self.seats].tolist()))
        return tuple(sorted(self.quotas.completion([], order) or ()))
