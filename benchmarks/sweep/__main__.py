"""Run the sweep, and print it as a table. It exits with 1 if a task is refused or misses a target."""

import argparse
import random
import sys
import time

from benchmarks import sweep
from benchmarks.sweep import audits, ballots, budgets, forms, many, scores, seats
from benchmarks.sweep.timing import SCALES, Row, Times, rows

SHAPES = {
    label: shape
    for family in (ballots, forms, scores, budgets, seats, audits, many)
    for label, shape in family.SHAPES.items()
}


def _cell(times: Times) -> str:
    return " / ".join(
        "–" if each is None else f"{1e3 * each:,.1f}" for each in (times.library, times.command)
    )


def _line(label: str, row: Row) -> str:
    cells = [label, row.task.name, *map(_cell, (row.small, row.usual, row.tenfold))]
    if row.refusal:
        cells += ["", "", f"REFUSED: {row.refusal}"]
    else:
        cells.append(f"{row.growth:.1f}×")
        cells.append("search" if row.task.searches else f"{row.of_reading:.1f}×")
        cells.append("MISSED" if row.missed else "")
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=sweep.__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only where 'shape: task' matches")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default a new one")
    options = parser.parse_args()
    print(f"Seed {options.seed}. Milliseconds through the library / the command, without its start-up.\n")
    print(f"| Input | Task | {' | '.join(SCALES)} | Growth | Of reading | |\n{'|---' * 8}|")
    found = []
    for label, shape in SHAPES.items():
        for row in rows(label, shape, options.seed, options.pattern):
            found.append((label, row))
            print(_line(label, row), flush=True)
    gaps = [(label, row) for label, row in found if not row.task.searches and not row.refusal]
    gaps.sort(key=lambda gap: gap[1].of_reading, reverse=True)
    print("\nThe widest gaps:\n", *(_line(*gap) for gap in gaps[:10]), sep="\n")
    print(f"\nThe sweep took {time.process_time():.0f} s of processor time.")
    return any(row.missed for _, row in found)


if __name__ == "__main__":
    sys.exit(main())
