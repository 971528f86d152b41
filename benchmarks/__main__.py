"""Run the benchmarks, each side in a fresh process, and print ratios and peak memory."""

import argparse
import importlib
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import jobs
from benchmarks.job import Job, Side

HERE = Path(__file__).parent


class Measure(NamedTuple):
    seconds: float
    megabytes: float | None = None  # None if the side reached its cap
    answer: Any = None

    def __str__(self) -> str:
        time = f"{self.seconds * 1e3:.3g} ms" if self.seconds < 1 else f"{self.seconds:.3g} s"
        return f"over {time}" if self.megabytes is None else f"{time}, {self.megabytes:.0f} MB"


def peers_python(folder: Path) -> Path:
    """The peers pin old versions of numba and PuLP, so they get an environment of their own."""
    python, stamp, wanted = folder / "bin" / "python", folder / "peers.txt", (HERE / "peers.txt").read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing the peers in {folder}", file=sys.stderr)
        if not python.exists():
            venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", HERE / "peers.txt"], check=True)
        stamp.write_text(wanted)
    return python


def measure(side: Side, address: list[str], peers: Path) -> Measure | None:
    command = [peers_python(peers) if side.peer else sys.executable, "-m", "benchmarks.measure", *address]
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(
            command, cwd=HERE.parent, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        while (line := process.stdout.readline()) not in ("ready\n", "null\n", ""):
            pass
        try:
            process.wait(side.cap)
        except subprocess.TimeoutExpired:
            process.kill()
            return Measure(side.cap)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(address)} failed:\n{errors.read()}")
        result = json.loads((process.stdout.read() or line).splitlines()[-1])
    return result and Measure(**result)


def verdicts(job: Job, ours: Measure, other: Measure | None) -> dict[str, bool]:
    found = {}
    if job.times and other:
        wording = f"{job.times:g}× as fast" if job.times >= 1 else f"within {1 / job.times:g}×"
        found[wording] = other.seconds >= job.times * ours.seconds
    if job.seconds:
        found[f"within {job.seconds:g} s"] = ours.seconds <= job.seconds
    if job.megabytes:
        found[f"within {job.megabytes:g} MB"] = (ours.megabytes or job.megabytes) < job.megabytes
    if job.same_answer and other and other.megabytes:
        found["same answer"] = ours.answer == other.answer
    if job.accept:
        found[f"{job.accept[0]}: {ours.answer}"] = ours.answer is not None and job.accept[1](ours.answer)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", default="", help="run only the jobs whose 'module: name' matches"
    )
    parser.add_argument("--corpus", type=Path, help="the real elections; see docs/benchmarks.md")
    parser.add_argument("--peers", type=Path, default=HERE / ".peers", help="the peers' environment")
    parser.add_argument("--cpu", action="store_true", help="measure processor time, for a busy machine")
    options = parser.parse_args()
    clock = "cpu" if options.cpu else "wall"
    if options.corpus:
        os.environ["CONSENSUS_CORPUS"] = str(options.corpus.resolve())

    missed = 0
    print("| Job | Ours | Against | Ratio | Target |\n|---|---|---|---|---|")
    for _, name, _ in pkgutil.iter_modules(jobs.__path__):
        module = importlib.import_module(f"{jobs.__name__}.{name}")
        for index, job in enumerate(module.JOBS):
            if not re.search(options.pattern, f"{name}: {job.name}", re.IGNORECASE):
                continue
            address = [module.__name__, str(index)]
            if (ours := measure(job.ours, [*address, "ours", clock], options.peers.resolve())) is None:
                print(f"| {job.name} | skipped: needs --corpus | | | |", flush=True)
                continue
            other = job.against and measure(
                job.against, [*address, "against", clock], options.peers.resolve()
            )
            against = f"{job.against.label or job.against.peer}: {other}" if other else ""
            ratio = other.seconds / ours.seconds if other else 0
            shown = (
                f"{'' if other.megabytes else 'over '}{ratio:,.{2 if ratio < 10 else 0}f}×" if other else ""
            )
            found = verdicts(job, ours, other)
            missed += not all(found.values())
            targets = "; ".join(text if met else f"MISSED {text}" for text, met in found.items())
            print(f"| {job.name} | {ours} | {against} | {shown} | {targets} |", flush=True)
    return 1 if missed else 0


sys.exit(main())
