"""Fuzz one parser with atheris: python -m tests.fuzz TARGET FOLDER [-max_total_time=600 ...]

FOLDER keeps the corpus, and the first input for each place that raises something other than an InputError.
"""

import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["consensus"]):
    from consensus.core.jit import Kernel
    from tests.fuzz import commands, targets

TARGETS = targets.TARGETS | commands.TARGETS

name, folder, *flags = sys.argv[1:]
corpus = Path(folder, name)
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(TARGETS[name].seeds):
    (corpus / f"seed-{number}").write_bytes(b"\0" + seed)


def run(data):
    try:
        TARGETS[name].run(data)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        finding = Path(folder, f"{name}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}")
        if not finding.exists():
            finding.write_bytes(data)
            traceback.print_exc()


Kernel._worth_compiling = lambda *_: False  # only the plain form shows its coverage and checks its indices
atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/{name}-", *flags], run)
atheris.Fuzz()
