import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import study
from consensus.study import models
from tests.cli import as_json, run


@given(
    st.sampled_from(list(models.MODELS)),
    st.integers(1, 20),
    st.integers(1, 12),
    st.booleans(),
    st.integers(0, 9),
)
def test_every_model_gives_a_whole_election_again_from_its_seed(model, voters, size, ranked, seed):
    kind = "ranked" if ranked and models.MODELS[model].ranks else "approval"
    one, again = (
        study.generate(model, voters=voters, candidates=size, ballots=kind, seed=seed) for _ in "12"
    )
    assert (one.kind, one.voters, len(one.candidates), one.notes) == (kind, voters, size, ())
    assert one.ballots.lengths.min() >= (size if kind == "ranked" else 1)
    assert one.listed() == again.listed()


@pytest.mark.usefixtures("both_forms")
@pytest.mark.parametrize("phi", [0.3, 0.8, 1])
def test_mallows_orders_are_as_likely_as_the_model_says(phi):
    drawn = Counter(
        map(tuple, models.mallows(np.random.default_rng(0), (1, 20_000, 4), phi).orders[0].tolist())
    )
    weights = {
        o: phi ** sum(a > b for a, b in itertools.combinations(o, 2))
        for o in itertools.permutations(range(4))
    }
    for order, weight in weights.items():
        assert drawn[order] / 20_000 == pytest.approx(weight / sum(weights.values()), abs=0.01)


def test_two_urn_voters_agree_as_often_as_the_model_says():
    random = np.random.default_rng(0)
    urns = models.urn(random, (3000, 6, 9), alpha=0.5).orders
    assert np.mean([(orders[2] == orders[5]).all() for orders in urns]) == pytest.approx(1 / 3, abs=0.03)


def test_voters_on_a_line_put_only_its_ends_last():
    orders = models.euclidean(np.random.default_rng(0), (1, 500, 8), dimensions=1).orders[0]
    assert len(set(orders[:, -1])) == 2


def test_party_lists_do_not_overlap():
    votes = study.generate("party-list", voters=2000, candidates=7, ballots="approval", parties=3)
    assert sorted(names for _, names in votes.listed()) == [["C1", "C2", "C3"], ["C4", "C5"], ["C6", "C7"]]


def test_bias_runs_from_blind_to_one_group_wholly_first():
    def share(bias):
        votes = study.generate("mallows", voters=50, candidates=200, attributes={"g": "MF"}, bias=bias)
        return cs.rank(votes, "borda").fairness.fpr["g"]["M"]

    assert 0.4 < share(0) < 0.6 < share(0.3) < share(0.6) < 0.99 < share(1)


def test_the_command_writes_what_the_library_draws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = "--model urn --alpha 0.2 -n 40 -m 6 --ballots approval --attribute g=M,F --bias 0.5"
    assert as_json(f"generate votes --count 2 --seed 9 {options}")["written"] == [
        str(Path("votes/09.cat")),
        str(Path("votes/10.cat")),
        "votes-candidates.csv",
    ]
    drawn = study.generate(
        "urn",
        alpha=0.2,
        voters=40,
        candidates=6,
        ballots="approval",
        attributes={"g": "MF"},
        bias=0.5,
        seed=10,
    )
    written = cs.read("votes/10.cat", candidates="votes-candidates.csv")
    assert (written.listed(), written.attributes) == (drawn.listed(), drawn.attributes)
    assert [run(f"generate votes/10.cat {force}").exit_code for force in ("", "--force")] == [2, 0]


@pytest.mark.parametrize(
    "options",
    [
        "--model malows",
        "--phi 0.5",
        "--model mallows --phi nan",
        "--model party-list --parties 11",
        "--model nearby",
        "-n 0",
        "-n 1000000000000",
        "--length 11",
        "--length 2",
        "-k 11",
        "--seed -1",
        "--bias 0.5",
        "--attribute gender",
        "--attribute g=M,m",
    ],
)
def test_bad_options_are_one_error_and_write_nothing(tmp_path, options):
    result = run(f"generate {(tmp_path / 'x.soc').as_posix()} {options}")
    assert (result.exit_code, result.output.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
