"""Small random elections, drawn far faster than Hypothesis can, and with no leaning to the trivial."""

from collections.abc import Callable, Iterator
from random import Random

from consensus.testing.elections import ApprovalElection, Election, RankedElection

_TINY_DRAWS = 600
_TINY_SIZES = (3, 4, 4)
_SIZES = (4, 5, 5, 6, 6, 7, 7, 8)
# Equal and nearly equal weights make the close calls on which most rules slip.
_WEIGHT_RANGES = ((1, 1), (1, 4), (1, 9), (4, 9), (10, 20), (1, 40))


def random_elections(draw: Callable[[Random, int], Election], random: Random) -> Iterator[Election]:
    """Elections without end. The first are tiny, so that a tiny counter-example is found if there is one."""
    for _ in range(_TINY_DRAWS):
        yield draw(random, random.choice(_TINY_SIZES))
    while True:
        yield draw(random, random.choice(_SIZES))


def random_approvals(random: Random, size: int) -> ApprovalElection:
    """Noisy party lists, two sides that cut across the voters, or any sets."""
    return random.choice([_party_lists, _crossing_sides, _any_sets])(random, size)


def random_rankings(random: Random, size: int) -> RankedElection:
    """Orders that are complete and strict, or else short, or else with ties."""
    shape = random.choice(["complete", "complete", "short", "tied"])
    orders = []
    for _ in range(random.randint(2, size + 3)):
        length = random.randint(1, size) if shape == "short" else size
        tiers: list[list[int]] = []
        for candidate in random.sample(range(size), length):
            if tiers and shape == "tied" and random.random() < 0.3:
                tiers[-1].append(candidate)
            else:
                tiers.append([candidate])
        orders.append(tiers)
    weights = _weights(random, len(orders))
    return RankedElection(size, list(zip(weights, orders, strict=True)), seats=random.randint(1, size - 1))


def _weights(random: Random, ballots: int) -> list[int]:
    least, most = random.choice(_WEIGHT_RANGES)
    return [random.randint(least, most) for _ in range(ballots)]


def _party_lists(random: Random, size: int) -> ApprovalElection:
    """One large party and several small ones, so that proportionality is at stake."""
    largest = random.randint(1, size - 1)
    parties = [0] * largest + [random.randint(1, size) for _ in range(size - largest)]
    random.shuffle(parties)
    slates = [{c for c in range(size) if parties[c] == party} for party in sorted(set(parties))]
    weights = _weights(random, len(slates))
    weights[0] *= random.randint(1, 2 * largest)
    ballots = list(zip(weights, slates, strict=True))
    for weight in _weights(random, random.choice([0, 0, 1, 3])):
        ballots.append((weight, random.choice(slates) ^ {random.randrange(size)}))
    return ApprovalElection(size, ballots, random.randint(max(2, size - 3), size - 1))


def _crossing_sides(random: Random, size: int) -> ApprovalElection:
    """Nearly every voter approves one candidate of each side. Rules that elect in turn go astray on these."""
    everyone = random.sample(range(size), size)
    left = everyone[: size // 2]
    right = everyone[size // 2 :]
    pairs = [{one, other} for one in left for other in right]
    ballots = list(zip(_weights(random, len(pairs)), pairs, strict=True))
    ballots += [(1, {candidate}) for candidate in random.sample(everyone, random.randint(1, 2))]
    return ApprovalElection(size, ballots, len(right))


def _any_sets(random: Random, size: int) -> ApprovalElection:
    longest = random.randint(2, size - 1)
    ballots = [
        (weight, set(random.sample(range(size), random.randint(1, longest))))
        for weight in _weights(random, random.randint(1, size + 3))
    ]
    return ApprovalElection(size, ballots, random.randint(1, size - 1))
