"""Each statute counted on its own, step by step from its text, in fractions.

A count takes (papers, order) pairs, the seats and the tie-break order. It returns the winners, and the
tallies after each stage.
"""

import math
from fractions import Fraction


def cut(value, decimals):
    return Fraction(math.floor(value * 10**decimals), 10**decimals)


class Table:
    """The piles on the counting table. A paper is (number, order, value, the move that brought it)."""

    def __init__(self, ballots, seats, favoured, ties=None):
        self.seats, self.favoured, self.ties = seats, list(favoured), ties
        self.continuing, self.winners, self.stages, self.moves = set(favoured), [], [], []
        self.piles = {c: [] for c in sorted(favoured)}
        self.tallies = dict.fromkeys(self.piles, 0)
        self.valid = sum(number for number, order in ballots if order)
        self.move([(number, order, 1, 0) for number, order in ballots])
        self.end_stage()

    @property
    def left(self):
        return self.seats - len(self.winners)

    def choice(self, paper):
        return next((c for c in paper[1] if c in self.continuing), None)

    def move(self, papers, value=lambda present: present, rounded=lambda votes: votes):
        gains = dict.fromkeys(self.piles, 0)
        for paper in papers:
            if (choice := self.choice(paper)) is not None:
                self.piles[choice].append((paper[0], paper[1], value(paper[2]), len(self.moves)))
                gains[choice] += paper[0] * value(paper[2])
        for c, gain in gains.items():
            self.tallies[c] += rounded(gain)
        self.moves.append(dict(self.tallies))

    def end_stage(self):
        self.stages.append(list(self.tallies.values()))

    def highest_first(self, among):
        moves = {"latest": self.moves[::-1], "earliest": self.moves, None: []}[self.ties]
        members = [c for c in self.favoured if c in among]
        return sorted(members, key=lambda c: [-tallies[c] for tallies in [self.tallies, *moves]])

    def elect(self, enough):
        """Elect all who have enough, and say whether the count is over."""
        while self.left:
            highest = self.highest_first(self.continuing)[0]
            if len(self.continuing) > self.left and self.tallies[highest] < enough():
                return False
            self.continuing.remove(highest)
            self.winners.append(highest)
        return True

    def over(self, threshold):
        return [c for c in self.winners if self.tallies[c] > threshold]

    def batch(self, surplus, fits):
        lowest = self.highest_first(self.continuing)[::-1]
        sizes = [
            size
            for size in range(1, len(lowest) - self.left + 1)
            if fits(sum(self.tallies[c] for c in lowest[:size]) + surplus, self.tallies[lowest[size]])
        ]
        return lowest[: max(sizes, default=0)]

    def lowest(self):
        return self.highest_first(self.continuing)[-1:]

    def exclude(self, losers, last_papers_move):
        self.continuing -= set(losers)
        if last_papers_move or len(self.continuing) > self.left:
            self.tallies |= dict.fromkeys(losers, 0)
            self.move([paper for c in losers for paper in self.piles[c]])
        self.end_stage()

    def last_two_by_lot(self):
        level = self.left == 1 and len(self.continuing) == 2
        if level and len({self.tallies[c] for c in self.continuing}) == 1:
            self.winners.append(next(c for c in self.favoured if c in self.continuing))
        return not self.left


def irv(ballots, seats, favoured, batch=False):
    table = Table(ballots, seats, favoured)
    while not table.elect(lambda: sum(table.tallies.values()) // 2 + 1) and not table.last_two_by_lot():
        table.exclude((batch and table.batch(0, lambda a, b: a < b)) or table.lowest(), True)
    return table.winners, table.stages


def us_stv(ballots, seats, favoured, hare=False):
    if seats == 1:
        return irv(ballots, seats, favoured)
    table = Table(ballots, seats, favoured)
    threshold = max(1, -(-table.valid // seats)) if hare else table.valid // (seats + 1) + 1
    while not table.elect(lambda: threshold):
        if winners := table.over(threshold):
            for winner in winners:
                fraction = cut(1 - Fraction(threshold, table.tallies[winner]), 4)
                table.tallies[winner] = threshold
                table.move(table.piles[winner], lambda present, fraction=fraction: cut(present * fraction, 4))
            table.end_stage()
        else:
            table.exclude(table.lowest(), True)
    return table.winners, table.stages


def wigm_stv(ballots, seats, favoured, batch=False):
    table = Table(ballots, seats, favoured)
    threshold = cut(Fraction(table.valid or 1, seats + 1), 4) + Fraction(1, 10**4)
    while not table.elect(lambda: threshold):
        winners = table.over(threshold)
        unmoved = sum(table.tallies[c] - threshold for c in winners)
        if losers := batch and table.batch(unmoved, lambda a, b: a < b):
            table.exclude(losers, False)
        elif winners:
            winner = table.highest_first(winners)[0]
            tally, table.tallies[winner] = table.tallies[winner], threshold
            table.move(table.piles[winner], lambda v, t=tally: cut(cut(v * (t - threshold), 4) / t, 4))
            table.end_stage()
        else:
            table.exclude(table.lowest(), False)
    return table.winners, table.stages


def ers97_stv(ballots, seats, favoured):
    table, excluded, threshold = Table(ballots, seats, favoured, "earliest"), set(), None

    def unmoved():
        return sum(table.tallies[c] - threshold for c in table.over(threshold))

    def is_over():
        nonlocal threshold
        if not table.winners:
            threshold = -cut(-Fraction(sum(table.tallies.values()) or 1, seats + 1), 2)
        return table.elect(enough)

    def enough():
        active = sum(table.tallies[c] for c in table.continuing | excluded) + unmoved()
        return min(threshold, Fraction(active, table.left + 1))

    while not is_over():
        losers = table.batch(unmoved(), lambda a, b: a <= b)
        table.continuing -= set(losers)
        excluded |= set(losers)
        if not losers:
            winner = table.highest_first(table.over(threshold))[0]
            surplus, table.tallies[winner] = table.tallies[winner] - threshold, threshold
            last = [p for p in table.piles[winner] if p[3] == table.piles[winner][-1][3]]
            number = sum(p[0] for p in last if table.choice(p) is not None)
            share = cut(surplus / number, 2) if number * last[0][2] > surplus else last[0][2]
            table.move(last, lambda _, share=share: share)
        elif len(table.continuing) > table.left:
            for value in sorted({p[2] for c in losers for p in table.piles[c]}, reverse=True):
                for c in losers:
                    table.tallies[c] -= sum(p[0] * value for p in table.piles[c] if p[2] == value)
                table.move([p for c in losers for p in table.piles[c] if p[2] == value])
                if is_over():
                    break
        table.end_stage()
    return table.winners, table.stages


def senate_stv(ballots, seats, favoured):
    table = Table(ballots, seats, favoured, "latest")
    threshold = table.valid // (seats + 1) + 1
    while not table.elect(lambda: threshold):
        if winners := table.over(threshold):
            papers = table.piles[winners[0]]
            share = Fraction(table.tallies[winners[0]] - threshold, sum(p[0] for p in papers))
            table.tallies[winners[0]] = threshold
            table.move(papers, lambda _, share=share: share, math.floor)
            table.end_stage()
            continue
        if table.last_two_by_lot():
            break
        (loser,) = table.lowest()
        table.continuing.remove(loser)
        if len(table.continuing) == table.left or not table.piles[loser]:
            table.end_stage()
            continue
        for value in sorted({p[2] for p in table.piles[loser]}, reverse=True):
            papers = [p for p in table.piles[loser] if p[2] == value]
            for move in {p[3] for p in papers}:
                table.tallies[loser] -= math.floor(sum(p[0] for p in papers if p[3] == move) * value)
            table.move(papers, rounded=math.floor)
            table.end_stage()
            if table.elect(lambda: threshold):
                break
    return table.winners, table.stages
