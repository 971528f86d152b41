"""A meeting from a form: the roll, single choices, motions, and the file that describes it."""

import csv
import os
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.run.agenda import _OF_A_CONTEST
from tests.cli import as_json, run


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def members_last_rows(folder):
    roll = set((folder / "roll.csv").read_text().split())
    with open(folder / "agm.csv", newline="") as file:
        rows = {row["Email Address"].lower(): row for row in csv.DictReader(file)}
    return [row for address, row in rows.items() if address in roll]


def test_each_contest_counts_each_members_last_row(agm):
    keys, rows = as_json("meeting agm.toml"), members_last_rows(agm)
    assert keys["turnout"] == {"received": 45, "not_on_roll": 2, "superseded": 3, "counted": 40, "roll": 60}
    chair, board, motion = keys["contests"]
    votes = Counter(row["Chair"] for row in rows)
    assert (chair["abstained"], chair["scores"]) == (votes.pop("Abstain"), votes)
    votes = Counter(row["Motion 1"] for row in rows)
    assert [motion[key] for key in ("for", "against", "abstained")] == [
        votes[k] for k in ("For", "Against", "Abstain")
    ]
    firsts = Counter(key[7:-1] for row in rows for key, cell in row.items() if cell == "1")
    assert +Counter(board["stages"][0]["tallies"]) == firsts
    alone = as_json("elect agm.csv --question Board --roll roll.csv --repeats last -k 3 --rule ers97")
    assert (alone["stages"], alone["turnout"]) == (board["stages"], keys["turnout"])


def test_below_the_quorum_nothing_is_decided(agm):
    edit(agm / "agm.toml", "quorum = 20", "quorum = 41")
    keys = as_json("meeting agm.toml --publish out --csv out.csv", code=1)
    assert (keys["quorate"], keys["contests"]) == (False, [])
    assert "Maple" not in run("meeting agm.toml").output + (agm / "out/index.html").read_text("utf-8")
    assert run("check out").exit_code == 0
    edit(agm / "agm.toml", "quorum = 41", "quorum = 40")
    assert as_json("meeting agm.toml")["quorate"]


def test_the_starter_file_runs_as_it_is(agm):
    (agm / "start.toml").write_text(run("meeting agm.csv").output, "utf-8")
    contests = as_json("meeting start.toml")["contests"]
    assert [contest["question"] for contest in contests] == ["Chair", "Board", "Motion 1"]
    assert contests[2]["options"] == {"motion": "majority"}


def test_paths_are_relative_to_the_file_and_top_keys_hold_for_every_post(agm, monkeypatch):
    edit(agm / "agm.toml", "quorum = 20", 'tie_break = "random:3"\nrule = "IRV"')
    edit(agm / "agm.toml", '"last"', '"Last"')
    monkeypatch.chdir(agm.parent)
    meeting = cs.meeting(agm / "agm.toml")
    assert [meeting[post].rule for post in ("Chair", "Board")] == ["irv", "ers97-stv"]
    assert meeting["Board"].options["tie_break"] == "random:3"
    assert meeting["Motion 1"].carried


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("quorum", "qourum", "Did you mean 'quorum'?"),
        ("quotas", "quota", "no key 'quota' in contest 2. Did you mean 'quotas'?"),
        ("seats = 3", 'seats = "3"', "a whole number"),
        ("seats = 3", "seats = 3\nquorum = 3", "above the first [[contest]]"),
        ('["gender=F >= 1"]', "[1]", "'quotas' in contest 2 cannot be [1]"),
        ("2027-03-01", '"March"', "a date such as"),
        ('"Motion 1"', '"Moton 1"', "Did you mean 'Motion 1'?"),
        ('"Motion 1"', '"Chair"\ntitle = "M"', "cannot be answered with"),
        ('"Motion 1"', '"Board"', "two contests are called"),
        ('"2/3"', '"most"', 'Write "majority"'),
        ('"2/3"', '"2/3"\nseats = 1', "no use for 'seats'"),
        ('"ers97-stv"', '"os:getcwd"', "there is no rule"),
        ('"ers97-stv"', "ers97", "not valid TOML"),
        ('"roll.csv"', '"members.csv"', "roll"),
        ('file = "agm.csv"', "", "no file of ballots"),
        ("[[contest]]", "[[contests]]", "Did you mean 'contest'?"),
    ],
)
def test_a_mistake_gets_one_message_and_nothing_is_written(agm, old, new, message):
    edit(agm / "agm.toml", old, new)
    before = sorted(os.listdir())
    result = run("meeting agm.toml --publish out --report out.html")
    assert (result.exit_code, result.output.count("\n")) == (2, 1)
    assert message in result.output
    assert sorted(os.listdir()) == before


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(_OF_A_CONTEST)),
    st.sampled_from(
        [
            '""',
            '"x"',
            "0",
            "-1",
            "1.5",
            "nan",
            "true",
            "[]",
            '[""]',
            "[[1]]",
            '{a = "b"}',
            "1979-05-27",
            '"a\\u0000"',
        ]
    ),
)
def test_any_value_of_any_key_is_counted_or_refused(agm, key, value):
    keys = {"file": '"agm.csv"', "repeats": '"last"', "question": '"Board"', "seats": "2", key: value}
    (agm / "odd.toml").write_text("[[contest]]\n" + "\n".join(f"{k} = {v}" for k, v in keys.items()))
    assert run("meeting odd.toml").exit_code in (0, 1, 2)


def test_a_meetings_own_files_are_never_replaced(agm):
    before = (agm / "roll.csv").read_bytes()
    assert run("meeting agm.toml --csv roll.csv --force").exit_code == 2
    assert (agm / "roll.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("votes", "needs", "carried"),
    [
        ((10, 10), "majority", False),
        ((11, 10), "majority", True),
        ((10, 10), "50%", True),
        ((20, 10), "2/3", True),
        ((19, 10), Fraction(2, 3), False),
        ((3, 1), 0.75, True),
        ((5, 0), "100%", True),
        ((0, 0), "2/3", False),
    ],
)
@pytest.mark.parametrize("answers", [("For", "Against"), ("yes", "NO")])
def test_a_motion_needs_its_share_of_those_for_and_against(tmp_path, answers, votes, needs, carried):
    cells = [answers[0]] * votes[0] + [answers[1]] * votes[1] + ["Abstain"] * 30
    rows = [f"m{number}@example.org,{cell}" for number, cell in enumerate(cells)]
    (tmp_path / "vote.csv").write_text("\n".join(["Email,Motion 1", *rows]))
    if votes == (0, 0):
        result = cs.motion(cs.RankedProfile.from_orders([[]], candidates=answers), needs)
    else:
        result = cs.motion(cs.read(tmp_path / "vote.csv", question="Motion 1"), needs)
        assert result.abstained == 30
    assert (result.votes_for, result.against, result.carried) == (*votes, carried)


def test_a_motion_by_itself(agm):
    words = "elect agm.csv --question 'Motion 1' --repeats last --motion 99%"
    assert as_json(words)["carried"] is False
    assert run(f"{words} -k 2").exit_code == 2


def test_a_starter_file_for_ballots_that_are_no_form(agm):
    (agm / "start.toml").write_text(run("meeting elections/club.blt").output, "utf-8")
    assert as_json("meeting start.toml")["contests"][0]["committee"] == ["Ash", "Cedar", "Fir"]


def test_a_starter_file_passes_on_what_the_form_leaves_open(agm):
    (agm / "ticks.csv").write_text("Timestamp,Whom do you support?\n1/1/2027,Ash;Elm\n1/1/2027,Fir")
    text = run("meeting ticks.csv").output
    assert "ballots='approval'" in text
    (agm / "start.toml").write_text(f"{text}ballots='approval'", "utf-8")
    assert as_json("meeting start.toml")["contests"][0]["rule"] == "pav"


def test_a_tie_is_flagged_with_the_key_that_settles_it(agm):
    (agm / "tie.csv").write_text("Email,Chair\na@example.org,Ash\nb@example.org,Elm")
    (agm / "tie.toml").write_text('file = "tie.csv"\n[[contest]]\nquestion = "Chair"\n')
    text = run("meeting tie.toml").output
    assert "decided by the tie-break" in text
    assert "tie_break='Ash,Elm'" in text
    edit(agm / "tie.toml", "[[contest]]", "[[contest]]\ntie_break='Elm,Ash'")
    assert cs.meeting("tie.toml")["Chair"].committee == ("Elm",)


def test_a_contest_takes_lists_for_reading_and_for_counting(agm):
    edit(agm / "agm.toml", "seats = 3", 'seats = 3\nwithdraw = ["Cedar", "Fir"]\naxioms = ["psc"]')
    board = cs.meeting("agm.toml")["Board"]
    assert {"Cedar", "Fir"}.isdisjoint(board.profile.candidates)
    assert list(board.axioms) == ["psc"]


@pytest.mark.parametrize("flag", ["-k 1", "--rule irv", "--reopen For", "--seed 3", "--all", "--batch"])
def test_a_motion_refuses_the_options_of_an_election(flag):
    assert "a motion has no use for" in run(f"elect elections/agm.csv --motion majority {flag}").output
