import numpy as np
import pandas as pd
import polars as pl
import pytest

import consensus as cs
from consensus.run.shortlists import shortlist

COLUMNS = {"name": ["Ash", "Elm", "Fir", "Oak"], "total": [9.5, 8, 7.25, 6], "gender": ["M", "M", "F", "F"]}
CLEAN = "name,total,gender\nAsh,9.5,M\nElm,8,M\nFir,7.25,F\nOak,6,F\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="scores.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-16"),
        ("Applicants\r\n\r\n" + CLEAN.replace("\n", "\r\n") + ",,\r\n", "utf-8-sig"),
        (CLEAN.replace(",", ";").replace(".", ","), "cp1252"),
        (CLEAN.replace("8,M", " 8 , m") + "Average,7.7,\n", "utf-8"),
        (
            "id,Gender,Total,Name,Email\n1,M,9.5,Ash,a@x.org\n2,M,8,Elm,a@x.org\n3,F,7.25,Fir,\n4,F,6,Oak,",
            "utf-8",
        ),
    ],
)
def test_a_file_as_people_save_it(saved, text, encoding):
    result = shortlist(saved(text, encoding), 2)
    assert (result.ranking, result.scores.tolist()) == (("Ash", "Fir"), [9.5, 7.25])
    assert [treatment.size for treatment in result.fairness.audit.treatments.values()] == [{"F": 2, "M": 2}]


@pytest.mark.parametrize(
    "given", [COLUMNS, pd.DataFrame(COLUMNS), pd.DataFrame(COLUMNS).set_index("name"), pl.DataFrame(COLUMNS)]
)
def test_frames(given):
    assert shortlist(given, 2, score="total").ranking == ("Ash", "Fir")


def test_a_workbook(tmp_path):
    pd.DataFrame(COLUMNS).to_excel(tmp_path / "scores.xlsx", index=False)
    assert shortlist(tmp_path / "scores.xlsx", 2).ranking == ("Ash", "Fir")


@pytest.mark.parametrize(
    "groups",
    [[0, 0, 1, 1], np.array([7, 7, -1, -1]), np.array([True, True, False, False]), pd.Series(list("aabb"))],
)
def test_arrays(groups):
    result = shortlist(np.array([4, 3, 2, 1], np.uint8), 2, attributes={"group": groups})
    assert (result.order.tolist(), result.to_dict()["candidates"]) == ([0, 2], ["0", "1", "2", "3"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("8,M", ",M", "line 3: in the column 'total', a number is missing"),
        ("8,M", "eight,M", "line 3: in the column 'total', 'eight' is not a number"),
        ("8,M", "nan,M", "line 3: .* 'nan' is not a number"),
        ("8,M", "inf,M", "line 3: .* 'inf' is not a number"),
        ("8,M", "1e200,M", "line 3: the score is over"),
        ("Oak", "ash", "line 5: 'ash' is also on line 2"),
        ("Oak", "", "line 5: the row has no name"),
        ("gender", "Total", "two columns are called"),
        ("total", "essay", "or several with criteria=. The columns of numbers are essay"),
    ],
)
def test_a_bad_file_names_the_cause(saved, old, new, message):
    with pytest.raises(cs.InputError, match=message):
        shortlist(saved(CLEAN.replace(old, new)), 2)


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ([3, None, 1], {}, "at position 1, .* missing"),
        (np.array([3, 2, np.nan]), {}, "at position 2, .* missing"),
        (pd.DataFrame({"score": pd.array([1, None], "Int64")}), {}, "at position 1, .* missing"),
        ([3, 2, 1], {"attributes": {"a": ["x"]}}, "'a' has 1 value"),
        ([3, 2], {"attributes": {"a": [None, float("nan")]}}, "empty, personal or hardly repeats: 'a'"),
        ([3, 2, 1], {"probabilities": {"p": [0, 50, 1]}}, "50 is not a probability"),
        ([3, 2, 1], {}, "no attributes"),
        ([3], {}, "cannot shortlist 2 of 1"),
        ([], {}, "no candidates"),
        (np.ones((2, 2)), {}, "not columns"),
        (COLUMNS, {"attributes": {"a": list("xxyy")}}, "its own attributes"),
    ],
)
def test_bad_arrays(scores, options, message):
    with pytest.raises(cs.InputError, match=message):
        shortlist(scores, 2, **options)


def test_numbers_are_attributes_only_when_named():
    columns = COLUMNS | {"band": [1, 1, 1, 2]}
    assert list(shortlist(columns | {"essay": [1, 1, 2, "absent"]}, 2).fairness.fpr) == ["gender"]
    assert shortlist(columns, 2, quotas="band=2 >= 1").ranking == ("Ash", "Oak")


def test_low_scores_may_be_best(saved):
    assert shortlist(COLUMNS, 2, best="low").ranking == ("Oak", "Elm")
    assert shortlist(COLUMNS, 2, best="low", quotas="gender=M >= 1").utility == 14
    assert shortlist(saved(CLEAN.replace("total", "rank")), 2).scores.tolist() == [6, 8]


def test_attributes_may_be_kept_apart(saved):
    people = saved("name,region\nOak,S\nFir,N\nElm,N\nAsh,N\n", name="people.csv")
    assert shortlist(saved(CLEAN), 2, candidates=people, quotas="region=S >= 1").ranking == ("Ash", "Oak")


def test_probabilities_as_percentages(saved):
    path = saved("name,total,likely\nAsh,9,10%\nElm,8,20%\nFir,7,90%\n")
    result = shortlist(path, 2, probabilities="likely", quotas="likely >= 1")
    assert (result.ranking, result.quotas[0].places) == (("Ash", "Fir"), 1)


def test_a_gap_is_in_no_group_of_a_quota():
    result = shortlist(COLUMNS | {"gender": ["M", None, "F", "F"]}, 2, quotas="gender <= 1")
    assert result.ranking == ("Ash", "Elm")
    assert {"no-group", "unknown-attribute"} <= {note.code for note in result.notes}


def test_a_consensus_ranking_in_place_of_scores():
    profile = cs.RankedProfile.from_orders([list("ABCD"), list("ABDC")]).with_attributes({"a": list("xxyy")})
    result = shortlist(cs.borda(profile, tie_break="D"), 2)
    assert (result.ranking, result.scores.tolist(), result.tied_at_cut) == (("A", "D"), [4, 2], ("D", "C"))
