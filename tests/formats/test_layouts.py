"""Each layout of a table, and what it must ask about."""

from fractions import Fraction

import pytest

from tests.cli import run
from tests.formats import assert_refused, ballots, notes, read, saved


def table(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A,B,C / 2,1,3 / 1,3,2", {}),
        ("voter,A,B,C,Total,Why? / v1,2,1,3,6,fine / v2,1,3,2,6,", {}),
        ("A,B,C / 4 stars,5 stars,0 stars / 80%,7%,9%", {"best": "high"}),
        ("Score [A],Score [B],Score [C] / 2,3,1 / 3,1,2", {}),
        ("Age,Q [A],Q [B],Q [C] / 40,Second,First,Third / 50,1st choice,10th choice,9th choice", {}),
        ("Q [A],Q [B],Q [C] / 2,1 - best,5 - worst / 1 - best,5 - worst,2", {}),
        ("Order - A,Order - B,Order - C / 2,1,3 / 1,3,2", {}),
        ("A,B,C,Age / 2,1,3,40 / 1,3,2,50", {}),
        ("A,B,C,Floor / 2,1,3,40 / 1,3,2,50", {"ignore": ["floor"]}),
        ("Chair [X],Chair [Y],Board [A],Board [B],Board [C] / 1,2,2,1,3 / 2,1,1,3,2", {"question": "board"}),
        ("rank3,Rank 1,RANK_2 / C,B,A / B,A,C", {}),
        ("1,2,3 / B,A,C / A,C,B", {}),
        ("Q1[1],Q1[2],Q1[3] / B,A,C / A,C,B", {}),
        ("First choice (required),Your second choice?,Third choice / B,A,C / A,C,B", {}),
        ("Q [1st],Q [2nd],Q [3rd],Why is that your first choice? / B,A,C,nice / A,C,B,", {}),
        (
            "X 1st Choice,X 2nd Choice,Y 1st Choice,Y 2nd Choice,Y 3rd Choice / P,Q,B,A,C / Q,P,A,C,B",
            {"question": "Y"},
        ),
        ('Name,Order,Why / v,B;A;C;,"good, fine" / w,A;C;B;,no', {}),
        ('Time,Order / 1,"B, A, C" / 2,"A, C, B"', {}),
        ("id,Order / 1,B > A > C / 2,A>C>B", {}),
        ("voter,item,rank / v,C,3 / w,A,1 / v,B,1 / w,B,3 / V,A,2 / w,C,2", {}),
        ("score,candidate_name,judge_id / 5,A,1 / 9,B,1 / 0,C,1 / 1,A,2 / -1,B,2 / 0,C,2", {}),
        ("model,task,result / A,t,5 / B,t,9 / C,t,0 / A,u,1 / B,u,3 / C,u,2", {"lower_is_better": "u"}),
        (
            "model,t,u,Average,Rank / A,5 ± 1,9,7,1 / B,6 ± 2,1,3,2 / C,1,2,1,3 / Mean,4,4,4,",
            {"best": "high"},
        ),
        ("#,Name,Judge 1,Judge 2 / 1,A,2,1 / 2,B,1,3 / 3,C,3,2", {}),
        ("Applicant,Ann score,Bo score / A,2,3 / B,3,1 / C,1,2", {}),
        (",t,Time / A,2,1 / B,3,9 / C,1,5", {"voters": "columns", "lower_is_better": ["Time"]}),
        ('model,t,u / A,"1,200",2.5 / B,"12,000",1 / C,900,2', {"best": "high"}),
        ("model;t;u / A;1,200;2,5 / B;9;1 / C;1;2", {"best": "high"}),
        ("model,pass@1,mAP@0.5 / A,2,3 / B,3,1 / C,1,2", {"best": "high"}),
    ],
)
def test_one_election_in_every_layout(text, options):
    profile = read(table(text), **options)
    assert (profile.candidates, ballots(profile)) == (("A", "B", "C"), {"B>A>C": 1, "A>C>B": 1})


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A,B,C / 1,0,1 / ,1,", {"ballots": "approval"}),
        ("A,B,C / Yes,no,x / FALSE,TRUE,", {}),
        ("Respondent ID,Pick some,, / ,A,B,C / 1,A,,C / 2,,B,", {}),
        ('Time,Pick / 1,"A, C" / 2,B', {"ballots": "approval"}),
        ("voter,candidate / v,A / v,C / w,B", {"ballots": "approval"}),
        ("voter,candidate,approved / v,A,1 / v,B,0 / v,C,1 / w,B,1", {}),
        ("candidate,v,w / A,1,0 / B,0,1 / C,1,", {"ballots": "approval"}),
        ("rank1,rank2 / C,A / B,", {"ballots": "approval"}),
        ("A,B,C / 1,3,1 / 2,1,3", {"approve_top": 1, "best": "low"}),
    ],
)
def test_approvals_in_every_layout(text, options):
    assert ballots(read(table(text), **options)) == {"A,C": 1, "B": 1}


@pytest.mark.parametrize(
    ("text", "unranked"),
    [
        ("Q [A],Q [B],Q [C] / 1,2,", "last"),
        ("A,B,C / 1,2,No opinion", "ignore"),
        ("Score [A],Score [B],Score [C] / 2,0,N/A", "ignore"),
        ("model,t / A,1 / B,2 / C,-", "ignore"),
        ("voter,item,rank / v,A,1 / v,B,2 / v,C,", "last"),
        ("winner,loser / A,B", "ignore"),
    ],
)
def test_what_a_gap_means(text, unranked):
    profile = read(table(text))
    assert (ballots(profile), profile.unranked) == ({"A>B": 1}, unranked)
    assert read(table(text), unranked="last").unranked == "last"


@pytest.mark.parametrize(
    "header",
    [
        "A,Progress,B",
        "A,B,Mean Girls",
        "Q [A],Q [Total],Q [Smith the 3rd]",
        "Q [1],Q [2],Q [3]",
        "A - x,A - y,B",
    ],
)
def test_names_that_look_like_something_else(header):
    names = header.replace("Q [", "").replace("]", "").split(",")
    assert ballots(read(table(f"{header} / 1,2,3"))) == {">".join(names): 1}


def test_look_alikes_on_one_ballot_are_counted_apart_with_a_warning():
    assert "Zoe / Zoë" in notes(read(table("rank1,rank2 / Zoe,Zoë")))["look-alikes"]


def test_a_comment_cannot_change_the_format():
    assert ballots(read('A,B,Why\n1,2,"a || b > c\n5 * 3\nprofile: none"\n')) == {"A>B": 1}


def test_weights():
    assert ballots(read(table("loser,winner,count / A,B,2 / A,B,1 / B,A,1"))) == {"B>A": 3, "A>B": 1}
    assert ballots(read(table(f"Weight;rank1;rank2 / 0,1;A;B / {2**70};B;"))) == {
        "A>B": Fraction(1, 10),
        "B": 2**70,
    }
    assert ballots(read(table("voter,item,rank,weight / v,A,1,3 / v,B,2,3 / w,B,1,1"))) == {"A>B": 3, "B": 1}


CAST = table(
    "rank1,rank2,rank3 / A,overvote,B / A|B,B, / undervote,B,B / "
    "Write-in,A,UWI / Dee (write-in),a, / ,skipped,"
)


def test_every_repair_is_counted():
    profile = read(CAST)
    assert ballots(profile) == {"A": 2, "": 2, "B": 1, "Dee (write-in)>A": 1}
    counts = {"overvotes": 2, "skipped-ranks": 1, "repeats": 1, "write-ins-kept": 1, "write-ins-skipped": 1}
    assert [code for code, count in counts.items() if f"{count} ballot" not in notes(profile)[code]] == []
    assert "2 blank ballots" in notes(profile)["blank-ballots"]
    assert "A" in notes(profile)["spellings"]


def test_policies_for_overvotes_and_write_ins():
    assert ballots(read(CAST, overvote="skip", write_ins="skip")) == {"A>B": 1, "B": 2, "A": 2, "": 1}


def test_a_bar_inside_a_name_is_no_overvote():
    assert ballots(read(table("rank1,rank2 / A | Red,B | Blue"))) == {"A | Red>B | Blue": 1}


def test_two_ranks_in_a_checkbox_grid():
    profile = read(table('Q [A],Q [B] / "3rd, 1st",2nd'))
    assert (ballots(profile), "repeats" in notes(profile)) == ({"A>B": 1}, True)


def test_previews_are_skipped_and_doubtful_rows_are_counted():
    profile = read(
        table(
            "Status,Finished,Email,A,B / Survey Preview,True,,2,1 / "
            "IP Address,True,a@example.org,1,2 / IP Address,False,A@example.org,1,"
        ),
        repeats="all",
    )
    assert ballots(profile) == {"A>B": 1, "A": 1}
    assert notes(profile).keys() >= {"previews", "unfinished"}


def test_the_notes_say_what_was_understood():
    found = notes(read(table("Timestamp,Q [A],Q [B],Why / 1,1,2,no")))
    assert found["layout"] == "The table has a column for each candidate. Columns used under 'Q': A and B."
    assert found["ignored-columns"] == "Columns ignored: Timestamp and Why."
    assert found["direction"].startswith("Low numbers are best")


def test_words_beside_judges_are_attributes():
    profile = read(
        table("Applicant,Gender,Email,R1 / A,F,a@example.org,7 / B,m,b@example.org,9"), best="high"
    )
    assert profile.attributes == {"Gender": ("F", "m")}


@pytest.mark.parametrize(
    ("text", "options", "line", "words"),
    [
        ("A,B,C / 5,3,3 / 1,2,5", {}, None, "--best"),
        ("Rate it [A],Rate it [B] / 1,2 / 2,1", {}, None, "--best"),
        ("A,B,C / 1,0,1 / 0,1,0", {}, None, "--ballots approval"),
        ("A,B,C / 1,0,1 / 0,2,0", {"ballots": "approval"}, 3, "'B'|1, 0 or empty"),
        ("A,B / 1st,2nd", {"best": "high"}, None, "--best"),
        ("A,B,Floor / 1st,2nd,40", {}, None, "'Floor'|--only"),
        ('A,B,Why / 1,2,"two\nlines" / 2,l,', {}, 4, "'B'|'l'"),
        ("A,B / 1,x / 2,y / 3,2", {"best": "low"}, 2, "'B'|yes or no"),
        ("model,t / A,1 / B,#DIV/0!", {}, 3, "'t'|#DIV/0!"),
        ('model,t / A,"1,200" / B,900', {"best": "high"}, 2, "thousands or decimals"),
        ("model,t / A,1 / A,2", {}, 3, "line 2"),
        ("t,u,model / 1,2,A / 2,1,B", {}, 1, "--voters"),
        ("model,t / A,1 / B,2", {"lower_is_better": ["tt"]}, None, "no column 'tt'|'t'"),
        ("A,B / 1,2", {"lower_is_better": ["A"]}, None, "--voters columns"),
        ("A,B / 1,2", {"ignore": ["Bee"]}, None, "no column 'Bee'"),
        ("A,a / 1,2", {}, None, "two columns"),
        ("Chair - A,Chair - B,Board - C,Board - D / 1,2,1,2", {}, None, "'Chair' and 'Board'|--question"),
        ("Q [A],Q [B] / 1,2", {"question": "Z"}, None, "no question 'Z'|Q"),
        ("Time,Pick / 1,A;B / 2,A", {}, 1, "--ballots"),
        ("One,Two / A;B,C;D / B;A,D;C", {"delimiter": ","}, None, "'One' and 'Two'|--question"),
        ("judge,item,wit,style / v,A,1,2", {}, None, "'wit' and 'style'|--question"),
        ("voter,item,rank / v,A,1 / w,A,1 / v,a,2", {}, 4, "'a'|line 2|--repeats"),
        ("voter,item,rank / v,A,1 / ,B,2", {}, 3, "'voter'|empty"),
        ("voter,item / v,A", {}, None, "--ballots approval"),
        ("voter,item,rank,weight / v,A,1,3 / v,B,2,1", {}, 3, "weight|line 2"),
        ("winner,loser / A,B / A,", {}, 3, "'loser'|missing"),
        ("winner,loser / A,B / A,a", {}, 3, "also the loser"),
        ("weight,rank1,rank2 / 1,A,B / -2,B,A", {}, 3, "'weight'|negative"),
        ("weight,rank1,rank2 / 1,A,B / ,B,A", {}, 3, "'weight'|not a weight"),
        ('weight,rank1,rank2 / "1,200",A,B', {}, 2, "thousands"),
        ("rank1,rank2 / A,B / Lind, Ada,B", {}, 3, "3 cells|quotes"),
        ('rank1,rank2 / A,B / A,"B / B,A', {}, 3, "quotes|cut off"),
        ("rank1,rank2", {}, 1, "no rows"),
        ("rank1,rank2 / undervote,-", {}, None, "no ballot names"),
        ("A,B,C / B,A,C / C,A,B", {}, 1, "header|rank1"),
        ("A,B,C / A,B,C / A,C,B / B,A,C / C,B,A", {}, 1, "header|rank1"),
        ("2nd,1st / 1st,2nd", {}, 1, "no header"),
        ("3,1,2 / 1,2,3 / 2,1,3", {}, 1, "no header"),
        ("1,2,3 / 3,1,2 / 2,1,3", {}, 1, "no header"),
    ],
)
def test_refusals(text, options, line, words):
    assert_refused(table(text), line, words, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Zeit,Adresse,A,B / 3/1/2026 9:05:11,ann@example.org,1,2",
        "3/1/2026 9:05:11,ann@example.org,1,2 / 3/1/2026 9:05:12,bo@example.org,1,2",
        "Exported by ann@example.org at 3/1/2026 9:05:11 / A,B / 1,2",
        "A,B / 1,2 / 1,ann@example.org",
        "A,B / 1,2 / 3/1/2026 9:05:11,1",
        "weight,A,B / ann@example.org,1,2",
        "rank1,rank2 / A,B / A,ann@example.org",
        "rank1,rank2 / A,B / 3/1/2026 9:05:11,B",
        "email,item,rank / ann@example.org,A,1 / ann@example.org,A,2",
        "model,ann@example.org,bo@example.org / A,1,2 / B,2,1",
        "Adresse,Why / ann@example.org,",
        "2: A > B / ann@example.org B > A",
        "2 1 / 1 1 0 / ann@example.org 2 0 / 0 / A / B",
    ],
)
def test_no_address_or_timestamp_reaches_the_output(text):
    result = run(f"info {saved(table(text))} --list-ballots")
    assert result.output
    assert not [secret for secret in ("ann@", "bo@", "9:05") if secret in result.output]


def test_an_age_is_no_judge():
    profile = read("applicant,Age,Judge 1 score,Judge 2 score\nA,61,1,2\nB,30,3,4\n")
    assert (ballots(profile), "Age" in notes(profile)["ignored-columns"]) == ({"B>A": 2}, True)


def test_minus_99_is_a_score_among_others_like_it():
    assert ballots(read("A,B,C\n-99,-40,100\n", best="high")) == {"C>B>A": 1}
    assert ballots(read("A,B,C\n-99,-2,2\n", best="high")) == {"C>B": 1}
