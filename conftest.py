import pytest

import consensus


@pytest.fixture(autouse=True)
def _names_for_examples(doctest_namespace):
    """The examples in docstrings assume `import consensus as cs` and the two kinds of profile."""
    doctest_namespace.update(
        cs=consensus, RankedProfile=consensus.RankedProfile, ApprovalProfile=consensus.ApprovalProfile
    )
