"""Each kind of table that could be misread: what is asked, and what the answer gives."""

import re
import shlex

import pytest

import consensus as cs
from consensus.formats import questions
from tests.cli import as_json, run
from tests.formats import ballots, notes, read, refusal, saved

AT = "3/1/2026 9:00:00"


def table(text):
    return text.replace(" / ", "\n").replace("@T", AT) + "\n"


def listing(arguments):
    got = as_json(f"info {arguments} --list-ballots")
    if got["kind"] == "approval":
        return {",".join(names): weight for weight, names in got["ballots"]}
    return {">".join(map("=".join, tiers)): weight for weight, tiers in got["ballots"]}


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Zeit,1. Wahl,2. Wahl / @T,A,B / @T,A,C", {"A>B": 1, "A>C": 1}),
        ("第1希望,第2希望 / A,B / B,A / B,", {"A>B": 1, "B>A": 1, "B": 1}),
        ("Q [A],Q [B],Q [C] / 1 (worst),2,3 / 3,1 (worst),2", {"C>B>A": 1, "A>C>B": 1}),
        ("Give 2 to your favourite [A],Give 2 to your favourite [B] / 1,2", {"B>A": 1}),
        ("Price,Time,Weight / 1,2,3 / 3,1,2", {"Price>Time>Weight": 1, "Time>Weight>Price": 1}),
        ("Nr,A,B / 1,x, / 2,,x / 3,x,x", {"A": 1, "B": 1, "A,B": 1}),
        ("Nr,A,B / 1,1,2 / 2,1,2 / 3,1,2 / 4,1,2 / 5,2,1", {"A>B": 4, "B>A": 1}),
        ("Wer,A,B,C / Oak,1,2,3 / Yew,1,3,2", {"A>B>C": 1, "A>C>B": 1}),
        ("Wer,J,K / A,1,1 / B,2,3 / C,3,2", {"A>B>C": 1, "A>C>B": 1}),
        ("Voter,A,B,C / a,1,2,3 / b,1,2,3 / c,2,1,3 / Summe,4,5,9", {"A>B>C": 2, "B>A>C": 1}),
        ("A (1st),B (1st),A (2nd),B (2nd) / 1,0,0,1 / 1,1,0,0 / ,,,", {"A>B": 1, "": 1}),
        ("Rank 1 - A,Rank 1 - B,Rank 2 - A,Rank 2 - B / 0,1,1,0", {"B>A": 1}),
        ("white,black,result / A,B,1-0 / B,C,1/2-1/2 / C,A,0-1", {"A>B": 1, "B=C": 1, "A>C": 1}),
        ("player1,player2,winner / A,B,2 / Tie,B,Tie", {"B>A": 1, "Tie>B": 1}),
        (
            "model_a,model_b,winner_model_a,winner_model_b,winner_tie / A,B,0,1,0 / A,B,0,0,1",
            {"B>A": 1, "A=B": 1},
        ),
        ("""id,order / 1,"['A', 'B']" / 2,"['B', 'A']\"""", {"A>B": 1, "B>A": 1}),
        ('Time,Who? / @T,"Lind, Ada" / @T,"Marsh, Bo" / @T,Abstain', {"Lind, Ada": 1, "Marsh, Bo": 1, "": 1}),
        ("model,loss rank / A,1e-05 / B,2e-30 / C,1E-3", {"B>A>C": 1}),
        ("A [Green],B,C / 2,1,3", {"B>A [Green]>C": 1}),
        ("Vote / Spoilt / spoilt / Blank / A / A", {"": 3, "A": 2}),
        ('weight,rank1,rank2 / 2,"Lind, Ada",undervote', {"Lind, Ada": 2}),
        ("Name,Vote / Oak,A / Yew,B / Fir,A", {"A": 2, "B": 1}),
        ("model,t score / gpt,1 / GPT,2", {"GPT>gpt": 1}),
        ("BoxPosition,rank1,rank2 / 4,A,B / 9,B,A", {"A>B": 1, "B>A": 1}),
        ('3 1 [nick a b c] 4 a b 0 (x) c 0 0 "A" "B" "C" "T"', {"A>B": 4, "C": 1}),
        (
            '/* a /* b */ c */ 2 / 1 / 4 / 2 /* x */ 1 / 0 / 0 / "A /* b */" / "B" "T" "source"',
            {"B>A /* b */": 4},
        ),
        ("A > /EMPTY_RANKING/ > B * 3", {"A>B": 3}),
    ],
)
def test_what_the_shape_settles_is_not_asked(text, right):
    assert listing(saved(table(text))) == right


@pytest.mark.parametrize(
    ("text", "options", "right"),
    [
        ("n,A,B,C / 2,1,2,3 / 1,2,1,3 / 3,3,1,2", "", {"A>B>C": 2, "B>A>C": 1, "B>C>A": 3}),
        ("Anzahl,A,B / 12,x, / 3,x,x", "", {"A": 12, "A,B": 3}),
        ("Einsatz,Wahl / 9000,A;B / 15,A;B / 7,A", "--ballots approval", {"A,B": 9015, "A": 7}),
        ("winner,loser,games / A,B,12 / B,A,3", "", {"A>B": 12, "B>A": 3}),
        ("A,B,C / 1,2,-1 / -1,1,-1 / 2,1,3", "--best low", {"A>B": 1, "B": 1, "B>A>C": 1}),
        ("rank1,rank2 / A,keine / B,A / keine,keine", "", {"A": 1, "B>A": 1, "": 1}),
        ("rank1,rank2 / A,None / B,A", "", {"A": 1, "B>A": 1}),
        ("rank1,rank2,rank3 / A,.,. / B,A,", "", {"A": 1, "B>A": 1}),
        ("1st choice,2nd choice,3rd choise / A,B,C / B,A,D", "", {"A>B>C": 1, "B>A>D": 1}),
        ("Name,t,u / A,71.2,40 / B,60,55", "--best high", {"A>B": 1, "B>A": 1}),
        ("Rang,Modell,t / 1,A,0.5 / 2,B,0.1 / 3,C,0.3", "--best high", {"A>C>B": 1}),
        ("model,Params (B),t / A,7,60 / B,70,55", "--best high", {"A>B": 1}),
        ("model,t,u,Summe / A,5,6,11 / B,9,3,12 / C,4,2,6", "--best high", {"B>A>C": 1, "A>B>C": 1}),
        ("Matrikel,rank1 / 10101,A / 10203,B / 10101,B / 19999,A", "", {"A": 1, "B": 2}),
        ("A,B / C,D / D,C / A,C", "", {"A>B": 1, "C>D": 1, "D>C": 1, "A>C": 1}),
        ("rank1,rank2 / Zoë,C++ / Zoë,C / Zoe.,", "", {"Zoë>C++": 1, "Zoë>C": 1, "Zoë": 1}),
        ("A / B / A", "", {"A": 2, "B": 1}),
        ("40,A,B / 5,B,A", "--header none", {"A>B": 40, "B>A": 5}),
        ("A,B,C,D / 1,2,2,1 / 2,1,1,2 / 1,2,1,2", "--best low", {"A>B": 2, "B>A": 1}),
    ],
)
def test_the_options_that_a_refusal_ends_with_read_it(text, options, right):
    arguments = f"{saved(table(text))} {options}"
    result = run(f"info {arguments}")
    assert result.exit_code == 2
    assert listing(f"{arguments} {shlex.join(shlex.split(result.stderr.partition('add: ')[2]))}") == right


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Q [A],Q [B] / 1 - schlecht,2 - gut", {}, "--best"),
        ("From worst to best [A],From worst to best [B] / 1,2", {}, "--best"),
        ("Sieger,Verlierer / A,B / B,C / A,C", {}, "rank=Sieger|winner and loser"),
        ("v,A,5 / v,B,3 / w,A,1 / w,B,4", {"header": "none"}, "numbers among names"),
        ("id,order / 1,A B C / 2,B A C", {}, "spaces"),
        ('id,order / 1,"A:5, B:3" / 2,"B:4, A:1"', {"ballots": "ranked"}, "a number with each name"),
        ("Trees / Ash / Birch / Cedar", {}, "given twice"),
        ("Time,Chair,Treasurer / @T,A,C / @T,B,D", {}, "'Chair' and 'Treasurer'"),
        ("Time,Motion 1,Motion 2 / @T,Yes,No", {}, "'Motion 1' and 'Motion 2'"),
        ("id,sex,area / 1,F,North / 2,M,North / 3,F,South", {}, "describe people|list=area"),
        ("score,seen,hired / 5,yes,no / 7,yes,yes", {}, "'score'|--only"),
        ("judge,item,wit,style / j,A,1,2", {}, "--criteria wit,style|--question"),
        ("Club vote,, / A,B,C / B,A,C / C,A,B", {}, "delete any title|--header none"),
        ("rank1,rank3 / A,B", {}, "1 and 3"),
        ("judge,item,criterion,score / j,A,wit,1 / j,A,style,2", {}, "--criteria wit,style"),
        ("A,B / 1,2", {"columns": {"weight": "A", "voter": "A"}}, "two roles"),
        ("A,B / 1,2", {"repeats": "last"}, "voter=HEADING"),
        ("Email,rank1 / a@example.org,A", {"roll": "ballots", "columns": ["voter=#3"]}, "no column '#3'"),
        ("VoteKit RankProfile / Candidates", {}, "VoteKit"),
        ('{"Version": "5", "Sessions": []}', {}, "Dominion"),
    ],
)
def test_what_only_the_user_knows(text, options, words):
    message = str(refusal(table(text), **options))
    assert [word for word in words.split("|") if word not in message] == []


def test_one_message_has_every_doubt_and_no_voter():
    text = "Email,Jahr,A,B,C / a@example.org,2026,1,2,0 / b@example.org,2026,2,1,3 / a@example.org,2026,1,0,0"
    message = str(refusal(table(text), best="low"))
    assert re.search("'Jahr' holds one value.*lines 2 and 4.*0 stands beside", message)
    assert message.endswith("--ignore Jahr --repeats last --blank 0")
    assert "@" not in message


FORM = table(
    "Email,Chair,Motion 1,Board [A],Board [B] / a@example.org,C,For,1,2 / x@example.org,D,For,2,1 / "
    "x@example.org,D,For,2,1 / b@example.org,Abstain,Against,,1 / A@example.org ,D,For,1,"
)


@pytest.mark.parametrize(("repeats", "right"), [("first", "C"), ("last", "D")])
def test_the_roll_and_then_the_repeats(repeats, right):
    roll = saved("name,address\nAl,a@example.org\nBo,B@example.org\nCy,c@example.org", "roll")
    profile = read(FORM, question="Chair", roll=roll, repeats=repeats)
    assert (ballots(profile), profile.seats, profile.provenance.abstained) == ({right: 1, "": 1}, 1, 1)
    assert profile.provenance.turnout == (5, 2, 1, 2, 3, (3, 4))


def test_the_questions_of_a_form():

    assert questions(saved(FORM)) == [("Chair", "choice"), ("Motion 1", "choice"), ("Board", "grid")]


@pytest.mark.parametrize(
    ("text", "are_stakes"),
    [
        ("count,Pick / 9,A;B / 1,B;A / 2,A;B", False),
        ("weight,Pick / 9,A;B / 1,B;A / 2,A;B", False),
        ("Shares,Pick / 9,A;B / 1,B;A / 2,A;B", True),
        ("voter,weight,rank1,rank2 / u,9,A,B / v,1,B,A / w,2,A,B", True),
    ],
)
def test_stakes_and_head_counts(text, are_stakes):
    profile = read(table(text))
    assert (ballots(profile), profile.are_stakes) == ({"A>B": 11, "B>A": 1}, are_stakes)
    assert not are_stakes or profile.rows.counts.tolist() == [9, 1, 2]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "applicant,Yew Lind,Oak Marsh,Fir Noor / A,1,5,2 / B,2,3,9",
            "--ignore 'fir noor' --lower-is-better 'Yew Lind'",
        ),
        ("applicant,Yew Lind,Oak Marsh / A,1,5 / B,2,3", "--only 'Oak Marsh' --best high"),
        ("reviewer,item,score / Oak Marsh,A,1 / Yew Lind,A,5 / Yew Lind,B,2", "--lower-is-better 'Yew Lind'"),
    ],
)
def test_no_judge_is_named_and_what_is_recorded_reads_the_same(text, options, tmp_path):
    result = run(f"rank {saved(table(text))} {options} --json --report page.html")
    assert result.exit_code == 0
    assert not re.search("lind|marsh|noor", result.output + (tmp_path / "page.html").read_text("utf-8"), re.I)
    recorded = as_json(f"info ballots {options}")["options"]
    del recorded["file"]
    assert listing(f"ballots {options}") == ballots(read(table(text), **recorded))


def test_an_option_that_takes_one_value_is_given_once():
    result = run(f"info {saved(FORM)} --question Chair --question Board")
    assert (result.exit_code, "--question" in result.stderr) == (2, True)


def test_aliases_keep_a_sheets_scores():
    profile = read(table("judge,item,score / j,A. Ash,5 / k,Ash,1 / k,B,3"), aliases={"a. ash": "Ash"})
    assert (profile.candidates, sorted(profile.scoring.values)) == (("Ash", "B"), [1, 3, 5])
    assert "A. Ash as Ash" in notes(profile)["aliases"]


def test_skips_end_a_ballot_in_a_grid_too():
    assert ballots(read(table("A,B,C / 1st,4th, / 1st,3rd,4th"), max_skips=1)) == {"A": 1, "A>B>C": 1}


def test_a_judge_who_saw_only_the_last_candidates():
    rows = [f"c{number},{number % 7}," for number in range(3000)]
    assert read("\n".join(["applicant,Ann,Bo", *rows, "A,,1", "B,,2"]), best="high").voters == 2


def test_lists_under_a_title():
    assert ballots(read(table("Club /  / Order / A;B / ;; / B;A"))) == {"A>B": 1, "B>A": 1}


def test_a_long_table_may_describe_its_candidates_but_not_its_voters():
    text = (
        "reviewer,applicant,gender,faculty,verdict,score / j,A,F,Law,fund,5 / j,B,M,Law,drop,3 / "
        "k,a,,Art,drop,1 / k,C,f,Art,fund,4"
    )
    assert read(table(text)).attributes == {"gender": ("F", "M", "F")}


def test_a_comma_inside_a_name_in_a_list():
    text = table('Time,Pick / @T,"Park, north side, Pond" / @T,"park, North side" / @T,Pond')
    assert "--candidates" in str(refusal(text.replace("park, North", "Park, north"), ballots="approval"))
    people = saved('name\n"Park, north side"\nPond\n', "people")
    profile = read(text, ballots="approval", candidates=people)
    assert ballots(profile) == {"Park, north side,Pond": 1, "Park, north side": 1, "Pond": 1}


def test_ids_that_a_spreadsheet_took_for_numbers():
    profile = read(
        table("Member no,rank1 / 007,A / 9.0,A / 70,B / 0,B"), roll=saved("no\n7\n009\n00\n", "roll")
    )
    assert (ballots(profile), "ignored-columns" in notes(profile)) == ({"A": 2, "B": 1}, False)


@pytest.mark.parametrize("to", ["csv", "cvr"])
def test_in_a_table_that_we_wrote_any_name_is_a_candidate(to):
    cs.write(cs.RankedProfile.from_orders([["Abstain", "Write-in", "NA"]]), "out", to=to)
    assert ballots(cs.read("out")) == {"Abstain>Write-in>NA": 1}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-01-02 23:00", "2027-01-10 9:00"),
        ("1/2/2027 11:00:00 AM", "1/2/2027 1:00:00 PM"),
        ("30/1/2027 9:00", "2/2/2027 9:00"),
    ],
)
def test_repeats_never_go_against_the_times(earlier, later):
    header, first, last = "Time,Email,Chair", f"{earlier},a@example.org,A", f"{later},a@example.org,B"
    assert ballots(read(table(f"{header} / {first} / {last}"), repeats="last")) == {"B": 1}
    newest_first = table(f"{header} / {last} / {first}")
    assert re.search("line 2 .* line 3.*--ignore Time", str(refusal(newest_first, repeats="last")))
    assert ballots(read(newest_first, repeats="first", ignore=["Time"])) == {"B": 1}
