import json
import shlex
from pathlib import Path

from click.testing import CliRunner

from consensus.cli import main

ROOT = Path(__file__).parents[2]


def run(command):
    """The command's result; paths under elections/ work from any folder."""
    words = [str(ROOT / word) if word.startswith("elections/") else word for word in shlex.split(command)]
    return CliRunner().invoke(main, words, catch_exceptions=False, env={"COLUMNS": "100"})


def as_json(command, code=0):
    result = run(f"{command} --json")
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)
