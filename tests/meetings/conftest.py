import shutil

import pytest

from tests.cli import ROOT


@pytest.fixture
def agm(tmp_path, monkeypatch):
    """A folder with the example meeting's files, in which the test runs."""
    for name in ("agm.toml", "agm.csv", "roll.csv", "members.csv"):
        shutil.copy(ROOT / "elections" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
