"""Whole commands, from the start of the interpreter."""

import compileall
import importlib.util
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.inputs import LODZ, MEATH
from benchmarks.job import Job, Side, Work, corpus

BARE = Side(lambda: partial(_python, "-c", "import numpy, click, rich.table"), label="bare import")


def _python(*words: object, **environment: str) -> None:
    subprocess.run(
        [sys.executable, *map(str, words)], check=True, capture_output=True, env=os.environ | environment
    )


def command(verb: str, file: str, *options: str, cold: bool = False) -> Work:
    compileall.compile_dir(Path(importlib.util.find_spec("consensus").origin).parent, quiet=1)
    words = ["-m", "consensus", verb, file if file.startswith("elections/") else corpus(file), *options]

    def first_run() -> None:
        with tempfile.TemporaryDirectory() as empty_cache:
            _python(*words, NUMBA_CACHE_DIR=empty_cache)

    return first_run if cold else partial(_python, *words)


JOBS = [
    *(
        Job(f"Command: {name}", Side(partial(command, *words)), BARE, times=0.5)
        for name, words in [
            ("STV, one ward", ["elect", "scotland/aberdeen_2017_ward12.blt"]),
            ("Kemeny, a small panel", ["rank", "elections/panel.soc"]),
            ("PAV and EJR, a small vote", ["elect", "elections/garden.cat", "-k", "3", "--axiom", "ejr"]),
        ]
    ),
    *(
        job
        for name, words in [
            ("Kemeny, 885 candidates", ["rank", "preflib/00041-00000001.soc"]),
            ("PAV and three axioms, Łódź", ["elect", LODZ, "-k", "20", "--axiom", "jr,pjr,ejr"]),
            ("EAR, Meath", ["elect", MEATH, "-k", "5", "--rule", "ear"]),
        ]
        for job in [
            Job(f"Command: {name}", Side(partial(command, *words))),
            Job(f"First run: {name}", Side(partial(command, *words, cold=True), once=True), seconds=8),
        ]
    ),
]
