"""PrefLib and BLT."""

from fractions import Fraction

import pytest

import consensus as cs
from tests.formats import EXAMPLES, assert_refused, ballots, notes, read, refusal, saved

pytestmark = pytest.mark.usefixtures("both_forms")

NAMES = "".join(f"# ALTERNATIVE NAME {number}: {name}\n" for number, name in enumerate("ABC", 1))
LABELS = '0\n"A"\n"B"\n"C"\n"Title"\n'


def preflib(kind, body, voters=""):
    """The ballots start on line 7."""
    return f"# DATA TYPE: {kind}\n# NUMBER ALTERNATIVES: 3\n# NUMBER VOTERS: {voters}\n{NAMES}{body}"


@pytest.mark.parametrize(
    "text",
    [
        preflib("toi", "3: 2,{1,3}\n2: 3\n", 5),
        preflib("toi", " 3 : 2, { 3 , 1 },\n\n1:3\n1:3 # again").replace("\n", "\r\n"),
        preflib("toi", "3: 2,{1,3}\n2: 3\n").replace("ALTERNATIVE NAME", "Alternative name"),
        NAMES + "3: 2,{1,3}\n2: 3\n",
        "# ALTERNATIVE NAME 0: A\n# ALTERNATIVE NAME 1: B\n# ALTERNATIVE NAME 2: C\n3: 1,{0,2}\n2: 2\n",
        "3\n1,A \n2,B\n3,C\n5,5,2\n3,2,{1,3}\n2,3\n",
        "3 1\n3 2 1=3 0\n2 3 0\n" + LABELS,
        "3 1\n3 2 1=3\n2 - 3\n0\nA\nB\nC\nTitle",
        "3 1 3 2 1=3 0 2 3 0 0 A B C Title",
        "# count\n3,1,\n3,2,1=3,0,\n(b1) 1,3,0,\n(b2) 1,3,0,\n" + LABELS,
        "3 1\n3 2 1=3 0\n2 3 0\n0\n" + NAMES + "Title\n",
        '3,1,\n3,2,1=3,\n2,3,\n"Candidate 1","A","Red",\n"Candidate 2","B",\n"Candidate 3","C","",\n"Ward",',
    ],
)
def test_one_election_in_many_spellings(text):
    profile = read(text)
    assert (profile.candidates, ballots(profile)) == (("A", "B", "C"), {"B>A=C": 3, "C": 2})


def test_weights_are_exact():
    assert ballots(read(preflib("soi", f"{2**70 + 1}: 1\n0.1: 2\n"))) == {
        "A": 2**70 + 1,
        "B": Fraction(1, 10),
    }


def test_preflib_names():
    text = "# ALTERNATIVE NAME 1: A: b\n# ALTERNATIVE NAME 2: X\n# ALTERNATIVE NAME 4: X\n1: 1,1,2\n"
    assert read(text).candidates == ("A: b", "X (2)", "3", "X (4)")
    assert "repeats" in notes(read(text))
    assert read("2\n1,Lind, Ada\n2,7\n1,1,1\n1,2\n").candidates == ("Lind, Ada", "7")


def test_categories():
    text = preflib("cat", "2: 1,2,3\n1: {},{1,2},3\n")
    assert ballots(read(text)) == {"A": 2, "": 1}
    assert "approve_top=" in notes(read(text))["categories"]
    assert ballots(read(text, approve_top=2)) == {"A,B": 3}
    assert ballots(read(text, ballots="ranked")) == {"A>B>C": 2, "A=B>C": 1}
    assert_refused(text, None, "top 4 of 3|--approve-top", approve_top=4)


def test_blt_details():
    profile = read('3 2\n-2\n1 2 1 0\n1 0\n0\n"A" "Red"\n"B" "Blue"\n"""C #3"" ""Red"""\n"Ward"\n')
    assert (profile.candidates, profile.seats, profile.title) == (("A", "C #3"), 2, "Ward")
    assert (ballots(profile), profile.attributes) == ({"A": 1, "": 1}, {"party": ("Red", "Red")})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (preflib("soi", "5: 1\n4: 2\n", 12), 3, "12 voters|9|cut off"),
        (preflib("toi", "5: 1\n4: {2,"), 8, "brace|cut off"),
        (preflib("soc", "5: 1,2,3\n4: 2,1"), 8, "2 of 3|cut off"),
        (preflib("soi", "5: 1\n4: 7\n"), 8, "no candidate 7|1 to 3"),
        (preflib("soi", "5: 1\n-4: 2\n"), 8, "-4 is negative"),
        (preflib("soi", "5: 1\nfour: 2\n"), 8, "'four' is not a weight"),
        (preflib("soi", "5: 1\n4 2\n"), 8, "no colon"),
        (preflib("soi", "5: 1,Ash\n"), 7, "'Ash'"),
        (preflib("soi", ""), None, "no ballots"),
        (preflib("wmd", "1,2,1.0\n"), 1, "matching graph"),
        ("# NUMBER ALTERNATIVES: 999999999\n1: 1\n", 1, "5,000,000"),
        ("3\n1,A\n2,B\n", 4, "number,name|cut off"),
        ("2\n1,A\n2,B\n9,9,2\n4,1,2\n", 4, "9 voters|4|cut off"),
        ("2\n1,A\n2,B\n4,4,1\n4,1,3\n", 5, "no candidate 3"),
        ("3 1\n4 1 2 0\n2 3 7 0\n" + LABELS, 3, "no candidate 7|1 to 3"),
        ("3 1\n4 1 2 0\n-2 3 0\n" + LABELS, 3, "-2 is negative"),
        ("3 1\n4 1 2 0\n2 3", 3, "closing 0|cut off"),
        ("3 1\n4 1 2 0\n", 2, "lone 0|cut off"),
        ('3 1\n4 1 2 0\n0\n"A"\n"B"\n', 5, "3 candidates|names 2"),
        ("3 1\n-4\n4 1 2 0\n" + LABELS, 2, "no candidate 4 to withdraw"),
    ],
)
def test_bad_input(text, line, words):
    assert_refused(text, line, words)


@pytest.mark.parametrize(
    ("weights", "line", "words"),
    [
        ("3: 7, 1\n{1, 2}: 9, 5\n{2, 3}: 11\n", None, "do not match"),
        ("3: 7, 1\n{1, 2}: 9, 5, 1\n{1, 3}: 11\n", None, "do not match"),
        ("# header\n3: 7, -1\n", 2, "negative"),
        ("# header\n\n{1, 9}: 7\n", 3, "no candidate 9"),
        ("3: 7, 1\n{1, 2", 2, "no colon"),
    ],
)
def test_bad_weights_file(weights, line, words):
    content = (EXAMPLES / "stake.cat").read_bytes()
    assert_refused(content, line, f"stake.dat|{words}", weights=saved(weights, "stake.dat"))


def test_head_counts_are_not_mistaken_for_stakes():
    assert "weights=" in notes(read("# RELATED FILES: x.dat\n" + preflib("cat", "1: 1\n")))["head-counts"]
    assert "PrefLib" in str(refusal("A > B\n", weights=EXAMPLES / "stake.dat"))
    with pytest.raises(cs.InputError, match="weights="):
        cs.read(EXAMPLES / "stake.dat")
