"""An outcome for each of many queries or users."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.job import Job, Side, Work
from benchmarks.jobs.memory import traced_peak

QUERIES, SYSTEMS, DEPTH, DOCUMENTS = 1000, 4, 250, 200_000
USERS, ITEMS, K = 100_000, 100, 20
SMALL = np.arange(ITEMS) % 8 == 0
FAIR = {
    "a quota": {"quotas": "seller=small >= 20%"},
    "a quota on every prefix": {"quotas": "seller=small >= 20%", "every_prefix": True},
    "DetConstSort": {"targets": {"seller=small": 0.2}},
    "FA*IR": {"rule": "fair-star", "targets": {"seller=small": 0.3}},
}


def runs():
    """A million rows, in which each system ranks half of a query's 500 documents."""
    import pandas as pd

    random = np.random.default_rng(3)
    pools = np.array([random.choice(DOCUMENTS, 2 * DEPTH, replace=False) for _ in range(QUERIES)])
    scores = random.normal(size=(QUERIES, 1, 2 * DEPTH)) + random.normal(size=(QUERIES, SYSTEMS, 2 * DEPTH))
    best = np.argsort(-scores)[:, :, :DEPTH]
    queries, systems, _ = np.indices(best.shape)
    columns = {"query": ("q", queries), "system": ("s", systems), "doc": ("d", pools[queries, best])}
    texts = {
        key: [f"{prefix}{n}" for n in numbers.ravel().tolist()] for key, (prefix, numbers) in columns.items()
    }
    return pd.DataFrame(texts | {"score": np.take_along_axis(scores, best, axis=2).ravel()})


def fuse(rule: str = "rrf") -> Work:
    import consensus as cs

    frame = runs()
    return lambda: round(float(cs.rank(frame, rule, by="query").listing.scores.sum()), 4)


def pandas_rrf() -> Work:
    frame = runs()

    def work() -> float:
        ranks = frame.groupby(["query", "system"])["score"].rank(method="min", ascending=False)
        sums = frame.assign(score=1 / (60 + ranks)).groupby(["query", "doc"], as_index=False)["score"].sum()
        return round(float(sums.sort_values(["query", "score"], ascending=[True, False])["score"].sum()), 4)

    return work


def ranx_rrf(from_files: bool = False) -> Work:
    import ranx

    def fused(read: list):
        return ranx.fuse(read, norm=None, method="rrf")

    def of_frames(frame) -> int:
        parts = [part.astype({"query": object, "doc": object}) for _, part in frame.groupby("system")]
        return len(fused([ranx.Run.from_df(part, "query", "doc", "score") for part in parts]))

    def of_files(paths: list[str]) -> None:
        fused([ranx.Run.from_file(path, "trec") for path in paths]).save(f"{paths[0]}.out", "trec")

    frame = runs()
    of_frames(frame[: 5 * SYSTEMS * DEPTH])  # so that it has compiled
    return partial(of_files, run_files()) if from_files else partial(of_frames, frame)


def run_files() -> list[str]:
    folder, paths = tempfile.TemporaryDirectory(), []
    _FOLDERS.append(folder)
    for system, part in runs().groupby("system"):
        paths.append(str(Path(folder.name, f"{system}.run")))
        lines = part.assign(q0="Q0", rank=part.groupby("query").cumcount() + 1)
        lines[["query", "q0", "doc", "rank", "score", "system"]].to_csv(
            paths[-1], sep=" ", header=False, index=False
        )
    return paths


def fuse_files() -> Work:
    import consensus as cs
    from consensus.report.long_table import long_table

    paths = run_files()
    return lambda: Path(f"{paths[0]}.out").write_bytes(long_table(cs.rank(paths, by="query"), ".run")[0])


def user_scores() -> np.ndarray:
    return np.random.default_rng(5).random((USERS, ITEMS)) - 0.1 * SMALL


def lists(options: dict) -> Work:
    from consensus import batch

    scores, sellers = user_scores(), {"seller": np.where(SMALL, "small", "large")}
    return lambda: int(batch.shortlist(scores, K, attributes=sellers, **options).orders.sum())


def lists_from_a_frame() -> Work:
    import pandas as pd

    import consensus as cs

    users, items = np.indices((USERS, ITEMS)).reshape(2, -1)
    sellers = pd.Categorical.from_codes(SMALL[items].astype(int), ["large", "small"])
    frame = pd.DataFrame({"user": users, "item": items, "seller": sellers, "score": user_scores().ravel()})
    return lambda: int(cs.shortlist(frame, K, by="user", **FAIR["a quota"]).listing.items.sum())


def numpy_quota() -> Work:
    """The best four from small sellers, and the best of all the rest."""
    scores = user_scores()

    def work() -> int:
        orders = np.argsort(-scores, axis=1, kind="stable")
        reserved = SMALL[orders] & (np.cumsum(SMALL[orders], axis=1) <= K // 5)
        chosen = reserved | (np.cumsum(~reserved, axis=1) <= K - K // 5)
        return int(orders[chosen].reshape(USERS, K).sum())

    return work


def amortised(rounds: int, quality: float) -> Work:
    import consensus as cs

    numbers, items = np.indices((rounds, ITEMS)).reshape(2, -1)
    table = {"round": numbers, "item": items, "score": user_scores()[:rounds].ravel() + 0.1}
    return lambda: cs.shortlist(table, 10, by="round", rule="amortised", quality=quality).unfairness


def peaks() -> Work:
    sizes = [user_scores().nbytes, runs().memory_usage(deep=True).sum()]
    works = [lists(FAIR["a quota"]), fuse()]
    return lambda: [
        round(float(traced_peak(work) / size), 1) for work, size in zip(works, sizes, strict=True)
    ]


_FOLDERS: list[tempfile.TemporaryDirectory] = []  # removed when the process ends
_RRF = "RRF by query, 1,000,000 rows"
_NUMPY = Side(numpy_quota, label="numpy, for one quota")
JOBS = [
    Job(f"{_RRF}, from a frame", Side(fuse), Side(ranx_rrf, "ranx", cap=600), times=5),
    Job(
        f"{_RRF}, beside pandas",
        Side(fuse),
        Side(pandas_rrf, label="a group-by"),
        times=1 / 3,
        same_answer=True,
    ),
    Job(
        f"{_RRF}, TREC files in and out",
        Side(fuse_files),
        Side(partial(ranx_rrf, True), "ranx", cap=600),
        times=2,
    ),
    *(Job(f"{rule} by query, 1,000,000 rows", Side(partial(fuse, rule))) for rule in ("borda", "combmnz")),
    *(
        Job(
            f"Top {K} of {ITEMS} for {USERS:,} users: {name}",
            Side(partial(lists, options)),
            _NUMPY,
            times=1 / 3,
            same_answer=name == "a quota",
        )
        for name, options in FAIR.items()
    ),
    Job(
        "The same quota, from a frame of 10,000,000 rows", Side(lists_from_a_frame), _NUMPY, same_answer=True
    ),
    Job(f"Amortised attention, 10 of {ITEMS}, 20,000 rounds", Side(partial(amortised, 20_000, 0))),
    Job("The same with a quality of 0.9, 50 rounds", Side(partial(amortised, 50, 0.9), once=True)),
    Job(
        "Memory of users and queries",
        Side(peaks, once=True),
        accept=("3× the input, [an array of users, a frame of runs]", lambda shares: max(shares) <= 3),
    ),
]
