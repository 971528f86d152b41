import json
import shlex

import pytest

import consensus as cs
from consensus.publishing.recipe import Recipe
from tests.cli import ROOT, as_json, run
from tests.scores.sheets import as_long_table, written

REVIEWS = "elections/reviews.csv --criteria merit=2,impact --candidates elections/fellows.csv"
LIST = "shortlist elections/applicants.csv -k 8"


@pytest.mark.parametrize(
    "command",
    [
        f"rank {REVIEWS} --parity gender=0.1",
        f"elect {REVIEWS} -k 3",
        f"shortlist {REVIEWS} -k 8 --quota 'gender=F >= 50%'",
        f"shortlist {REVIEWS} -k 8",
        "rank elections/battles.csv --withdraw Egret",
        "rank elections/benchmark.csv --best high --lower-is-better 'Error rate' --rule z-mean",
        "shortlist elections/panel.soc --candidates elections/people.csv --rank-by borda -k 4",
        f"{LIST} --score total",
        f"{LIST} --score total --best low --rule exposure --protect region --seed 4",
        f"{LIST} --score total --rule fair-star --target 'gender=F: 50%'",
        f"{LIST} --score total --probability first_generation --quota 'first_generation >= 40%'",
        f"{LIST} --criteria written,interview --rule nearest-weights --quota 'gender=F >= 1'",
    ],
)
def test_a_published_count_checks_and_can_be_typed_again(tmp_path, command):
    folder = tmp_path / "published"
    first = as_json(f"{command} --publish {folder}")
    assert run(f"check {folder}").exit_code == 0
    stored = json.loads((folder / "result.json").read_text("utf-8"))
    assert stored.get("scores") == pytest.approx(first.get("scores"))
    assert stored.get("reviews") == first.get("reviews")
    words = shlex.split(Recipe(**stored["repeat"]).command)[1:]
    again = as_json(shlex.join(str(folder / word) if word in stored["files"] else word for word in words))
    assert (again.get("ranking"), again.get("committee")) == (first.get("ranking"), first.get("committee"))
    assert all("R01" not in path.read_text("utf-8") for path in folder.iterdir())


def test_the_order_of_the_judges_is_not_published(tmp_path):
    judges = [{"Ash": -1.5, "Elm": 2}, {"Ash": 3, "Fir": 1e-30}, {"Elm": 4, "Fir": 5}]
    for name, order in [("one", judges), ("other", judges[::-1])]:
        weights = [0.5 if "Fir" in scores else 2 for scores in order]
        cs.publish(cs.mean(cs.ScoreSheet.from_scores(order, weights=weights)), tmp_path / name)
    assert (tmp_path / "one/scores.csv").read_text() == (tmp_path / "other/scores.csv").read_text()


def test_only_the_columns_that_were_used_are_published(tmp_path):
    path = ROOT / "elections/applicants.csv"
    cs.publish(cs.shortlist(path, 4, score="total", quotas="gender=F >= 2"), tmp_path / "list")
    assert (tmp_path / "list/scores.csv").read_text().split()[0] == "name,gender,score"
    with pytest.raises(cs.InputError, match="not for publishing"):
        cs.publish(cs.shortlist(path, 4, score="total", counterfactual="gender=M"), tmp_path / "other")


@pytest.mark.parametrize("command", ["shortlist {} -k 4", "rank {} --parity 0.1"])
def test_a_column_that_tells_people_apart_is_neither_published_nor_balanced(tmp_path, command):
    people = [(f"c{n}", "MF"[n > 4], f"private {n}") for n in range(10)]
    table = written(tmp_path, "people.csv", "name,gender,Supervisor", people)
    sheet = as_long_table(tmp_path, [{f"c{n}": 10 - n for n in range(10)}] * 2)
    result = as_json(f"{command.format(sheet)} --candidates {table} --publish {tmp_path / 'out'}")
    assert result["ranking"][:4] != ["c0", "c1", "c2", "c3"]
    assert all("private" not in path.read_text("utf-8") for path in (tmp_path / "out").iterdir())
