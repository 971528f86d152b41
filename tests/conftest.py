import pytest
from hypothesis import HealthCheck, settings

from consensus.core.jit import Kernel

settings.register_profile(
    "quick",
    max_examples=100,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile("quick")


@pytest.fixture
def searching(monkeypatch):
    """Search even where the committees are so few that all could be scored."""
    monkeypatch.setattr("consensus.committee.search.exhaustive.MOST_CELLS", 0)


@pytest.fixture(params=["plain", "compiled"])
def both_forms(request, monkeypatch, searching):
    """Run a test twice: with every kernel interpreted, and with every kernel compiled."""
    monkeypatch.setattr(Kernel, "_worth_compiling", lambda *_: request.param == "compiled")
