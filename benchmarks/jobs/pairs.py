from functools import partial

import numpy as np

from benchmarks.inputs import noisy_orders, pair_matrix
from benchmarks.job import Job, Side, Work, fresh


def pairwise(voters: int, candidates: int) -> Work:
    import consensus as cs

    profile = cs.RankedProfile.from_orders(noisy_orders(voters, candidates))
    return lambda: int(fresh(profile).pairwise[0, 1])


def corankco(voters: int, candidates: int) -> Work:
    from corankco import ScoringScheme
    from corankco.algorithms.pairwisebasedalgorithm import PairwiseBasedAlgorithm

    positions = np.ascontiguousarray(np.argsort(noisy_orders(voters, candidates), axis=1).T, np.int32)
    costs = partial(
        PairwiseBasedAlgorithm.pairwise_cost_matrix,
        scoring_scheme=ScoringScheme.get_unifying_scoring_scheme(),
    )
    costs(positions[:3, :3].copy())
    return lambda: int(costs(positions)[0, 1, 1])


def schulze(voters: int, candidates: int) -> Work:
    import consensus as cs

    profile = cs.RankedProfile.from_orders(noisy_orders(voters, candidates))
    return lambda: sorted(map(int, cs.schulze(fresh(profile)).tiers[0]))


def pref_voting(voters: int, candidates: int) -> Work:
    from pref_voting.margin_based_methods import beat_path
    from pref_voting.weighted_majority_graphs import MarginGraph

    pairs = pair_matrix(candidates, [(1, order) for order in noisy_orders(voters, candidates)])
    edges = [(a, b, int(margin)) for (a, b), margin in np.ndenumerate(pairs - pairs.T) if margin > 0]
    graph = MarginGraph(list(range(candidates)), edges)
    return lambda: sorted(beat_path(graph))


JOBS = [
    *(
        Job(
            f"Pairwise matrix, {size[0]:,} × {size[1]:,}",
            Side(partial(pairwise, *size)),
            Side(partial(corankco, *size), "corankco"),
            times=100,
            same_answer=True,
        )
        for size in [(100_000, 100), (1000, 1000)]
    ),
    Job(
        "Schulze, 101 × 200",
        Side(partial(schulze, 101, 200)),
        Side(partial(pref_voting, 101, 200), "pref_voting"),
        times=100,
        same_answer=True,
    ),
    Job("Schulze, 1,000 × 3,000", Side(partial(schulze, 1000, 3000)), seconds=2),
]
