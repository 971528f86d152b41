import importlib
import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import consensus as cs
from consensus import study
from consensus.run.catalog import RULES
from consensus.study.draws import resampled
from tests.cli import as_json, run
from tests.rules import ON_BALLOTS

PANEL = "elections/panel.soc --candidates elections/people.csv"


def test_the_chance_of_a_seat_is_the_binomial_one_with_ties_by_lot():
    votes = cs.ApprovalProfile.from_sets({("Ash",): 6, ("Elm",): 4})
    exactly = [math.comb(10, n) * 0.6**n * 0.4 ** (10 - n) for n in range(11)]
    chances = study.stability(cs.seq_phragmen(votes, seats=1), samples=1500).chances
    assert float(chances["Ash"]) == pytest.approx(sum(exactly[6:]) + exactly[5] / 2, abs=0.035)
    assert sum(chances.values()) == 1


def test_the_seed_decides_and_the_workers_do_not(monkeypatch):
    result = cs.kemeny(study.generate("mallows", voters=9, candidates=6))
    alone = study.stability(result, samples=60, seed=1)
    assert sum(alone.chances.values()) == alone.top == 3
    assert study.stability(result, samples=60, seed=2).chances != alone.chances
    monkeypatch.setattr(importlib.import_module("consensus.study.recounts"), "WORTH_SHARING", 0)
    with ThreadPoolExecutor(2) as executor:
        assert study.stability(result, samples=60, seed=1, executor=executor).to_dict() == alone.to_dict()


def test_recounts_keep_the_quotas_and_the_parity_limit():
    club = "elections/club.blt --candidates elections/members.csv --sitting Ash"
    chances = as_json(f"elect {club} -k 2 --quota 'gender=M <= 1' --stability --samples 30")["stability"][
        "chances"
    ]
    assert (chances["Cedar"], chances["Fir"], "Ash" in chances) == (0, 0, False)
    votes = cs.RankedProfile.from_orders([["A", "B", "C", "D"]]).with_attributes({"team": "XXYY"})
    assert study.stability(cs.fair_borda(votes, parity=0.5), samples=5).intervals["C"] == (2, 2)


def test_a_huge_weight_is_that_many_voters():
    votes = cs.RankedProfile.from_orders({("A", "B"): 10**30 + Fraction(1, 3), ("B", "A"): 2 * 10**30})
    drawn = resampled(votes, np.random.default_rng(0))
    assert [float(weight / 10**30) for weight, _ in drawn.listed()] == pytest.approx([2, 1], rel=1e-6)
    assert drawn.listed() != votes.listed()


def test_the_time_limit_ends_it_and_says_so():
    found = as_json(f"rank {PANEL} --rule borda --stability --samples 100000 --time-limit 0 --workers 1")
    assert found["stability"]["samples"] < 100000
    assert "fewer-samples" in [note["code"] for note in found["notes"]]


@pytest.mark.parametrize(
    "options", ["--stability --samples 0", "--stability --top 9", "--seed 3", "--frontier"]
)
def test_bad_options_are_one_error(options):
    result = run(f"rank elections/panel.soc {options}")
    assert (result.exit_code, result.output.count("\n")) == (2, 1)


@pytest.mark.parametrize("name", ON_BALLOTS)
def test_every_rule_can_be_recounted(name):
    rule = RULES[name]
    votes = study.generate(voters=8, candidates=4, ballots=rule.ballots)
    result = cs.elect(votes, rule.example if name == "thiele" else name, seats=1 if rule.one_seat else 2)
    assert sum(study.stability(result, samples=2).chances.values()) == result.seats


def test_samples_in_which_the_axiom_cannot_be_met_are_counted_apart():
    votes = cs.ApprovalProfile.from_sets({("A",): 4, ("B",): 3, ("C",): 3}).with_attributes({"g": "MFF"})
    found = study.stability(cs.elect(votes, seats=2, quotas="g=F >= 2", require="jr"), samples=40)
    assert ([note.code for note in found.notes], found.chances["B"]) == (["samples-impossible"], 1)


def test_ears_threshold_follows_the_valid_votes():
    votes = cs.RankedProfile.from_orders({("A", "B"): 6, ("B",): 3, (): 4})
    assert study.stability(cs.ear(votes, seats=1, threshold=9), samples=30).samples == 30
