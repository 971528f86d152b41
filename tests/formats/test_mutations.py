"""A damaged file is read, or refused with our own error. Nothing else may escape."""

import contextlib
import io
import zipfile

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from tests.formats import EXAMPLES, saved

SKIPPED = (".jsonl", ".xlsx", ".gitattributes")
TEXTS = [path.read_bytes() for path in sorted(EXAMPLES.iterdir()) if not path.name.endswith(SKIPPED)]
PIECES = [
    *(bytes([byte]) for byte in b'\n\t ,;:"#=>{}[]()|*^/-.019\x00\xff'),
    b"",
    b"1e999",
    b"nan",
    "²٣".encode(),
]
OPTIONS = [
    {},
    {"best": "high"},
    {"ballots": "approval"},
    {"voters": "columns", "best": "low"},
    {"approve_top": 1},
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 4, 30, 999]), st.sampled_from(PIECES)), max_size=4
)


def mutated(data, edits):
    for place, length, piece in edits:
        at = int(place * len(data))
        data = data[:at] + piece + data[at + length :]
    return data


def assert_read_or_refused(data, options):
    with contextlib.suppress(cs.InputError):
        profile = cs.read(saved(data), **options)
        assert profile.voters == sum(weight for weight, _ in profile.listed()) > 0


@settings(max_examples=settings().max_examples * 10)
@given(st.sampled_from(TEXTS), EDITS, st.sampled_from(OPTIONS))
def test_text(data, edits, options):
    assert_read_or_refused(mutated(data, edits), options)


@pytest.mark.parametrize("part", ["xl/worksheets/sheet1.xml", "xl/workbook.xml"])
@given(edits=EDITS)
def test_workbook(part, edits):
    file = io.BytesIO()
    with zipfile.ZipFile(EXAMPLES / "msforms_ranking.xlsx") as book, zipfile.ZipFile(file, "w") as copy:
        for name in book.namelist():
            copy.writestr(name, mutated(book.read(name), edits if name == part else []))
    assert_read_or_refused(file.getvalue(), {})
