import hashlib
import os
import re
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner

import consensus as cs
from consensus.cli import main
from consensus.run.catalog import AXIOMS, RULES
from tests.cli import ROOT, as_json, run

PANEL, CLUB, GARDEN = "elections/panel.soc", "elections/club.blt", "elections/garden.cat"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, text: (tmp_path / name).write_text(text, "utf-8")


def test_json_says_how_to_repeat_the_run():
    keys = as_json(f"rank {PANEL} --tie-break random:7 --gap 0.5% --withdraw Maple")
    assert keys["sha256"] == hashlib.sha256((ROOT / PANEL).read_bytes()).hexdigest()
    assert keys["version"] == cs.__version__ == run("--version").output.split()[1]
    assert {"tie_break": "random:7", "gap": 0.005, "withdraw": ["Maple"]}.items() <= keys["options"].items()
    assert [note["code"] for note in keys["notes"]] == ["withdrawn"]


def test_the_library_gives_the_same_json():
    keys, result = (
        as_json(f"elect {GARDEN} -k 3 --axiom ejr"),
        cs.elect(cs.read(ROOT / GARDEN), seats=3, axioms="ejr"),
    )
    assert keys | {"options": None} == result.to_dict() | {"options": None}
    assert (keys["committee"], keys["score_exact"], keys["status"]) == (
        ["Ash", "Birch", "Fir"],
        "76",
        "optimal",
    )


def test_whole_numbers_stay_exact_in_json(write):
    write("big.cat", f"# DATA TYPE: cat\n{2**70 + 1}: {{1,2}}\n")
    keys = as_json("elect big.cat -k 2")
    assert (keys["voters"], keys["score_exact"]) == (2**70 + 1, f"{3 * (2**70 + 1)}/2")


def test_each_way_to_break_a_tie(write):
    write("tie.blt", '3 1\n1 1 0\n1 2 0\n1 3 0\n0\n"Ash"\n"Lind, Ada"\n"Fir"\n"Tie"\n')

    def winner(how):
        return as_json(f"elect tie.blt --tie-break '{how}'")["committee"][0]

    assert [winner(how) for how in ("order", "Lind, Ada", 'fir,"Lind, Ada"')] == ["Ash", "Lind, Ada", "Fir"]
    assert {winner(f"random:{seed}") for seed in range(20)} == {"Ash", "Lind, Ada", "Fir"}
    assert winner("random:1") == winner("random:1")
    assert "A tie was decided by the order" in run("elect tie.blt").output
    assert "3 committees are tied" in run("elect tie.blt --all").output


def test_check_exits_by_the_verdict():
    assert list(as_json(f"check {GARDEN} --committee Ash,Birch --committee Fir")["axioms"]) == [
        "jr",
        "pjr",
        "ejr",
        "ejr+",
    ]
    witness = as_json(f"check {GARDEN} --committee Ash,Birch,Cedar --axiom jr", code=1)["axioms"]["jr"][
        "witness"
    ]
    assert witness.pop("text").startswith("A group of 20 voters")
    assert witness == {
        "level": 1,
        "candidates": ["Fir"],
        "voters": 20,
        "ballots": [[14, ["Fir", "Hazel"]], [6, ["Fir"]]],
    }


def test_check_measures_a_ranking(write):
    best = as_json(f"rank {PANEL}")
    write("ours.txt", "\n".join(best["ranking"]).upper() + "\n\n")
    assert as_json(f"check {PANEL} --ranking ours.txt")["disagreement"] == best["disagreement"]
    write("short.txt", "Ash\nElm\n")
    assert "leaves out Birch" in run(f"check {PANEL} --ranking short.txt").stderr


def test_running_out_of_time(tmp_path):
    run(f"generate {tmp_path / 'close.soc'} -n 9 -m 30")
    assert "Not proven optimal" in run(f"rank {tmp_path / 'close.soc'} --time-limit 0").output
    assert run(f"elect {CLUB} --rule droop-stv --time-limit 0").exit_code == 3


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank missing.soc", "missing.soc: cannot be read"),
        (f"elect {CLUB} -k 7", "cannot elect 7 of 6 candidates"),
        (f"elect {GARDEN}", "-k"),
        (f"elect {CLUB} --rule pav", "pav needs approval ballots"),
        (f"rank {GARDEN}", "kemeny needs ranked ballots"),
        (f"elect {CLUB} --axiom jr", "jr needs approval ballots"),
        (f"rank {PANEL} --rule kemney", "Did you mean 'kemeny'?"),
        (f"rank {PANEL} --rule stv", "Use it with `elect`"),
        (f"rank {PANEL} --strength votes", "kemeny has no use for --strength"),
        (f"rank {PANEL} --tie-break random", "needs a seed"),
        (f"check {GARDEN} --committee Ash,Brich", "Did you mean 'Birch'?"),
        (f"check {GARDEN} --committee Ash,ash", "named twice"),
        (f"check {GARDEN}", "--committee"),
    ],
)
def test_bad_input_gets_one_message(command, message):
    result = run(command)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


@pytest.mark.parametrize(
    "command", ["rank", "elect", "info --list-ballots", "elect --withdraw x", "rank --json"]
)
def test_names_cannot_drive_the_terminal(write, command):
    write("odd.blt", '2 1\n2 1 0\n1 2 0\n0\n"[red]Ash\x07\x9b2J"\n"<b>Elm\u202e"\n"Title\x08"\n')
    output = run(f"{command} odd.blt --encoding utf-8").output
    assert "[red]Ash" in output
    assert not re.search("[\x07\x08\x9b\u202e]", output)


def test_names_stay_text_in_a_notebook():
    profile = cs.RankedProfile.from_orders([["<b>", "&"]])
    for result in (cs.borda(profile), cs.ear(profile, seats=1)):
        assert "<td>&lt;b&gt;</td>" in result._repr_html_()


def test_rules_lists_the_catalog():
    assert all(f"  {name}" in run("rules").output for name in [*RULES, *AXIOMS])
    listing = as_json("rules")
    assert [rule["name"] for rule in listing["ranking"] + listing["committee"]] == list(RULES)


def test_small_elections_never_import_numba():
    commands = [
        ["rank", PANEL],
        ["elect", CLUB],
        ["elect", CLUB, "--rule", "ear"],
        ["elect", GARDEN, "-k3", "--axiom=ejr"],
    ]
    script = f"""
import sys
from consensus.cli import main
for command in {commands}:
    main(command, standalone_mode=False)
sys.exit("numba" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_best(tmp_path):
    from tests.ranking.test_kemeny import tournament

    ballots = "".join(f"1: {int(a) + 1},{int(b) + 1}\n" for _, ([a], [b]) in tournament(90, 0).listed())
    (tmp_path / "hard.soi").write_text(ballots)
    command = [sys.executable, "-m", "consensus", "rank", "hard.soi", "--unranked=ignore", "--time-limit=300"]
    screen, terminal = os.openpty()
    pipes = {"stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TERM": "xterm"}, **pipes) as process:
        os.close(terminal)
        shown = b""
        while b"bound" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(2)
        assert b"Not proven optimal" in process.stdout.read()
    os.close(screen)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("consensus sh", ["shortlist"]),
        ("consensus elect x --rule mee", ["meek-stv"]),
        ("consensus check x --axiom co", ["core"]),
    ],
)
def test_shell_completion(words, offered):
    environment = {
        "_CONSENSUS_COMPLETE": "bash_complete",
        "COMP_WORDS": words,
        "COMP_CWORD": str(words.count(" ")),
    }
    printed = CliRunner().invoke(main, prog_name="consensus", env=environment).output
    assert printed.split() == [f"plain,{word}" for word in offered]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_error_and_a_closed_pipe_is_none():
    command = [sys.executable, "-m", "consensus", "elect", ROOT / "elections/club.blt"]
    with open("/dev/full", "w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr.count("\n"), "No space left" in ended.stderr) == (2, 1, True)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("rule", "shown"),
    [
        ("av", "Ash    40 points"),
        ("monroe", "represents 20 voters"),
        ("mes", "each approver pays up to"),
        ("max-phragmen", "(lower is better)"),
    ],
)
def test_a_rule_shows_its_work(rule, shown):
    assert shown in run(f"elect {GARDEN} -k 3 --rule {rule}").output


def test_a_study_that_fails_leaves_the_count(monkeypatch):
    def fail(*_, **__):
        raise cs.OutOfTimeError("time ran out.")

    monkeypatch.setattr("consensus.study.stability", fail)
    printed = as_json("elect elections/club.blt --stability")
    assert (printed["committee"], printed["notes"][-1]["code"]) == (["Ash", "Cedar", "Fir"], "no-study")


@pytest.mark.parametrize(
    "command",
    ["elect elections/club.blt --workers 2", "generate {}/x.soc --attribute g=M,F --attribute G=A,B"],
)
def test_an_option_that_would_be_lost_is_refused(tmp_path, command):
    assert run(command.format(tmp_path)).exit_code == 2


def test_a_ranking_is_read_in_the_given_encoding(tmp_path):
    (tmp_path / "votes.abif").write_bytes("2:[Łoś]>[Żuk]\n".encode("cp1250"))
    (tmp_path / "ours.txt").write_bytes("Żuk\nŁoś\n".encode("cp1250"))
    assert (
        as_json(f"check {tmp_path}/votes.abif --ranking {tmp_path}/ours.txt --encoding cp1250")[
            "disagreement"
        ]
        == 2
    )


def test_the_options_repeat_a_check_and_a_shortlist():
    panel, scored = (
        cs.read(ROOT / "elections/panel.soc", candidates=ROOT / "elections/people.csv"),
        ROOT / "elections/applicants.csv",
    )
    for work, options in [
        (
            partial(cs.check_ranking, panel, panel.candidates),
            {"parity": {"gender": 0.1}, "protect": "gender", "k": 2},
        ),
        (partial(cs.rank, panel), {"protect": "region"}),
        (partial(cs.shortlist, scored), {"k": 4, "score": "written", "attention": 0.3}),
        (partial(cs.check_shortlist, scored, ["Ada", "Bram"]), {"score": "interview"}),
    ]:
        first = work(**options)
        assert work(**first.options).to_dict() == first.to_dict()
