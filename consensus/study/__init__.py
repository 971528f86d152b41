"""Many runs: rules compared, outcomes tested for stability, the price of parity, and elections to try."""

from consensus.core.workers import workers
from consensus.study.generating import generate
from consensus.study.many import compare_files
from consensus.study.price_of_parity import frontier
from consensus.study.resampling import stability
from consensus.study.shards import read_shards
from consensus.study.side_by_side import compare

__all__ = ["compare", "compare_files", "frontier", "generate", "read_shards", "stability", "workers"]
