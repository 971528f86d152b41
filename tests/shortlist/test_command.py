import csv

import pytest

from tests.cli import as_json, run

SCORES = "elections/applicants.csv --score total"
RULES = [
    "",
    "--quota 'gender=F >= 40%' --quota 'region >= 25%' --every-prefix --rounding outward",
    "--probability first_generation --quota 'first_generation >= 40%'",
    "--rule fair-star --target 'gender=F: 50%' --alpha 0.2",
    "--rule leximin --igf aggregated --quota 'gender=F >= 50%'",
    "--rule calibrated --calibration 0.9 --target equal",
    "--rule exposure --exposure merit --seed 3",
    "--rule plain",
]


@pytest.mark.parametrize("options", RULES)
def test_every_rule_prints_what_its_json_holds(options):
    result, text = (
        as_json(f"shortlist {SCORES} -k 6 {options}"),
        run(f"shortlist {SCORES} -k 6 {options}").stdout,
    )
    assert [line.split()[1] for line in text.splitlines()[3:9]] == result["ranking"]
    assert len(set(result["ranking"])) == 6
    assert set(result["fairness"]["ndkl"]) == set(result["fairness"]["arp"]) == {"gender", "region"}
    assert sum(result["fairness"]["intersections"]["selected"].values()) == 6


def test_the_exit_codes():
    assert run(f"shortlist {SCORES} -k 20 --target 'gender=F: 90%'").exit_code == 1
    assert run(f"shortlist {SCORES} -k 20 --unranked last").exit_code == 2
    overlapping = "--quota 'gender=F >= 4' --quota 'region=South >= 5'"
    assert run(f"shortlist {SCORES} -k 6 {overlapping} --time-limit 0").exit_code == 3


def test_ballots_in_place_of_scores():
    panel = "elections/panel.soc --candidates elections/people.csv"
    result = as_json(f"shortlist {panel} --rank-by borda --rule plain -k 3")
    assert result["ranking"] == as_json(f"rank {panel} --rule borda")["ranking"][:3]
    assert result["options"]["rank_by"] == "borda"


def test_check_agrees_with_shortlist_and_finds_the_broken_prefix(tmp_path):
    chosen = as_json(f"shortlist {SCORES} -k 6 --quota 'gender=F >= 50%'")
    (path := tmp_path / "ours.txt").write_text("\n".join(chosen["ranking"]))
    command = f"check {SCORES} --ranking {path} --quota 'gender=F >= 50%'"
    assert as_json(command)["fairness"] == chosen["fairness"]
    assert as_json(f"{command} --every-prefix --rounding outward", 1)["quotas"]["groups"][0]["broken_at"] == 2
    assert "The parity limit is broken" in run(f"{command} --parity 0.1").stdout
    assert run(f"{command} --axiom jr").exit_code == 2


def test_check_audits_a_ranking_of_ballots(tmp_path):
    (path := tmp_path / "ours.txt").write_text("Ash\nElm\nCedar\nMaple\nBirch\nFir\nHazel\nLarch")
    text = run(f"check elections/panel.soc --candidates elections/people.csv --ranking {path} -k 4").stdout
    assert "By gender & region, F & North is selected at 0% of the rate" in text


def test_the_page_and_the_spreadsheet_keep_names_as_text(tmp_path):
    scores, page, sheet = (tmp_path / name for name in ("scores.csv", "page.html", "sheet.csv"))
    scores.write_text("name,score,team\n=1+1,3,<i>$a$\n<script>,2,<i>$a$\nFir,1,\x1b[2Jb\n")
    text = run(f"shortlist {scores} -k 3 --encoding utf-8 --report {page} --csv {sheet}").stdout
    html = page.read_text("utf-8")
    assert "Along the ranking: team" in html
    assert html.count("<svg") == 1
    assert not any(unsafe in html for unsafe in ("<script>", "<i>", "\x1b"))
    assert "\x1b" not in text
    assert [row["candidate"] for row in csv.DictReader(sheet.read_text().splitlines())] == [
        "'=1+1",
        "<script>",
        "Fir",
    ]
