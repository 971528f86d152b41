"""What a newcomer gets wrong is met with the way forward."""

import tomllib

import pytest

import consensus as cs
from tests.cli import ROOT, run


def test_the_starter_leaves_out_a_question_that_each_voter_answers_differently(tmp_path):
    rows = ["a@example.org,Alder,Ash", "b@example.org,Beech,Elm", "c@example.org,Cherry,Ash"]
    (tmp_path / "form.csv").write_text("\n".join(["Email,What is your surname?,Chair", *rows]))
    starter = tomllib.loads(run(f"meeting {tmp_path / 'form.csv'}").stdout)
    assert [contest["question"] for contest in starter["contest"]] == ["Chair"]


def test_a_contest_is_found_in_any_letter_case():
    meeting = cs.meeting(ROOT / "elections/agm.toml")
    assert meeting["chair"] is meeting["Chair"]
    with pytest.raises(cs.InputError, match="Did you mean 'Chair'"):
        meeting["Chiar"]


def test_a_path_that_needs_options_points_to_read():
    with pytest.raises(cs.InputError, match=r"go to consensus\.read"):
        cs.elect(ROOT / "elections/agm.csv", seats=1)
