"""Check that the manual's Python examples pass mypy and pyright, and that a misspelt option fails both.

It needs the `dev` extra, and is run as `python -m tests.typed_manual`.
"""

import doctest
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
CHECKERS = {
    "mypy": [
        "mypy",
        "--config-file=",
        "--ignore-missing-imports",
        "--follow-imports=silent",
        "--allow-redefinition",
    ],
    "pyright": ["pyright", "--pythonpath", sys.executable],
}
MISSPELT = [
    "cs.pav(votes, seat=2)",
    "cs.elect(votes, 'pav', tiebreak='order')",
    "cs.rank(votes, 'schulze', strenght='votes')",
    "cs.rank(votes, 'schulze', strength='vote')",
    "cs.fair_borda(votes, parity=0.1, protected='gender')",
    "cs.shortlist('scores.csv', 3, target='equal')",
    "cs.read('votes.csv', questions='Chair')",
    "study.compare(votes, 'pav', axiom='jr')",
    "cs.pav(votes).comittee",
    "cs.fair_kemeny(votes, parity=0.1).fairness.arpp",
]
_OPENING = ["import consensus as cs", "from consensus import study", "votes = cs.read('votes.cat')"]


def write_programs(folder):
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        examples = doctest.DocTestParser().get_examples(page.read_text("utf-8").replace("```", ""))
        if examples:
            name = re.sub(r"\W", "_", str(page.relative_to(ROOT)))
            (folder / f"{name}.py").write_text("".join(example.source for example in examples), "utf-8")
    (folder / "misspelt.py").write_text("\n".join([*_OPENING, *MISSPELT]), "utf-8")


def faults(command, folder):
    report = subprocess.run(
        [sys.executable, "-m", *command, folder], capture_output=True, text=True, cwd=ROOT
    )
    errors = [line.strip() for line in report.stdout.splitlines() if re.search(r"\.py:\d+.* error", line)]
    caught = {int(found[1]) for line in errors if (found := re.search(r"misspelt\.py:(\d+)", line))}
    missed = [
        f"not reported: {line}" for n, line in enumerate(MISSPELT, len(_OPENING) + 1) if n not in caught
    ]
    return [line for line in errors if "misspelt.py" not in line] + missed


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_programs(Path(folder))
        found = [
            f"{name}: {fault}" for name, command in CHECKERS.items() for fault in faults(command, folder)
        ]
    print("\n".join(found) or "The manual's examples are well typed.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
