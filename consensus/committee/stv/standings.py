"""Who is highest and who is lowest: by the tallies, then by earlier moves, then by the tie-break order."""

import numpy as np

from consensus.committee.stv.papers import Papers
from consensus.committee.stv.statute import Statute
from consensus.core.numbers import Flags, Ints


class Standings:
    def __init__(self, papers: Papers, ties: Statute.Ties, favour: Ints) -> None:
        self._papers = papers
        self._by = ties.by
        self._favour = favour
        self._ranks = np.zeros(len(favour), np.int64)
        self._unranked: list[Ints] = []  # the tallies after each move that `_ranks` does not reflect yet

    def remember(self, tallies: Ints) -> None:
        """Note the tallies after a move. They are looked at only if there is a tie."""
        if self._by != "lot":
            self._unranked.append(tallies)

    @property
    def history(self) -> Ints:
        """Ranks by the move that the statute looks to first, then by the next, and so on."""
        ranks = self._ranks
        for tallies in self._unranked:
            order = np.lexsort((ranks, tallies) if self._by == "latest" else (tallies, ranks))
            now, before = tallies[order], ranks[order]
            ranks[order[0]] = 0
            ranks[order[1:]] = np.cumsum((now[1:] != now[:-1]) | (before[1:] != before[:-1]))
        self._unranked.clear()
        return ranks

    def descending(self, among: Flags) -> list[int]:
        """Highest first, with no lot drawn: for where the order decides nothing."""
        (members,) = among.nonzero()
        if len(members) > 1:
            keys = (self._favour[members], -self.history[members], -self._papers.tallies[members])
            members = members[np.lexsort(keys)]
        order: list[int] = members.tolist()
        return order

    def top(self, among: Flags) -> Ints:
        """Those whom only a lot can separate for the highest place, the most favoured first."""
        (members,) = among.nonzero()
        tallies = self._papers.tallies[members]
        level: Ints = members[tallies == tallies.max()]
        if len(level) > 1:
            ranks = self.history[level]
            level = self.by_favour(level[ranks == ranks.max()])
        return level

    def bottom(self, among: Flags) -> Ints:
        """The same for the lowest place, the least favoured first."""
        (members,) = among.nonzero()
        tallies = self._papers.tallies[members]
        level: Ints = members[tallies <= tallies.min() + (self._papers.slack or 0)]
        if len(level) > 1:
            ranks = self.history[level]
            level = self.by_favour(level[ranks == ranks.min()])[::-1]
        return level

    def by_favour(self, candidates: Ints) -> Ints:
        return candidates[self._favour[candidates].argsort()]
