"""The manual's examples run, and print what it says they print."""

import doctest
import re

import pytest

from consensus.run.catalog import AXIOMS, RULES
from tests.cli import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
CONSOLE = re.compile(r"^```console\n\$ consensus ((?:.*\\\n)*.*)\n((?:(?!```).*\n)*)```", re.MULTILINE)
COMMANDS = [match.groups() for page in PAGES for match in CONSOLE.finditer(page.read_text("utf-8"))]


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_a_command_prints_what_is_shown(command, shown):
    printed = run(command.replace("\\\n", "")).output
    assert doctest.OutputChecker().check_output(
        shown, printed, doctest.ELLIPSIS | doctest.DONT_ACCEPT_BLANKLINE
    ), printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_library_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(
        page.read_text("utf-8").replace("```", ""), {}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_every_rule_and_axiom_is_documented():
    page = "".join(path.read_text("utf-8") for path in PAGES if path.name != "benchmarks.md")
    assert [name for name in [*RULES, *AXIOMS] if f"`{name}`" not in page] == []


@pytest.mark.parametrize("command", re.findall(r"\| `consensus (.*)` \|", PAGES[0].read_text("utf-8")))
def test_each_users_first_command_runs(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(command)
    assert result.exit_code == 0, result.output
