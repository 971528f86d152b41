"""The candidates table, a ranking in a file, and several files as one election."""

from fractions import Fraction

import pandas as pd
import pytest

import consensus as cs
from consensus.formats import read_ranking
from tests.cli import as_json
from tests.formats import assert_refused, ballots, notes, read, saved

DECLARED = "2 1\n2 1 2 0\n1 2 0\n0\nAsh\nElm\nWard\n"
NAMED = "rank1,rank2\nash,Elm\n"


@pytest.mark.parametrize(
    "text",
    [
        "name,gender\nAsh,F\nElm,M\n",
        "People;\n\nname;gender\n ELM ;M\n;\nash;F\nAsh;f\n",
        "gender\tname\nF\tAsh\nM\tElm\n",
        ",name,gender\n0,Ash,F\n1,Elm,M\n",
        "id,name,gender,Remarks\n1,Ash,F,checked\n2,Elm,M,\n",
        ",gender\nAsh,F\nElm,M\n",
    ],
)
def test_rows_are_matched_by_name(text):
    assert read(DECLARED, candidates=saved(text, "people")).attributes == {"gender": ("F", "M")}


def test_values_that_look_alike_get_a_warning():
    people = saved("name,employer\nAsh,Acme\nElm,Acme.\n", "people")
    assert "Acme / Acme." in notes(read(DECLARED, candidates=people))["look-alikes"]


@pytest.mark.parametrize(("values", "warns"), [(("F", "female"), True), (("Male", "Mixed"), False)])
def test_an_initial_beside_its_word_gets_a_warning(values, warns):
    people = saved("name,gender\nAsh,{}\nElm,{}\n".format(*values), "people")
    assert ("look-alikes" in notes(read(DECLARED, candidates=people))) == warns


def test_a_frame_or_a_workbook():
    people = pd.DataFrame({"age": [40, 30]}, index=["Elm", "Ash"])
    people.to_excel("people.xlsx")
    for table in (people, "people.xlsx"):
        assert read(DECLARED, candidates=table).attributes == {"age": ("30", "40")}


def test_other_rows_are_bystanders_where_the_ballots_declare_their_candidates():
    profile = read(DECLARED, candidates=saved("name,gender\nOak,F\nAsh,F\nElm,M\n", "people"))
    assert (profile.candidates, profile.nominees.bystanders) == (("Ash", "Elm"), {"Oak": {"gender": "F"}})
    assert "Oak" in notes(profile)["not-standing"]


def test_elsewhere_the_table_says_who_stands():
    people = saved("name,gender\nOak,F\nElm,M\nAsh,F\n", "people")
    profile = read(NAMED, candidates=people)
    assert (profile.candidates, ballots(profile)) == (("Oak", "Elm", "Ash"), {"Ash>Elm": 1})
    assert (profile.nominees.bystanders, profile.attributes) == ({}, {"gender": ("F", "M", "F")})
    assert read(NAMED + "Typo,\n", candidates=people, withdraw=["Oak,Typo"]).candidates == ("Elm", "Ash")


@pytest.mark.parametrize("election", [DECLARED, NAMED])
@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", None, "empty"),
        ("name,gender\n", 1, "no rows"),
        ("name,gender\nAsh,F\nElmm,M\n", None, "no row for 'Elm'|Did you mean 'Elmm'"),
        ("Ash,F\nElm,M\n", 1, "no header"),
        ("name,gender\nAsh,F\nElm,M\nash,M\n", 4, "line 2"),
        ("name,gender,Gender\nAsh,F,F\nElm,M,M\n", 1, "two columns"),
        ("name,gender\nAsh,F\nElm,M,x\n", 3, "3 cells"),
        ("name,gender,\nAsh,F,\nElm,M,x\n", 3, "no column name"),
        ("name,gender\nAsh,F\nElm,M\n,F\n", 4, "no name"),
    ],
)
def test_a_bad_table(election, text, line, words):
    assert_refused(election, line, f"people|{words}", candidates=saved(text, "people"))


def test_a_ranking_file():
    profile = read(DECLARED)
    assert read_ranking(saved('\n elm\n"Ash"\n'), profile) == ("Elm", "Ash")
    for text, words in [("Elm\nAhs\n", "line 2: there is no candidate"), ("Elm\nelm\n", "also on line 1")]:
        with pytest.raises(cs.InputError, match=words):
            read_ranking(saved(text), profile)


def files(*texts):
    return [saved(text, f"file{number}") for number, text in enumerate(texts, 1)]


def test_precincts_in_any_format_add_up():
    profile = cs.read(files(NAMED, DECLARED, "weight,ELM,Ash\n0.5,1st,1st\n", f"{2**70}: Elm\n"))
    assert (profile.candidates, profile.seats) == (("Ash", "Elm"), 1)
    assert ballots(profile) == {"Ash>Elm": 3, "Elm": 2**70 + 1, "Ash=Elm": Fraction(1, 2)}
    assert "In file3:" in notes(profile)["weights"]


def test_a_precinct_need_not_name_everyone():
    keys = as_json(f"info {' '.join(files('2: B > C', '1: A > B'))}")
    assert (keys["candidates"], keys["voters"], keys["options"]["file"]) == (
        list("ABC"),
        3,
        ["file1", "file2"],
    )


def test_copies_are_noted():
    assert "file1 and file2" in notes(cs.read(files(NAMED, NAMED)))["identical-files"]
    with pytest.raises(cs.InputError, match="given twice"):
        cs.read(["file1", "./file1"])


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("1: Ash > Oak\n", "file2: only this file has 'Oak'"),
        ("1 1\n1 1 0\n0\nAsh\nWard\n", "file2: only file1 has 'Elm'"),
        ("Ash,Elm\nyes,no\n", "approval ballots.*ballots="),
        ("winner,loser\nAsh,Elm\n", "unranked="),
        (DECLARED.replace("2 1", "2 2", 1), "different seats"),
    ],
)
def test_files_of_different_elections(other, words):
    with pytest.raises(cs.InputError, match=words):
        cs.read(files(DECLARED, other))
