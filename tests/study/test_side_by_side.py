import signal

import pytest

import consensus as cs
from consensus import study
from consensus.run.catalog import RANKING_RULES
from consensus.study import side_by_side
from tests.cli import ROOT, as_json, run
from tests.rules import ON_BALLOTS


def test_without_seats_every_ranking_rule_ranks():
    results = as_json("compare elections/panel.soc")["results"]
    assert list(results) == [name for name in RANKING_RULES if name in ON_BALLOTS]
    for rule, result in results.items():
        assert result["ranking"] == as_json(f"rank elections/panel.soc --rule {rule}")["ranking"]


def test_each_committee_has_its_own_verdicts():
    votes = cs.read(ROOT / "elections/board.cat", candidates=ROOT / "elections/members.csv")
    options = {"seats": 3, "axioms": "jr,ejr", "quotas": "gender=F >= 2"}
    for rule, result in study.compare(votes, "pav,seq-phragmen", **options).results.items():
        alone = cs.elect(votes, rule, **options)
        assert (result.committee, result.axioms) == (
            alone.committee,
            {n: alone.axioms[n] for n in ("jr", "ejr")},
        )


@pytest.mark.parametrize(("file", "seats"), [("club.blt", 3), ("garden.cat", 3), ("panel.soc", None)])
def test_workers_can_send_back_any_rules_result(monkeypatch, file, seats):
    votes = cs.read(ROOT / "elections" / file)
    here = study.compare(votes, seats=seats)
    monkeypatch.setattr(side_by_side, "WORTH_SHARING", 0)
    with study.workers(2) as executor:
        assert study.compare(votes, seats=seats, executor=executor).to_dict() == here.to_dict()
    assert here.errors == {}


def test_a_rule_that_fails_does_not_stop_the_others():
    found = as_json("compare elections/club.blt --rule stv,pav")
    assert (list(found["results"]), list(found["errors"])) == (["scottish-stv"], ["pav"])


@pytest.mark.parametrize(
    "options", ["--rule pav", "--rule kemmeny", "--axiom x", "-k 0", "-k 2 --parity 0.1", "--out x.txt"]
)
def test_bad_options_are_one_error(options):
    result = run(f"compare elections/club.blt {options}")
    assert (result.exit_code, result.output.count("\n")) == (2, 1)


def test_rules_and_axioms_may_have_arguments_or_be_all():
    command = "compare elections/garden.cat -k 2 --rule thiele:1,1/4,av --axiom core:2,all"
    results = as_json(command)["results"]
    assert list(results) == ["thiele:1,1/4", "av"]
    assert {"core:2", "jr", "pareto"} <= set(results["av"]["axioms"])
    assert "core:2" in run(command).stdout


def test_ctrl_c_keeps_the_best_so_far_and_the_rules_before_it():
    votes = study.generate(voters=500, candidates=60, ballots="approval")

    def interrupt(progress):
        if progress.best is not None:
            signal.raise_signal(signal.SIGINT)

    with cs.interruptible(), cs.watch(interrupt):
        found = study.compare(votes, "av,pav,cc", seats=12)
    assert [result.status for result in found.results.values()] == ["optimal", "bounded"]
    assert found.notes[-1].text == "Stopped before counting by cc."
