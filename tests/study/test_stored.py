"""Tables that earlier releases wrote with `compare --out`."""

import shutil
from pathlib import Path

import pytest

from consensus import study
from tests.cli import ROOT


@pytest.mark.parametrize(
    "table", sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda path: path.name
)
def test_a_later_release_keeps_the_rows_and_adds_to_them(table, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("consensus.study.many.__version__", "9.0.0")
    out = Path(shutil.copy(table, tmp_path))
    result = study.compare_files(
        "elections/club.blt", "stv,schulze,ear", axioms="psc", tie_break="Elm", out=out
    )
    assert (result.kept, [row["rule"] for row in result.rows]) == (2, ["scottish-stv", "schulze", "ear"])
    assert out.read_bytes().startswith(table.read_bytes())
    assert [note.code for note in result.notes] == ["earlier-version"]
