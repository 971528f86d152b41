"""The rules for budgets, voter by voter and in fractions. A ballot maps its projects to their points."""

import itertools
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Town:
    """`limits` are (members, most, is_money), and `order` is the tie-break."""

    ballots: list[dict[int, int]]
    costs: list[Fraction]
    budget: Fraction
    order: list[int]
    limits: tuple = ()

    def votes(self, project):
        return sum(ballot.get(project, 0) for ballot in self.ballots)

    def cost(self, projects):
        return sum(self.costs[project] for project in projects)

    def is_lawful(self, projects):
        return all(
            sum(self.costs[p] if is_money else 1 for p in projects if p in members) <= most
            for members, most, is_money in self.limits
        )

    def fits(self, projects):
        return self.cost(projects) <= self.budget and self.is_lawful(projects)

    @property
    def running(self):
        return [p for p in self.order if self.votes(p) and self.costs[p] <= self.budget]

    @property
    def by_priority(self):
        return sorted(self.running, key=lambda p: (-self.votes(p), self.costs[p]))

    def open_to(self, funded):
        return [p for p in self.by_priority if p not in funded and self.is_lawful([*funded, p])]


def greedy(town, start=(), *, skip=True):
    funded = list(start)
    for project in sorted(town.running, key=lambda p: -town.votes(p)):
        if project in funded:
            continue
        if town.fits([*funded, project]):
            funded.append(project)
        elif not skip:
            break
    return funded


def least_price(cost, purses):
    """Try each number of the poorest who might run out. A purse is (money, points)."""
    purses = sorted(purses, key=lambda purse: purse[0] / purse[1])
    for emptied in range(len(purses)):
        rest = cost - sum(money for money, _ in purses[:emptied])
        price = rest / sum(points for _, points in purses[emptied:])
        if price * purses[emptied][1] <= purses[emptied][0]:
            return price
    return None


def purchases(town, share, utility):
    """The price of each winner, in turn."""
    money, prices = [Fraction(share)] * len(town.ballots), {}
    while True:
        offers = []
        for project in town.open_to(prices):
            purses = [(m, b[project]) for m, b in zip(money, town.ballots, strict=True) if project in b]
            price = least_price(town.costs[project], purses)
            if price is not None:
                key = price / town.costs[project] if price and utility == "cost" else price
                offers.append((key, project, price))
        if not offers:
            return prices
        _, project, prices[project] = min(offers, key=lambda offer: offer[0])
        money = [
            max(0, m - prices[project] * b.get(project, 0)) for m, b in zip(money, town.ballots, strict=True)
        ]


def equal_shares(town, completion="add1", utility="cost", step=1):
    """The funded projects, the share, and the prices."""
    share = town.budget / len(town.ballots)
    prices = purchases(town, share, utility)
    while completion.startswith("add1") and town.open_to(prices):
        richer = purchases(town, share + step, utility)
        if town.cost(richer) > town.budget:
            break
        share, prices = share + step, richer
    return greedy(town, prices) if completion.endswith("greedy") else list(prices), share, prices


def phragmen(town):
    loads, funded = [Fraction(0)] * len(town.ballots), []

    def load_after(project):
        theirs = [load for load, ballot in zip(loads, town.ballots, strict=True) if project in ballot]
        return (town.costs[project] + sum(theirs)) / len(theirs)

    while town.open_to(funded):
        project = min(town.open_to(funded), key=load_after)
        if not town.fits([*funded, project]):
            break
        new = load_after(project)
        loads = [new if project in ballot else load for load, ballot in zip(loads, town.ballots, strict=True)]
        funded.append(project)
    return funded


def max_welfare(town, utility="cost"):
    """Of the best sets, the one that holds the projects of highest priority."""
    order = town.by_priority
    sets = (list(itertools.compress(order, marks)) for marks in itertools.product([1, 0], repeat=len(order)))

    def welfare(projects):
        return sum(town.votes(p) * (town.costs[p] if utility == "cost" else 1) for p in projects)

    return max(filter(town.fits, sets), key=welfare)


def ejr_plus(town, funded):
    for project in set(town.order) - set(funded):
        claims = [town.cost([project, *(p for p in funded if p in b)]) for b in town.ballots if project in b]
        for size in range(1, len(claims) + 1):
            if sum(claim <= size * town.budget / len(town.ballots) for claim in claims) >= size:
                return False
    return True
