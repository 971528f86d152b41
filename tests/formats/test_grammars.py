"""Pabulib, ABIF, plain text, cvotes and YAML."""

from fractions import Fraction

import pytest

from tests.formats import assert_refused, ballots, notes, read


def pabulib(votes, vote_type="approval", total=""):
    """The votes start on line 11."""
    return (
        f"META\nkey;value\nvote_type;{vote_type}\nnum_votes;{total}\n"
        f"PROJECTS\nproject_id;cost;name\n12;1,5;A\n7;100;B\nVOTES\nvoter_id;vote;points\n{votes}"
    )


def test_pabulib():
    profile = read(pabulib("1;12,7;\n2;;\n3; 7 , 12;\n", total=3))
    assert (ballots(profile), profile.attributes) == ({"A,B": 2, "": 1}, {"cost": ("1,5", "100")})
    assert profile.nominees.terms is not None
    assert ballots(read(pabulib("1;12,7;2,10\n2;12,7;3,3.0\n", "cumulative"))) == {"B>A": 1, "A=B": 1}


@pytest.mark.parametrize(
    "text",
    [
        "2: A > B = C\n1: C\n",
        "2:A>B=C # most\n\n1:[C]",
        "A > B = C\nC\nA>C=B\n",
        "C\nA > B = C\nA > b = C\n",
        "A > B = C * 2\nC\n",
        "Ranking\nA > B = C\nC\nA > B = C\n",
        "```text\n2: A > B = C\n1: C\n```\n",
        '=x:[A]\n=y:"B"\n=z:[C]\n2:x>y=z\n1:z\n',
        "[A]: x\n[B]: y\n[C]: z\n2:x>y=z\n1:z\n",
        "2: B/1, A/10, C/1.0,\n1: C/0\n",
        "#/Candidates: A;B;C\n#/Weight Allowed: TRUE\npost || A > B = C ^2\nC # alone\n",
    ],
)
def test_one_election_in_many_spellings(text):
    profile = read(text)
    assert (profile.candidates, ballots(profile)) == (("A", "B", "C"), {"A>B=C": 2, "C": 1})


def test_names_may_hold_signs():
    assert ballots(read("1:\n2: C# > AC/DC > [Lind, Ada] > No #2\n")) == {
        "": 1,
        "C#>AC/DC>Lind, Ada>No #2": 2,
    }


def test_abif_lists_and_approvals():
    assert ballots(read("2: B, A\n", ballots="ranked")) == {"B>A": 2}
    assert ballots(read("2: B, A\n1: A=C\n1: A/0, C/1\n", ballots="approval")) == {"A,B": 2, "A,C": 1, "C": 1}


def test_what_is_dropped_or_added_is_noted():
    assert "Brich" in notes(read("=A:[Ash]\n=B:[Birch]\n1: A > Brich\n"))["undeclared"]
    profile = read("#/Candidates: A;B\n#/Implicit Ranking: false\nA > Typo ^3\n/EMPTY_RANKING/ * 2\n")
    assert (ballots(profile), profile.unranked, profile.seats) == ({"A": 1, "": 2}, "ignore", None)
    assert "Typo" in notes(profile)["undeclared"]
    assert "1 line" in notes(profile)["weights-ignored"]


def test_yaml():
    profile = read("---\nprofile:\n- [0, 2]\n- []\nvoter_weights: [0.1, '2']\nweights: [9, 9]\n")
    assert (profile.candidates, ballots(profile)) == (("0", "1", "2"), {"0,2": Fraction(1, 10), "": 2})
    assert "'weights'" in notes(profile)["unknown-keys"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (pabulib("1;12;\n2;9;\n"), 12, "no project '9'"),
        (pabulib("1;12;\n2"), 12, "1 of 3 cells|cut off"),
        (pabulib("1;12;\n", total=2), 11, "num_votes as 2|cut off"),
        (pabulib("1;12,7;1\n", "scoring"), 11, "points"),
        (pabulib("1;12,7;1,nan\n", "scoring"), 11, "points"),
        (pabulib("1;12;\n", "quadratic"), None, "'quadratic'|approval"),
        (pabulib("").split("VOTES")[0], 9, "no VOTES|cut off"),
        (pabulib(""), None, "no ballots"),
        ("2: A > B\n-1: B > A\n", 2, "negative"),
        ("2: A > B\n1: B >\n", 2, "'B >' is not a ballot"),
        ("2: A > B\n1: [B > A\n", 2, "is not a ballot"),
        ("My poll\n2: A > B\n1: B\n", 1, "no count|#"),
        ("2: A, B\n", 1, "--ballots"),
        ("2: Lind, Ada > Marsh, Bo\n", 1, "comma|brackets"),
        ("2: A/1 > B/5\n", 1, "contradict"),
        ("=A:[Ash]\n=A:[Elm]\n1: A\n", 2, "twice"),
        ('{"title": \n1: A\n', 1, "JSON"),
        ("#/Candidates: A;B\nA > B * -2\n", 2, "negative"),
        ("#/Candidates: A;B\nA >\n", 2, "missing|cut off"),
        ("#/Weight Allowed: yes\nA > B\n", 1, "true or false"),
        ("num_cand: 2\nprofile: [[0],\n  [2]]\n", 3, "no candidate '2'|0 to 1"),
        ("profile: [[0], [1]]\nvoter_weights: [1, -1]\n", 2, "negative"),
        ("profile: [[0], [1]]\nvoter_weights: [1]\n", 2, "2 ballots and 1 weights"),
        ("profile: [[0], [1", 1, "YAML|cut off"),
        ("profile: [0, 1]\n", 1, "list"),
    ],
)
def test_bad_input(text, line, words):
    assert_refused(text, line, words)
