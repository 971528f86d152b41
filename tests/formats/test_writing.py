import csv
import dataclasses
import os
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, given, settings, strategies as st
from preflibtools.instances import CategoricalInstance, OrdinalInstance

import consensus as cs
from consensus.core.names import folded, tidy
from consensus.formats.writing import FORMATS
from consensus.profile import Candidates
from tests.cli import as_json, run
from tests.elections import approval, ranked
from tests.formats import EXAMPLES, ballots, saved

WHOLE = st.just(st.integers(1, 2**70))
AWKWARD = ["=1+1", "Lind, Ada", 'Bo "B" Marsh', "C#; 007", "Zoë > [x]", "NA", "-x: y"]
ELECTIONS = {
    "soc": ranked(weights=WHOLE, ties=False, short=False),
    "soi": ranked(weights=WHOLE, ties=False),
    "toc": ranked(weights=WHOLE, short=False),
    "toi": ranked(weights=WHOLE),
    "cat": approval(weights=WHOLE),
    "blt": ranked(),
    "abif": ranked(weights=WHOLE),
    "csv": ranked() | approval(),
    "cvr": ranked(ties=False),
}


def named(election, names):
    return dataclasses.replace(election.profile, nominees=Candidates.named(names[: election.size]), seats=1)


@pytest.mark.parametrize("to", sorted(FORMATS.keys() - {"pb"}))  # which needs costs
@settings(max_examples=40)
@given(data=st.data())
def test_round_trip(to, data):
    profile = named(data.draw(ELECTIONS[to]), data.draw(st.permutations(AWKWARD)))
    assume(to != "cvr" or len(set(profile.ballots.entries.tolist())) == len(profile.candidates))
    cs.write(profile, "out", to=to, overwrite=True)
    copy = cs.read("out")
    assert (copy.kind, ballots(copy)) == (profile.kind, ballots(profile))
    assert copy.candidates == (
        tuple(sorted(profile.candidates, key=folded)) if to == "cvr" else profile.candidates
    )


@pytest.mark.parametrize("to", ["toi", "blt", "abif", "csv", "cvr"])
@settings(max_examples=60)
@given(
    st.lists(
        st.text("ab \"'[]#=>,;:/|1\\é", min_size=1).map(tidy).filter(bool),
        min_size=2,
        max_size=2,
        unique=True,
    )
)
def test_any_name_survives_or_is_refused(to, names):
    profile = dataclasses.replace(cs.RankedProfile.from_orders([names], candidates=names), seats=1)
    try:
        cs.write(profile, "out", to=to, overwrite=True)
    except cs.InputError:
        assert to != "toi"
    else:
        assert cs.read("out").listed() == profile.listed()


def test_preflibtools_reads_what_is_written():
    cs.write(cs.read(EXAMPLES / "blt_extras.blt"), "out.toi")
    orders = OrdinalInstance("out.toi")
    assert orders.alternatives_name == {1: "Ash", 2: "Birch", 3: "Cedar #2", 4: "Elm"}
    assert orders.multiplicity == {((4,), (1,)): 4, ((1,), (2,)): 3, ((2, 3), (4,)): 2, ((3,), (2,)): 1}
    assert (orders.num_voters, orders.num_unique_orders, orders.infer_type()) == (10, 4, "toi")
    cs.write(cs.read(EXAMPLES / "preflib.cat"), "out.cat")
    assert CategoricalInstance("out.cat").multiplicity == {((1, 3),): 4, ((2,),): 2, ((),): 1}


@pytest.mark.parametrize("to", ["csv", "cvr"])
def test_a_spreadsheet_finds_no_formula(to):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "'=2"]
    cs.write(cs.RankedProfile.from_orders([names]), "out", to=to)
    cells = [cell for row in csv.reader(Path("out").read_text().splitlines()) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert sorted(cs.read("out").candidates) == sorted(names)


@pytest.mark.parametrize(
    ("orders", "to", "words"),
    [
        ({(("A", "B"), "C"): 1}, "soc", r"ties.*\.toc"),
        ({(("A", "B"), "C"): 1}, "cvr", "ties"),
        ({("A", "B"): 1, ("C",): 1}, "soc", r"leave candidates out.*\.soi"),
        ({("A", "B"): 0.5}, "toi", "whole weights"),
        ({("A", "B"): 0.5}, "abif", "whole weights"),
        ({("A", "B"): Fraction(1, 3)}, "blt", "1/3"),
        ({("A", "B"): 1, ("C",): 0}, "cvr", "no ballot names C"),
        ({("A", "B"): 1}, "cat", "approve_top="),
        ({("A", "B"): 1}, "xlsx", "to=.*abif"),
    ],
)
def test_nothing_is_lost_in_silence(orders, to, words):
    with pytest.raises(cs.InputError, match=words):
        cs.write(dataclasses.replace(cs.RankedProfile.from_orders(orders), seats=1), f"out.{to}")
    assert os.listdir() == []


def test_what_a_format_has_no_place_for_is_noted():
    keys = as_json(f"convert {EXAMPLES / 'panel_excel_eu.csv'} out.toi --best high -k 2")
    found = {note["code"]: note["text"] for note in keys["notes"]}
    assert (
        found["not-written"]
        == "The file does not hold the seats, the scores and the candidates' attributes (Gender and Region)."
    )
    assert "--unranked ignore" in found["unranked-not-written"]


def test_convert():
    north, south = saved("2: A > B\n", "north"), saved("1: B\n", "south")
    assert "-k" in run(f"convert {north} {south} out.blt").stderr
    assert run(f"convert {north} {south} out.blt -k 1").exit_code == 0
    assert Path("out.blt").read_text() == '2 1\n2 1 2 0\n1 2 0\n0\n"A"\n"B"\n"Election"\n'
    assert run("convert out.blt - --to cvr").stdout == 'weight,rank1,rank2\n2,"A","B"\n1,"B",\n'


def test_a_file_is_replaced_only_when_asked_and_only_whole(monkeypatch):
    out = Path(saved("precious", "out.soc"))
    out.chmod(0o600)
    result = run("convert elections/panel.soc out.soc")
    assert (result.exit_code, "--force" in result.stderr, out.read_text()) == (2, True, "precious")

    def fail(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert "No space left" in run("convert elections/panel.soc out.soc --force").stderr
    assert (os.listdir(), out.read_text()) == (["out.soc"], "precious")
    assert run("convert elections/panel.soc out.soc --force").exit_code == 0
    assert (cs.read(out).voters, out.stat().st_mode & 0o777) == (7, 0o600)
    assert "cannot be written" in run("convert elections/panel.soc nowhere/out.soc").stderr
