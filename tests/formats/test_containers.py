"""Elections inside something else: a compressed file, a frame's types, another library's objects."""

import bz2
import gzip
import io
import lzma
import tempfile
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import consensus as cs
from consensus.formats import packed
from consensus.formats.source import InMemory, digest, is_input
from consensus.study.parcels import Parcel, unpacked
from tests.cli import run
from tests.formats import ballots, read, refusal, saved

TEXT = b"rank1,rank2\nA,B\nB,\n"


def zipped(*members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, data in enumerate(members):
            archive.writestr(f"{number}.csv", data)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_compressed_files(pack, monkeypatch):
    data = pack(TEXT)
    profile = read(data)
    assert (ballots(profile), profile.sha256) == ({"A>B": 1, "B": 1}, digest(data))
    assert "saved whole" in str(refusal(data[:-9]))
    monkeypatch.setattr(packed, "most_unpacked", lambda _: 10)
    assert "unpacks to over" in str(refusal(data))


def test_a_zip_of_several_files():
    assert "2 files" in str(refusal(zipped(TEXT, TEXT)))


def test_a_parcel_is_read_without_a_file(monkeypatch):
    monkeypatch.setattr(tempfile, "mkdtemp", None)
    profile = unpacked(
        Parcel("far/away.csv", TEXT), {"candidates": InMemory("people", b"name,sex\nA,F\nB,M")}
    )
    assert profile.attributes == {"sex": ("F", "M")}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(
            {"order": [["A", None, "B"], ["B", "A"]], "weight": pl.Series([0.1, 0.1], dtype=pl.Float32)}
        ),
        pl.DataFrame({"rank1": [b"A", b"B"], "rank2": [b"B", b"A"], "weight": [0.1, 0.1]}),
        pd.DataFrame({("Q", "A"): [1, 2], ("Q", "B"): [2, 1], ("weight", ""): np.float32([0.1, 0.1])}),
    ],
)
def test_typed_cells(frame):
    assert {order: str(weight) for order, weight in ballots(cs.read(frame)).items()} == {
        "A>B": "1/10",
        "B>A": "1/10",
    }


@pytest.mark.parametrize("library", [pd, pl])
def test_a_long_frame_is_read_by_columns_as_its_text_is_by_rows(library):
    rng = np.random.default_rng(0)
    names = np.array(["A", "b", "B", " C", None], object)
    columns = {f"rank{rank}": rng.choice(names[: 3 + rank], 3000).tolist() for rank in (1, 2)}
    frame = library.DataFrame({"voter": np.arange(3000) // 2, "weight": np.float32([0.1] * 3000), **columns})
    text = frame.to_csv(index=False) if library is pd else frame.write_csv()
    assert cs.read(frame, repeats="last").listed() == read(text, repeats="last").listed()


class AbcProfile(list):
    cand_names = ("A", "B", "C")


def test_other_libraries_profiles():
    voters = [SimpleNamespace(approved={0, 2}, weight=2), SimpleNamespace(approved=set(), weight=1)]
    assert ballots(cs.read(AbcProfile(voters))) == {"A,C": 2, "": 1}

    names = {0: "A", 1: "B", 2: "C"}
    orders = (np.array([[2, 0, 1]]), np.array([3]))
    assert ballots(cs.read(SimpleNamespace(candidates=[0, 1, 2], cmap=names, rankings_counts=orders))) == {
        "C>A>B": 3
    }
    tied = ([SimpleNamespace(rmap={0: 2, 1: 2, 2: 1})], [3])
    assert ballots(cs.read(SimpleNamespace(candidates=[0, 1, 2], cmap=names, rankings_counts=tied))) == {
        "C>A=B": 3
    }

    cast = [SimpleNamespace(ranking=({"C"}, set(), {"A", "B"}), weight=3.0)]
    assert ballots(cs.read(SimpleNamespace(candidates="ABC", candidates_cast="ABC", ballots=cast))) == {
        "C>A=B": 3
    }

    instance = SimpleNamespace(title="", alternatives_name=names, multiplicity={((2,), (0, 1)): 3})
    assert ballots(cs.read(instance)) == {"C>A=B": 3}
    instance.categories_name = {1: "Yes", 2: "No"}
    assert ballots(cs.read(instance)) == {"C": 3}


@pytest.mark.parametrize("arguments", ["ballots ballots", "ballots people --candidates people"])
def test_convert_replaces_none_of_its_inputs(arguments, tmp_path):
    files = {saved(TEXT): TEXT, saved("name\nA\nB\n", "people"): b"name\nA\nB\n"}
    assert run(f"convert {arguments} --to soi --force").exit_code == 2
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


def test_standard_input_is_an_input_too(monkeypatch):

    with open(saved(TEXT)) as file:
        monkeypatch.setattr("sys.stdin", file)
        assert (is_input("ballots", ["-"]), is_input(saved(TEXT, "other"), ["-"])) == (True, False)


def test_preflib_has_every_key_and_the_narrowest_type(tmp_path):
    notes = cs.write(read(TEXT), "club.toi")
    keys = dict(
        line[2:].split(": ", 1) for line in (tmp_path / "club.toi").read_text().split("\n") if "#" in line
    )
    assert (keys["DATA TYPE"], [note.code for note in notes]) == ("soi", ["narrower-type"])
    assert keys.keys() >= {"FILE NAME", "DESCRIPTION", "MODIFICATION TYPE", "RELATES TO", "PUBLICATION DATE"}
