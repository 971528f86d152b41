"""For those who train the model behind the scores: fairer data, fairer estimators, and two tests.

The estimators follow scikit-learn's conventions. Each takes the rows' protected values as
`sensitive_features`: one column, or several, whose intersections are then the groups.
"""

import importlib.util

if importlib.util.find_spec("sklearn") is None:
    raise ImportError("consensus.learn needs scikit-learn: pip install 'consensus-engine[learn]'")

from consensus.learn.factorisation import FairFactorisation
from consensus.learn.individuals import flip_test, lipschitz_test
from consensus.learn.information import InfoFair
from consensus.learn.labels import massage, resample, reweigh
from consensus.learn.neighbours import BalancedNeighbours
from consensus.learn.quantiles import Repair, repair
from consensus.learn.reduction import Reduction
from consensus.learn.thresholds import Thresholds

__all__ = [
    "BalancedNeighbours",
    "FairFactorisation",
    "InfoFair",
    "Reduction",
    "Repair",
    "Thresholds",
    "flip_test",
    "lipschitz_test",
    "massage",
    "repair",
    "resample",
    "reweigh",
]
