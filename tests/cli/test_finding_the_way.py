"""Fourteen commands are easy to choose among."""

import pytest

from consensus.cli.help import COMMANDS
from tests.cli import run

USUAL = {name: usual.split() for commands in COMMANDS.values() for name, usual in commands.items()}


@pytest.mark.parametrize("command", USUAL)
def test_help_puts_the_usual_options_first(command):
    first = run(f"{command} --help").output.partition("Usual options:\n")[2].partition("\n\n")[0]
    flags = [line.split()[0].rstrip(",") for line in first.splitlines() if line.startswith("  -")]
    assert flags == USUAL[command]


@pytest.mark.parametrize(
    ("command", "right"),
    [
        ("elect elections/agm.toml", "meeting"),
        ("rank elections/parties.csv", "apportion"),
        ("rank elections/applicants.csv", "shortlist"),
        ("rank elections/hiring.csv", "audit"),
        ("shortlist elections/club.blt -k 2", "elect"),
        ("apportion elections/battles.csv -k 9", "rank"),
        ("audit tests/formats/examples/approval.pb", "fund"),
        ("shortlist elections/volunteers.csv -k 2", "draw"),
        ("elect tests/meetings/stored/format-1", "check"),
    ],
)
def test_the_wrong_kind_of_file_names_the_right_command(command, right):
    result = run(command)
    assert result.exit_code == 2
    assert f"`consensus {right}`" in result.output.splitlines()[-1]


def test_the_right_kind_of_file_gets_no_hint():
    assert "looks like" not in run("elect elections/garden.cat").output
