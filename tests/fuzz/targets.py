"""Each of our parsers as a function of any text. It may refuse with an InputError, and raise nothing else."""

import contextlib
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import consensus as cs
from consensus.formats import abc_yaml, abif, blt, cvotes, debian, pabulib, preflib, read_ranking
from consensus.formats.kinds import as_asked
from consensus.formats.options import Options
from consensus.formats.source import Source
from consensus.formats.table import reading
from consensus.formats.table.sheets import Sheet
from consensus.request.parity import ParityLimits
from tests.formats import EXAMPLES

ELECTIONS = Path(__file__).parents[2] / "elections"
OPTIONS = [
    Options(),
    Options(ballots="approval"),
    Options(ballots="ranked"),
    Options(approve_top=1),
    Options(best="high", overvote="skip", write_ins="skip"),
    Options(voters="columns", best="low"),
    Options(voters="rows", best="low", question="a"),
]
PANEL = cs.read(ELECTIONS / "panel.soc", candidates=ELECTIONS / "people.csv")


class Target(NamedTuple):
    parse: Callable[[str, Options], bool]
    seeds: list[bytes]

    def run(self, data: bytes) -> bool:
        """Whether the text is accepted. The first byte chooses the options."""
        try:
            return self.parse(data[1:].decode(errors="replace"), OPTIONS[sum(data[:1]) % len(OPTIONS)])
        except cs.InputError:
            return False


def check(profile):
    assert profile.voters == sum(weight for weight, _ in profile.listed())
    assert all(profile.candidates)
    json.dumps(profile.header(profile.notes, {}) | {"title": profile.title}, ensure_ascii=False).encode()
    return True


def in_grammar(grammar, text, options):
    source = Source.of_text(text)
    return grammar.recognises(source) and check(as_asked(grammar.read(source, options).profile, options))


def in_table(text, options):
    sheet = Sheet.delimited(Source.of_text(text), max(",;\t", key=text.partition("\n")[0].count))
    return check(as_asked(reading.read(sheet, options).profile, options))


def about_candidates(text, _):
    """As a candidates table, a ranking, a quota and a parity limit."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "text")).write_bytes(text.encode())
        for parse in [
            lambda: check(cs.read(ELECTIONS / "panel.soc", candidates=file, encoding="utf-8", delimiter=",")),
            lambda: read_ranking(file, PANEL, "utf-8"),
            lambda: cs.Quota.parse(text).rows(PANEL, 3, ()),
            lambda: ParityLimits.parse(text.split("\n")).among(PANEL.attributes),
        ]:
            with contextlib.suppress(cs.InputError):
                return bool(parse())
    return False


def examples(*suffixes):
    paths = sorted([*EXAMPLES.iterdir(), *EXAMPLES.with_name("misreads").iterdir()])
    return [path.read_bytes() for path in paths if path.name.endswith(suffixes)]


TARGETS = {
    "preflib": Target(partial(in_grammar, preflib), examples(".soc", ".soi", ".toc", ".toi", ".cat", ".wmd")),
    "blt": Target(partial(in_grammar, blt), examples(".blt")),
    "pabulib": Target(partial(in_grammar, pabulib), examples(".pb")),
    "abif": Target(partial(in_grammar, abif), examples(".abif")),
    "cvotes": Target(partial(in_grammar, cvotes), examples(".cvotes")),
    "yaml": Target(partial(in_grammar, abc_yaml), examples(".abc.yaml")),
    "debian": Target(partial(in_grammar, debian), examples("tally.txt")),
    "table": Target(in_table, examples(".csv")),
    "candidates": Target(
        about_candidates,
        [
            (ELECTIONS / "people.csv").read_bytes(),
            "\n".join(PANEL.candidates).encode(),
            b'gender=F & region="North" >= 40%',
            b"gender <= 2",
            b"gender=0.05\n10%",
            b"min",
        ],
    ),
}
