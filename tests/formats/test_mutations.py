"""A damaged file is read, or refused with our own error. Nothing else may escape."""

import contextlib
import io
import random
import zipfile
from typing import get_args

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.formats.options import NamedRole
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


HEADINGS = [
    *(
        "",
        "A",
        "B",
        "C",
        "Q [A]",
        "Q [B]",
        "rank1",
        "rank2",
        "1. Wahl",
        "2. Wahl",
        "A(1)",
        "A(2)",
        "B(1)",
        "B(2)",
    ),
    *(
        "voter",
        "judge",
        "item",
        "model",
        "score",
        "rank",
        "criterion",
        "winner",
        "loser",
        "left",
        "right",
        "tie",
    ),
    *(
        "weight",
        "stake",
        "Votes",
        "Email",
        "Time",
        "Status",
        "Total",
        "Name",
        "id",
        "Judge 1",
        "Judge 2",
        "1",
        "2",
    ),
]
CELLS = [
    ["1", "2", "3", ""],
    ["0", "1"],
    ["A", "B", "C", "", "XXX"],
    ["x", "", "yes", "no"],
    ["A;B", "B;A", "A", ";"],
    ["left", "right", "tie", "A"],
    ["1st", "2nd", "1 - best", "3 points", "-99", "1e999", "2,5", "1,200", "2026"],
    ["a@example.org", "b@example.org", "3/1/2026 9:00:00", "Total", "Abstain", "test", "Write-in", "NA"],
    [""],
]
TABLE_OPTIONS = [
    *OPTIONS,
    *({"best": "low"}, {"header": "none"}, {"repeats": "last"}, {"question": "A"}, {"max_skips": 0}),
    *(
        {"yes": ["x"]},
        {"blank": ["0"]},
        {"only": ["#1", "#2"]},
        {"ignore": ["#1"]},
        {"lower_is_better": ["#2"]},
    ),
    *({"criteria": "A,B"}, {"write_ins": "pool"}, {"aliases": {"A": "B"}}, {"withdraw": ["Total"]}),
    *({"columns": [f"{role}=#{number}"]} for number in (1, 2) for role in get_args(NamedRole)),
]


def any_table(rng):
    """Known headings over cells of any kind, and any two options."""
    size = rng.choice([1, 2, 3, 6])
    columns = [
        [rng.choice(HEADINGS), *rng.choices(rng.choice(CELLS), k=size)] for _ in range(rng.randint(1, 6))
    ]
    text = "\n".join(",".join(f'"{cell}"' for cell in row) for row in zip(*columns, strict=True))
    return text, {"delimiter": ","} | rng.choice([{}, *TABLE_OPTIONS]) | rng.choice(
        [{}, rng.choice(TABLE_OPTIONS)]
    )


@settings(max_examples=settings().max_examples * 5)
@given(st.integers(0, 2**32))
def test_tables(seed):
    assert_read_or_refused(*any_table(random.Random(seed)))
