"""Score sheets for the tests."""

import numpy as np
from hypothesis import strategies as st

_SCORES = st.dictionaries(st.sampled_from("ABCDEF"), st.integers(-4, 20).map(lambda halves: halves / 2))
sheets = st.lists(_SCORES, min_size=1, max_size=5).filter(any)


def panel(seed=0, candidates=40, judges=12, each=3):
    """True qualities, and a sheet from judges of differing harshness."""
    random = np.random.default_rng(seed)
    truth = {f"c{number:03}": random.normal(5.5, 1.5) for number in range(candidates)}
    offsets, sheet = random.normal(0, 1, judges), [{} for _ in range(judges)]
    for name, quality in truth.items():
        for judge in random.choice(judges, each, replace=False):
            sheet[judge][name] = round(quality + offsets[judge] + random.normal(), 1)
    return truth, sheet


def written(folder, name, header, rows):
    path = folder / name
    path.write_text("\n".join(",".join(map(str, row)) for row in [header.split(","), *rows]))
    return path


def as_long_table(folder, sheet):
    rows = [(f"Judge {n}", *score) for n, scores in enumerate(sheet) for score in scores.items()]
    return written(folder, "reviews.csv", "reviewer,applicant,score", rows)
