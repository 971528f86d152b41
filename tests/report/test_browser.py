import html
import json
import os
import re
import shutil
import subprocess

import pytest

import consensus as cs
from consensus import report
from consensus.profile.provenance import Turnout
from consensus.results.meeting import Contest
from tests.report import ODD_NAMES, every_kind, odd_election

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
_OFFLINE = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)

# The pages have no scripts, so each is measured from outside, in a frame as wide as a screen.
_MEASURE = """<script>onload = () => { document.body.textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page, width}) => {
    const scale = ({a, b}) => Math.hypot(a, b);
    const labels = [...page.querySelectorAll("svg text")].map(text => ({
      box: text.getBoundingClientRect(), chart: text.closest("svg").getBoundingClientRect(),
      pixels: parseFloat(getComputedStyle(text).fontSize) * scale(text.getScreenCTM()),
    }));
    return {
      title: page.querySelector("h1").textContent,
      overflow: page.documentElement.scrollWidth > width,
      clipped: labels.some(({box, chart}) => box.left < chart.left - 1 || box.right > chart.right + 1),
      tiny: labels.some(({pixels}) => pixels < 7.5),
    };
  })) }</script>"""


def odd_meeting():
    votes = odd_election()
    contests = [Contest(name, cs.elect(votes, "senate-stv", seats=2)) for name in ODD_NAMES[::6]]
    turnout = Turnout(40, 0, 0, 40)
    return cs.Meeting(title=votes.title, date=None, turnout=turnout, quorum=None, contests=tuple(contests))


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_pages_fit_a_phone_and_a_desktop(tmp_path):
    results = [*every_kind().values(), (cs.rank(odd_election(200), "borda"), []), (odd_meeting(), [])]
    pages = [html.escape(report.as_html(*each, command="consensus " + "x" * 200)) for each in results]
    frames = [f'<iframe width={width} srcdoc="{page}"></iframe>' for page in pages for width in (375, 1280)]
    (tmp_path / "frames.html").write_text(f'<meta charset="utf-8">{"".join(frames)}{_MEASURE}', "utf-8")
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += _OFFLINE.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    shown = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", (tmp_path / "frames.html").as_uri()],
        capture_output=True,
        timeout=120,
    ).stdout.decode()
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", shown, re.DOTALL)[1]))
    assert found == len(frames) * [
        {"title": "<b>Board</b>", "overflow": False, "clipped": False, "tiny": False}
    ]
