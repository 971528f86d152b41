"""That the harness still fits the inputs that are not ballots."""

import pytest

import consensus as cs
from tests.fuzz.commands import POOL, TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_seed_is_accepted(name):
    assert all(TARGETS[name].run(b"\0" + seed) for seed in TARGETS[name].seeds)


@pytest.mark.parametrize("row", ["sex,F,5,4", "sex,F,45%,46%"])
def test_a_quota_whose_least_is_above_its_most(row, tmp_path):
    (quotas := tmp_path / "quotas.csv").write_text(f"category,feature,min,max\n{row}\n")
    with pytest.raises(cs.InfeasibleError, match="loosening"):
        cs.draw(POOL, seats=8, quota_table=quotas)
