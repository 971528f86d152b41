"""`fund`, and what the other commands do with a budget."""

import json

import pytest

import consensus as cs
from consensus import report, study
from tests.cli import ROOT, as_json, run

TOWN = "elections/town.pb"
FORM = "elections/projects-form.csv --ballots approval --candidates elections/projects.csv --budget 100000"


def test_a_form_gives_what_its_pabulib_file_gives():
    assert as_json(f"fund {FORM}")["payments"] == as_json(f"fund {TOWN} --rule equal-shares")["payments"]


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ("--cap 'theme=Green >= 10%'", 2, "--rule max-welfare"),
        ("--rule max-welfare --cap 'district >= 40%' --quota 'theme <= 9'", 1, "meets 'district >= 40%'."),
        ("--quota 'theme <= 50%'", 2, "--cap 'theme <= 50%'"),
        ("--cap 'theme <= 25,000'", 2, "no thousands separator"),
        ("--cap 'theme=Sprot <= 10%'", 2, "Did you mean 'Sport'?"),
        ("--completion none", 2, "greedy has no use for --completion"),
        ("--rule mes --completion none --step 5", 2, "no use for --step"),
        ("--rule mes --step 0.00001 --time-limit 0", 3, "Raise --step"),
        ("--axiom pjr", 2, "--axiom ejr+"),
        ("--budget -1", 2, "the budget cannot be '-1'"),
    ],
)
def test_a_slip_gets_one_clear_error(options, code, said):
    result = run(f"fund {TOWN} {options}")
    assert (result.exit_code, said in result.output) == (code, True), result.output


def test_floors_are_met_by_the_best_set_that_can():
    result = as_json(f"fund {TOWN} --rule max-welfare --cap 'district >= 15%'")
    assert result["status"] == "optimal"
    assert [group["total"] >= 15_000 for group in result["limits"]] == [True] * 3


def test_elect_points_to_fund_or_says_what_the_winners_cost():
    assert "consensus fund" in run(f"elect {TOWN}").output
    notes = {note["code"]: note["text"] for note in as_json(f"elect {TOWN} -k 5 --rule av")["notes"]}
    assert "cost 109,500, and the budget is 100,000" in notes["costs-ignored"]


def test_check_exits_with_1_on_an_overspent_budget():
    funded = "--funded 'Town pool repairs,Skate park' --quota 'theme <= 2'"
    assert run(f"check {TOWN} {funded}").exit_code == 0
    assert "overspends it by 16,000 EUR" in run(f"check {TOWN} {funded} --budget 50000").output
    assert run(f"check {TOWN} {funded} --budget 50000").exit_code == 1


def test_compare_gives_each_rule_only_the_options_that_it_takes():
    results = as_json(f"compare {TOWN} --rule greedy,equal-shares --completion none")["results"]
    assert results["equal-shares"]["endowment"] == pytest.approx(100_000 / 120)
    assert results["greedy"]["funded"] == as_json(f"fund {TOWN}")["funded"]
    assert "committee" in as_json(f"compare {TOWN} --rule equal-shares -k 2")["results"]["equal-shares"]


def test_many_files_get_a_row_for_each_rule():
    rows = list(study.compare_files([ROOT / TOWN], "greedy,equal-shares", axioms="ejr+").rows)
    assert [(row["seats"], row["ejr+"]) for row in rows] == [(5, False), (7, True)]


def test_stability_keeps_the_points():
    from consensus.profile.sheet import ScoreSheet

    sheet = ScoreSheet.from_scores([{"Pool": 9, "Trees": 0}, {"Pool": 1, "Trees": 2}], weights=[300, 700])
    result = cs.fund(sheet.with_attributes({"cost": [1, 1]}), "greedy", budget=1)
    assert study.stability(result, samples=20).chances == {"Pool": 1, "Trees": 0}


@pytest.mark.parametrize("given", [TOWN, FORM])
def test_a_published_folder_is_counted_again(tmp_path, given):
    folder = tmp_path / "results"
    assert (
        run(f"fund {given} --rule equal-shares --cap 'theme=Sport <= 30%' --publish {folder}").exit_code == 0
    )
    ballots = (folder / "ballots.pb").read_text("utf-8")
    assert "theme" in ballots
    assert "district" not in ballots
    assert run(f"check {folder}").exit_code == 0
    assert json.loads((folder / "result.json").read_text("utf-8"))["cost"] == 96_500
    (folder / "ballots.pb").write_text(ballots.replace(";24000;", ";34000;"), "utf-8")
    assert run(f"check {folder}").exit_code == 1


def test_weighted_ballots_are_published_with_a_table_of_costs(tmp_path):
    profile = cs.ApprovalProfile.from_sets({("Pool",): 2.5, ("Trees",): 1}).with_attributes(
        {"cost": [6.5, 4]}
    )
    cs.publish(cs.fund(profile, budget=10), tmp_path / "results")
    assert cs.check_published(tmp_path / "results").agrees


@pytest.mark.parametrize("rule", ["greedy", "greedy-no-skip", "equal-shares", "phragmen", "max-welfare"])
def test_the_page_says_why_each_project_lost(rule):
    town = cs.read(ROOT / TOWN)
    town = town.with_attributes({"district": ["<b>North", *town.attributes["district"][1:]]})
    result = cs.fund(town, rule)
    page = report.as_html(result)
    assert page.count("votes, and costs") == len(result.unfunded)
    assert "Spending by district" in page
    assert "<b>North" not in page


@pytest.mark.parametrize("heading", ["Votes", "Projects"])
def test_one_column_that_is_headed_like_a_section_is_a_table(tmp_path, heading):
    path = tmp_path / "form.csv"
    path.write_text(f"{heading}\nPool\nPool\nTrees\n")
    assert as_json(f"elect {path} -k 1 --column list={heading}")["committee"] == ["Pool"]
