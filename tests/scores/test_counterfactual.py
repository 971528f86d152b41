import networkx as nx
import numpy as np
import pytest

import consensus as cs
from consensus import report, study
from tests.scores.sheets import panel

EXAMPLE = {"sex": list("MMMFFF"), "x": [4, 6, 8, 1, 3, 5], "score": [10, 14, 18, 2, 6, 10]}


def scores(table, reference="sex=M", **options):
    return cs.shortlist(table, 1, counterfactual=reference, **options).all_scores


def test_the_example():
    assert scores(EXAMPLE, mediators="x").tolist() == [10, 14, 18] * 2
    assert scores(EXAMPLE, resolving="x").tolist() == [10, 14, 18, 4, 8, 12]
    assert cs.shortlist(EXAMPLE, 1, counterfactual="sex=M").tied_at_cut == ("2", "5")


@pytest.mark.parametrize("seed", range(4))
def test_it_equals_the_regression_on_cells_and_mediators(seed):
    random = np.random.default_rng(seed)
    cells, degree = np.arange(40) % 4, random.integers(0, 3, 40)
    test = random.normal(cells, 1)
    score = random.normal(2 * test + degree**2 + cells, 1)
    table = {"sex": np.array(list("FM"))[cells % 2], "area": np.array(list("NS"))[cells // 2], "score": score}
    table |= {"test": test, "degree": np.array(["none", "BA", "PhD"])[degree]}
    fit = np.linalg.lstsq(np.column_stack([np.eye(4)[cells], test, np.eye(3)[degree][:, 1:]]), score)[0]
    means = np.bincount(cells, test) / 10
    wanted = score + fit[1] - fit[cells] + fit[4] * (means[1] - means[cells])
    assert scores(table, "sex=M & area=N", mediators="test", resolving="degree") == pytest.approx(wanted)


def test_someone_in_no_cell_keeps_their_score_and_changes_no_other():
    table = {"sex": [*EXAMPLE["sex"], ""], "x": [*EXAMPLE["x"], 99], "score": [*EXAMPLE["score"], 1]}
    assert scores(table, resolving="x").tolist() == [10, 14, 18, 4, 8, 12, 1]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"y": [8, 12, 16, 2, 6, 10]}, {"mediators": "x", "resolving": "y"}, "'y' .* follows from 'x'"),
        ({"y": [1, 1, 1, 2, 2, 2]}, {"resolving": "y"}, "does not vary inside any group"),
        ({"y": [1, 2, None, 4, 5, 7]}, {"resolving": "y"}, "position 2, .* missing"),
        ({}, {"mediators": "z"}, "no column 'z'"),
        ({}, {"mediators": "sex"}, "both an attribute and a mediator"),
        ({}, {"reference": "sex"}, "not one group"),
        ({}, {"reference": "sex=X"}, "no sex 'X'"),
        ({}, {"reference": None, "mediators": "x"}, "need a reference group"),
    ],
)
def test_bad_models_are_refused(columns, options, message):
    with pytest.raises(cs.InputError, match=message):
        scores(EXAMPLE | columns, **options)


def test_a_sheets_estimates_are_adjusted_with_columns_from_its_attributes():
    facts = {"sex": ["FM"[n % 2] for n in range(40)], "years": [n * n % 11 for n in range(40)]}
    sheet = cs.ScoreSheet.from_scores(panel()[1]).with_attributes(facts)
    result = cs.shortlist(sheet, 5, counterfactual="sex=M", resolving="years")
    as_list = facts | {"score": cs.adjusted_mean(sheet).estimate.values}
    assert result.all_scores == pytest.approx(scores(as_list, resolving="years"))
    assert list(result.fairness.fpr) == ["sex"]
    found = study.stability(result, samples=20)
    assert "fair only if" in report.as_text(result, studies=[found])
    with pytest.raises(cs.InputError, match="only places"):
        cs.shortlist(sheet, 5, counterfactual="sex=M", rank_by="borda")


def test_only_the_unfair_paths_are_removed():
    random = np.random.default_rng(0)
    area = random.integers(0, 2, 20_000)
    income = 2 * area + random.normal(size=len(area))
    table = {"area": area, "income": income, "score": 3 * income + 5 * area}
    graph = nx.DiGraph([("area", "income"), ("income", "score"), ("area", "score")])
    indirect, direct = ["area", "income", "score"], ["area", "score"]
    for paths, effect in [([indirect], 6), ([direct, direct], 5), ([direct, indirect], 11)]:
        fair = cs.without_unfair_paths(table, graph, paths, {"area": 0})
        assert fair == pytest.approx(table["score"] - effect * area, abs=0.15)
    for paths, reference, message in [
        ([["score", "area"]], {}, "not a path"),
        ([direct], {}, "no reference"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            cs.without_unfair_paths(table, graph, paths, reference)
    with pytest.raises(cs.InputError, match="cycle"):
        cs.without_unfair_paths(table, nx.DiGraph([direct, direct[::-1]]), [direct], {"area": 0})
