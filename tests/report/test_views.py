import csv
import io
import re
from html.parser import HTMLParser

import pytest

import consensus as cs
from consensus import report, study
from consensus.report.glossary import IN_FULL
from consensus.run.catalog import AXIOMS, RULES
from tests.cli import ROOT
from tests.report import ODD_NAMES, every_kind, odd_election
from tests.rules import ON_BALLOTS

KINDS = every_kind()
each_kind = pytest.mark.parametrize(("result", "studies"), KINDS.values(), ids=KINDS)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


@each_kind
def test_a_page_stands_alone_and_says_all_that_the_text_says(result, studies):
    html = report.as_html(result, studies)
    page = Page(html)
    assert not page.tags & {"script", "link", "b", "i"}
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not re.search("[\x07\u202e]", html)
    words = " ".join(page.texts).split()
    assert set(report.as_text(result, 200, studies).split()) - {"-"} <= set(words)
    assert result.profile.sha256 in words


@each_kind
def test_a_spreadsheet_has_each_candidate_and_no_formula(result, studies):
    rows = list(csv.DictReader(io.StringIO(report.as_csv(result, studies))))
    assert len(rows) == 8
    assert {"'=1+1", "木村 さくら", ODD_NAMES[-1]} <= {row["candidate"] for row in rows}
    assert all(("chance" in row) == bool(studies) for row in rows)


@each_kind
def test_a_notebook_shows_names_as_text(result, studies):
    for each in [result, *studies]:
        assert Page(each._repr_html_()).tags <= {"table", "caption", "tr", "th", "td"}


@pytest.mark.filterwarnings("ignore:Glyph")  # this machine may have no font for a script
def test_figures_draw_names_as_they_are():
    charts = [report.figures(each) for result, studies in KINDS.values() for each in [result, *studies]]
    assert {name for some in charts for name in some} == {
        "parity",
        "pairwise",
        "frontier",
        "stability",
        "stages",
        "flows",
        *(f"shares-{number}" for number in (1, 2, 3)),
    }
    for figure in (figure for some in charts for figure in some.values()):
        figure.savefig(io.BytesIO(), dpi=30)  # as mathematics, $x^$ would raise


def test_the_heat_map_is_the_pairwise_matrix_in_the_rankings_order():
    votes = cs.RankedProfile.from_orders({("B", "A"): 3, ("A", "B"): 1})
    cells = report.figures(cs.borda(votes))["pairwise"].axes[0].images[0].get_array()
    assert cells.tolist() == [[None, 75], [25, None]]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_do_not_collide_among_200_candidates():
    ranking = cs.rank(odd_election(200), "borda")
    for result in (ranking, study.stability(ranking, samples=3)):
        for figure in report.figures(result).values():
            figure.draw_without_rendering()
            boxes = [label.get_window_extent() for label in figure.axes[0].get_yticklabels()]
            assert all(box.x0 >= 0 and box.count_overlaps(boxes) == 1 for box in boxes)


def test_the_same_result_gives_the_same_page():
    assert report.as_html(*KINDS["count"]) == report.as_html(*KINDS["count"])


@pytest.mark.parametrize("rule", ON_BALLOTS)
def test_every_rule_has_a_page_and_a_spreadsheet(rule):
    votes = study.generate(voters=6, candidates=4, ballots=RULES[rule].ballots)
    seats = 1 if RULES[rule].one_seat else 2
    result = cs.elect(votes, RULES[rule].example if rule == "thiele" else rule, seats=seats)
    assert RULES[rule].title in " ".join(Page(report.as_html(result)).texts)
    assert report.as_csv(result).count(",true,") == seats


def test_the_glossary_names_only_what_exists():
    assert set(IN_FULL) <= {*RULES, *AXIOMS}


def test_a_falling_threshold_is_shown_at_each_stage():
    text = report.as_text(cs.elect(cs.read(ROOT / "elections/club.blt"), "meek"))
    assert re.search(r"Threshold +25 .*Threshold .* 22.83606", text, re.DOTALL)
    assert "is transferred. Elected: Birch." in text
