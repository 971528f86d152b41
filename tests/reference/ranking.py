import itertools
from fractions import Fraction


def places(size, tiers, unranked=None):
    """For each candidate, how many are strictly above; `unranked` replaces that for those left off."""
    place, above = {}, 0
    for tier in tiers:
        place |= dict.fromkeys(tier, above)
        above += len(tier)
    return [place.get(candidate, above if unranked is None else unranked) for candidate in range(size)]


def pairwise(election):
    size = election.size
    pairs = [[0] * size for _ in range(size)]
    for weight, tiers in election.ballots:
        place = places(size, tiers, size)
        for a, b in itertools.product(range(size), repeat=2):
            if place[a] < place[b] and (election.unranked == "last" or place[b] < size):
                pairs[a][b] += weight
    return pairs


def disagreement(pairs, order):
    return sum(pairs[lower][upper] for upper, lower in itertools.combinations(order, 2))


def best(outcomes, score):
    scores = {outcome: score(outcome) for outcome in outcomes}
    top = max(scores.values(), default=None)
    return sorted(outcome for outcome, value in scores.items() if value == top)


def kemeny(election):
    pairs = pairwise(election)
    return best(itertools.permutations(range(election.size)), lambda order: -disagreement(pairs, order))


def borda_scores(election):
    pairs, total, everyone = pairwise(election), sum(w for w, _ in election.ballots), range(election.size)
    return [
        sum(pairs[a][b] + Fraction(total - pairs[a][b] - pairs[b][a], 2) for b in everyone if b != a)
        for a in everyone
    ]


def _tiers(scores):
    return [
        [c for c, score in enumerate(scores) if score == level] for level in sorted(set(scores), reverse=True)
    ]


def borda(election):
    return _tiers(borda_scores(election))


def copeland(election):
    pairs, everyone = pairwise(election), range(election.size)
    return _tiers(
        [sum((pairs[a][b] > pairs[b][a]) - (pairs[a][b] < pairs[b][a]) for b in everyone) for a in everyone]
    )


def _widest_paths(election, strength):
    pairs, everyone = pairwise(election), range(election.size)
    path = {
        (a, b): (pairs[a][b] - (strength == "margin") * pairs[b][a]) * (pairs[a][b] > pairs[b][a])
        for a, b in itertools.product(everyone, repeat=2)
    }
    for via, a, b in itertools.product(everyone, repeat=3):
        path[a, b] = max(path[a, b], min(path[a, via], path[via, b]))
    return path


def schulze_orders(election):
    path = _widest_paths(election, "votes")
    return [
        order
        for order in itertools.permutations(range(election.size))
        if not any(path[b, a] > path[a, b] for a, b in itertools.combinations(order, 2))
    ]


def schulze(election, strength="votes"):
    path, left, tiers = _widest_paths(election, strength), list(range(election.size)), []
    while left:
        tiers.append([b for b in left if not any(path[a, b] > path[b, a] for a in left)])
        left = [c for c in left if c not in tiers[-1]]
    return tiers


def minimax(election):
    pairs, everyone = pairwise(election), range(election.size)
    return _tiers([min((pairs[a][b] - pairs[b][a] for b in everyone if b != a), default=0) for a in everyone])


def first_places(election):
    firsts = [(weight, tiers[0]) for weight, tiers in election.ballots if tiers]
    return [sum(Fraction(w) / len(tier) for w, tier in firsts if c in tier) for c in range(election.size)]


def plurality(election):
    return _tiers(first_places(election))


def rrf_scores(election):
    size = election.size
    listed = [(weight, places(size, tiers, size)) for weight, tiers in election.ballots]
    return [sum(Fraction(w) / (61 + place[c]) for w, place in listed if place[c] < size) for c in range(size)]


def rrf(election):
    return _tiers(rrf_scores(election))


def ranked_pairs(election, favoured):
    pairs, above = pairwise(election), {(c, c) for c in favoured}
    majorities = [(a, b) for a in favoured for b in reversed(favoured)]
    for a, b in sorted(majorities, key=lambda pair: pairs[pair[1]][pair[0]] - pairs[pair[0]][pair[1]]):
        if (b, a) not in above:
            above |= {(x, y) for x in favoured for y in favoured if (x, a) in above and (b, y) in above}
    return tuple(sorted(favoured, key=lambda c: sum((other, c) in above for other in favoured)))


def smith_set(election):
    pairs, everyone = pairwise(election), range(election.size)
    sets = (s for size in everyone for s in itertools.combinations(everyone, size + 1))
    return next(s for s in sets if all(pairs[a][b] > pairs[b][a] for a in s for b in everyone if b not in s))
