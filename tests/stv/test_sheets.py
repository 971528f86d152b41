"""The count as it is printed."""

from decimal import Decimal

import numpy as np
import pytest

import consensus as cs
from consensus import report
from consensus.report.kinds import sections
from consensus.report.layout import Table
from tests.cli import ROOT

RULES = ["stv", "droop-stv", "meek", "us-stv", "ers97-stv", "senate-stv", "wigm-stv"]


def printed_columns(result):
    """Each column of the count's tables, as its heading and its figures by row."""
    (count,) = (section for section in sections([result], 100) if section.title == "The count")
    for table in (paragraph for paragraph in count.paragraphs if isinstance(paragraph, Table)):
        labels, *columns = zip(*table.cells, strict=True)
        for heading, *cells in columns:
            texts = [cell.strip(" *x").replace(",", "") for cell in cells]
            figures = {
                label: Decimal(0 if text in ("", "-") else text)
                for label, text in zip(labels[1:], texts, strict=True)
            }
            figures.pop("Threshold", None)
            yield heading.strip(), figures


def assert_it_adds_up(result, votes):
    held = {}
    for heading, figures in printed_columns(result):
        total = figures.pop("Total")
        assert sum(figures.values()) == total == (0 if heading == "Transfer" else votes)
        if heading == "Transfer":
            held = {label: held[label] + moved for label, moved in figures.items()}
        else:
            assert all(held.get(label, figure) == figure for label, figure in figures.items())
            held = figures


@pytest.mark.parametrize("rule", RULES)
def test_the_columns_add_up_and_the_transfers_lead_from_one_stage_to_the_next(rule):
    assert_it_adds_up(cs.elect(ROOT / "elections/club.blt", rule), 100)


@pytest.mark.parametrize("rule", ["stv", "senate-stv"])
def test_a_long_count_is_abridged_and_still_adds_up(rule):
    votes = cs.RankedProfile.from_orders(np.random.default_rng(0).random((300, 200)).argsort(axis=1))
    result = cs.elect(votes, rule, seats=3)
    text = report.as_text(result)
    assert "abridged, and `stages` has every candidate" in text
    assert "170 others" in text
    assert len(text) < 30_000
    assert_it_adds_up(result, 300)
    last = [figures for _, figures in printed_columns(result)][-1]
    assert all(last[name] == round(result.stages[-1].tallies[name], 5) for name in result.committee)


def test_the_chart_of_flows_splits_a_transfer_by_where_it_went():
    votes = cs.RankedProfile.from_orders({("Ash",): 9, ("Elm",): 8, ("Fir", "Elm"): 3, ("Fir",): 2})
    axes = report.figures(cs.elect(votes, "irv"))["flows"].axes[0]
    assert [text.get_text() for text in axes.texts] == ["Fir excluded", "5 votes", "Elm\n3", "No one\n2"]
