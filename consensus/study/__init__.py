"""Many runs: rules compared, outcomes tested for stability, the price of parity, elections to try,
and models of what a selection does in the long run.
"""

from consensus.core.workers import workers
from consensus.study.generating import generate
from consensus.study.long_run.admitting import admission
from consensus.study.long_run.inheriting import generations
from consensus.study.long_run.qualifying import Population, qualification
from consensus.study.many import compare_files
from consensus.study.price_of_parity import frontier
from consensus.study.resampling import stability
from consensus.study.shards import read_shards
from consensus.study.side_by_side import compare

__all__ = [
    "Population",
    "admission",
    "compare",
    "compare_files",
    "frontier",
    "generate",
    "generations",
    "qualification",
    "read_shards",
    "stability",
    "workers",
]
