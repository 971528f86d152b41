"""Tables of totals as people save them, the command, and its published folder."""

import json
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from tests.cli import as_json, run
from tests.report import ODD_NAMES


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "votes.csv").write_text(text, "utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        'party,votes\nA,"1,253,100"\nB,"24,000"\nC,950',
        "Party;Votes\nA;1.253.100\nB;24.000\nC;950",
        "party\tvotes\nA\t1 253 100\nB\t24\u202f000\nC\t950",
        "state,coast,population\nA,x,1'253'100\nB,y,24000.0\nC,z,950",
        'party,votes\nA,"12,53,100"\nB,"24,000"\nC,950',
        "Election 2027\n\nvotes,party\n1253100,A\n\n24000,B\n950,C\n1278050,Total",
        "party,votes\nA,1.253100E+06\nB,2.4000e4\nC,950",
        "Liste,votes\nA,1253100\nB,24000\nC,950\nGesamt,1278050",
        "party,votes\nEverywhere,1278050\nA,1253100\nB,24000\nC,950",
    ],
)
def test_totals_are_read_however_they_are_written(saved, text):
    assert cs.apportion(saved(text), seats=3).profile.votes == {"A": 1253100, "B": 24000, "C": 950}


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["53,100", "950"], [53100, 950]),
        (["53.100", "1.950"], [53100, 1950]),
        (["53.100", "9.5"], [Fraction("53.1"), Fraction("9.5")]),
        (["0,375", "1,250"], [Fraction("0.375"), Fraction("1.25")]),
        (["53.125%", "9%"], [Fraction("53.125"), 9]),
    ],
)
def test_a_doubtful_mark_follows_the_rest_of_its_column(saved, cells, wanted):
    path = saved(f"party\tvotes\nA\t{cells[0]}\nB\t{cells[1]}")
    assert list(cs.apportion(path, seats=3).profile.votes.values()) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("party,votes\nA,5\nB,-3", "line 3.*negative"),
        ("party,votes\nA,5\nB,\nC,1", "line 3.*missing"),
        ("party,votes\nA,5\nB,many", "line 3.*not a number"),
        ("party,votes\nA,1.2E+07\nB,5", "line 2.*lost its last digits"),
        ("party\tvotes\nA\t1.5\nB\t2,5\nC\t3.5", "line 3.*as the others do"),
        ("party,votes\nA,950\nB,53.100", "line 3.*thousands or of decimals"),
        ("party,votes\nA,5\na,3", "line 3.*also on line 2"),
        ("party,votes\nA,5\n,3", "line 3.*empty"),
        ("party,votes,least,most\nA,5,3,2", "line 2.*above the most"),
        ("party,votes,least\nA,5,1.5", "line 2.*whole number"),
        ("x,y,votes\nA,B,5", "no column 'party'"),
        ("district,district_seats,party,votes\nN,3,A,5\nN,4,B,5", "line 3.*4 seats here, and 3 above"),
        ("district,district_seats,party,votes\nN,3,A,5\nN,3,A,5", "line 3.*also on line 2"),
        ("district,district_seats,party,votes\nN,3,A,5\nN,3,B,4\nN,3,Total,9", "sum of the other parties"),
        ("district,district_seats,party,votes\nN,3,A,5\nN.,3,B,4", "line 3.*'N.' looks like 'N'"),
        ("Partei,Stimmen\nA,53\nB,24\nC,23", "votes=HEADING"),
    ],
)
def test_bad_totals_are_refused_with_their_line(saved, text, message):
    with pytest.raises(cs.InputError, match=message):
        cs.apportion(saved(text), "dhondt", seats=3)


def test_a_typed_number_has_no_mark_of_thousands():
    votes = cs.apportion(pd.DataFrame({"party": ["A", "B"], "votes": [1.125, 2]}), seats=3).profile.votes
    assert votes == {"A": Fraction(9, 8), "B": 2}


def test_other_headings_can_be_named(saved):
    path = saved("Nr;Partei;Stimmen\n1;A;53\n2;B;24\n3;C;23")
    keys = as_json(f"apportion {path} -k 7 --column party=Partei --column votes=Stimmen")
    assert keys["seats_by_party"] == {"A": 4, "B": 2, "C": 1}


def test_single_choice_ballots_serve_and_longer_ones_do_not():
    votes = cs.ApprovalProfile.from_sets({("A",): 53, ("B",): 24, ("C",): 23, (): 900})
    assert cs.apportion(votes, seats=7, hurdle="20%").seats_by_party == {"A": 4, "B": 2, "C": 1}
    with pytest.raises(cs.InputError, match="more than one party is named"):
        cs.apportion("elections/panel.soc", seats=3)


@given(
    st.lists(
        st.sampled_from([*"019.,-%e' \n;", "A", "party", "votes", "most", "district_seats"]), max_size=25
    )
)
def test_any_text_gives_seats_or_one_clear_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text("party;votes\nB;" + "".join(pieces))
    try:
        seats = cs.apportion(path, seats=5).seats
    except cs.ConsensusError:
        return
    assert seats == 5


@pytest.mark.parametrize(
    "options",
    [
        "elections/parties.csv -k 11 --rule sainte-lague:0.7 --hurdle 5% --tie-break Quarry",
        "elections/parties.csv -k 11 --candidates elections/lists.csv --quota 'gender=F >= 40% per party'",
        "elections/districts.csv --rule biproportional --district-hurdle 5% --one-vote",
    ],
)
def test_a_published_count_checks_until_it_is_changed(tmp_path, options):
    folder = tmp_path / "results"
    assert run(f"apportion {options} --publish {folder} --csv {tmp_path / 'seats.csv'}").exit_code == 0
    assert run(f"check {folder}").exit_code == 0
    keys = json.loads((folder / "result.json").read_text("utf-8"))
    keys["seats_by_party"]["Meadow"] += 1
    (folder / "result.json").write_text(json.dumps(keys))
    assert run(f"check {folder}").exit_code == 1


def test_odd_names_and_fractions_survive_publishing(tmp_path):
    result = cs.apportion({name: Fraction(9 + n, 8) for n, name in enumerate(ODD_NAMES[:5])}, seats=9)
    cs.publish(result, tmp_path)
    assert "<script>" not in (tmp_path / "index.html").read_text("utf-8")
    assert cs.check_published(tmp_path).contests[0].result.profile.votes == result.profile.votes


@pytest.mark.parametrize("row", ["Total valid votes", "Rejected ballots", "Electorate", "Ungültig"])
def test_a_row_of_bookkeeping_is_no_party(saved, row):
    with pytest.raises(cs.InputError, match=f"line 4.*'{row}' would be counted as a party's votes"):
        cs.apportion(saved(f"party,votes\nA,60\nB,40\n{row},130\nC,30\nOthers,5"), seats=5)
    bounded = saved(f"party,votes,most\nA,60,\nB,40,\n{row},130,0\nC,30,")
    assert cs.apportion(bounded, seats=4).seats_by_party == {"A": 2, "B": 1, row: 0, "C": 1}


@pytest.mark.parametrize("name", ["Total", "Kanton"])
def test_the_sum_of_the_districts_is_no_district(saved, name):
    rows = f"N,3,A,5001\nN,3,B,3000\nS,2,A,1000\nS,2,B,4000\n{name},5,A,6001\n{name},5,B,7000"
    with pytest.raises(cs.InputError, match="the sum of the other districts"):
        cs.apportion(saved(f"district,district_seats,party,votes\n{rows}"), "biproportional")
