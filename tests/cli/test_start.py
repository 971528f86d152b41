"""Ctrl-C while the command loads."""

import os
import subprocess
import sys

import pytest

from tests.cli import ROOT

# Ctrl-C comes as a module is imported, and the import treats it as it is told.
INTERRUPTED_IMPORT = """
import signal, sys
from consensus.__main__ import main

module, manner = sys.argv[1:3]
del sys.argv[1:3]

class Finder:
    def find_spec(self, name, *_):
        if name == module:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as interrupt:
                if manner == "wraps":
                    raise ImportError(name) from interrupt
                if manner == "raises":
                    raise

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
main()
"""


@pytest.mark.parametrize(
    ("module", "manner"),
    [("click", "raises"), ("numpy", "raises"), ("numpy", "swallows"), ("matplotlib", "wraps")],
)
def test_ctrl_c_during_an_import(module, manner, tmp_path):
    (tmp_path / "votes.blt").write_text('2 1\n2 1 2 0\n1 2 0\n0\n"Ash"\n"Elm"\n"Ward"\n')
    words = [module, manner, "elect", "votes.blt", "--report", "page.html"]
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED_IMPORT, *words],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stderr) == (130, "Interrupted.\n")
