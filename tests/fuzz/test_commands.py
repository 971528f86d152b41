"""That the harness still fits the inputs that are not ballots."""

import pytest

from tests.fuzz.commands import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_seed_is_accepted(name):
    assert all(TARGETS[name].run(b"\0" + seed) for seed in TARGETS[name].seeds)
