import matplotlib

import consensus as cs
from consensus.report.charts.canvas import as_svg
from consensus.report.kinds import sections
from consensus.report.layout import UNWRAPPED
from tests.report import odd_election

USERS_STYLE = {
    "figure.facecolor": "black",
    "axes.facecolor": "pink",
    "axes.grid": True,
    "font.family": ["serif"],
    "font.weight": "bold",
    "xtick.labelsize": 30,
    "savefig.bbox": "tight",
    "savefig.transparent": True,
    "svg.image_inline": False,
    "text.usetex": True,
}


def test_the_users_style_neither_reaches_a_page_nor_is_lost():
    results = [cs.rank(odd_election()), cs.elect(odd_election(), seats=3)]
    charts = [part.chart for part in sections(results, UNWRAPPED) if part.chart]
    plain = list(map(as_svg, charts))
    assert plain
    with matplotlib.rc_context(USERS_STYLE):
        assert list(map(as_svg, charts)) == plain
        assert {key: matplotlib.rcParams[key] for key in USERS_STYLE} == USERS_STYLE
