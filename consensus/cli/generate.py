import dataclasses
import functools
import os
from collections.abc import Iterator, Sequence
from typing import Any, get_args

import click

from consensus import study
from consensus.cli.options import as_json, given, together
from consensus.cli.output import running
from consensus.cli.publishing import check_writable, save
from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note, counted
from consensus.core.progress import Progress, report
from consensus.formats import write
from consensus.formats.options import Kind
from consensus.formats.writing import FORMATS
from consensus.profile import Candidates, Profile
from consensus.report.layout import page, sentence
from consensus.report.outcomes import basis
from consensus.report.spreadsheet import csv_bytes, csv_text
from consensus.study.models import MODELS

_PARAMETERS = [
    click.option(
        f"--{model.parameter}",
        type=type(model.default),
        metavar="X",
        help=f"For {name}.  [default: {model.default:g}]",
    )
    for name, model in MODELS.items()
    if model.parameter
]


@click.command()
@click.argument("out", type=click.Path(readable=False))
@click.option(
    "--model", default="impartial", metavar="NAME", help=f"{', '.join(MODELS)}.  [default: impartial]"
)
@click.option("-n", "--voters", default=100, show_default=True, metavar="N")
@click.option("-m", "--candidates", default=10, show_default=True, metavar="N")
@click.option("--ballots", type=click.Choice(get_args(Kind)), help="[default: approval for .cat, or ranked]")
@click.option("--length", type=int, metavar="N", help="How many each voter ranks or approves.")
@together(*_PARAMETERS)
@click.option("--attribute", multiple=True, metavar="NAME=A,B", help="Repeated: gender=M,F, favoured first.")
@click.option(
    "--bias", default=0.0, metavar="X", help="How far voters favour those values: 0 (default) to 1."
)
@click.option("-k", "--seats", type=int, metavar="N", help="The seats to record; BLT needs them.")
@click.option("--seed", default=0, show_default=True, metavar="N")
@click.option("--count", type=click.IntRange(min=1), help="So many files in the folder OUT, from --seed on.")
@click.option("--to", type=click.Choice(list(FORMATS)), help="The format.  [default: OUT's extension]")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@as_json
def generate(
    out: str,
    attribute: Sequence[str],
    count: int | None,
    to: str | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Write seeded elections from a statistical model.

    Attributes go in a table beside OUT, for --candidates.

    \b
    Examples:
      consensus generate panel.soc --model mallows --phi 0.7 --attribute gender=M,F --bias 0.5
      consensus generate ward.blt --model euclidean -n 5000 -m 8 --length 4 -k 3
      consensus generate votes --count 1000 --model urn --ballots approval -n 200 -m 20
    """
    with running(as_json, {}) as output:
        asked = to or ("" if count else os.path.splitext(out)[1][1:].lower())
        options = {"ballots": "approval" if asked == "cat" else "ranked"} | given(options)
        options["attributes"] = dict(map(_attribute, attribute))
        if len(set(map(folded, options["attributes"]))) < len(attribute):
            raise InputError("two attributes have the same name", "Give each --attribute its own.")
        draw = functools.partial(study.generate, **options)
        first, seeds = draw(), range(options["seed"], options["seed"] + (count or 1))
        to = asked if asked or not count else _usual_format(first, options)
        paths = (
            [os.path.join(out, f"{seed:0{len(str(seeds[-1]))}}.{to}") for seed in seeds] if count else [out]
        )
        stem = os.path.normpath(out) if count else os.path.splitext(out)[0]
        table = [f"{stem}-candidates.csv"] if attribute else []
        if count:
            _make_folder(out)
        for path in paths + table:
            check_writable(path, (), lambda _: force)

        notes = list[Note]()
        for number, (seed, path) in enumerate(zip(seeds, paths, strict=True)):
            report(Progress(f"Writing {number + 1:,} of {counted(len(paths), 'file')}"))
            profile = dataclasses.replace(
                draw(seed=seed) if number else first, nominees=Candidates(first.candidates)
            )
            notes += (note for note in write(profile, path, to=to, overwrite=True) if note not in notes)
        for path in table:
            save(path, csv_bytes(csv_text(_people(first))))

        if as_json:
            output.json({"written": paths + table} | first.header(notes, options))
        else:
            files = " and ".join([f"{counted(count, 'file')} in {out}" if count else out, *table])
            output.text(page(sentence(f"Wrote {files}.", output.width), basis(first, notes, output.width)))


def _attribute(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    return name, values.split(",")


def _usual_format(profile: Profile, options: dict[str, Any]) -> str:
    if profile.kind == "approval":
        return "cat"
    return "blt" if profile.seats else "soi" if "length" in options else "soc"


def _make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be a folder ({error.strerror})", "Choose another name.", path) from None


def _people(profile: Profile) -> Iterator[Sequence[str]]:
    yield ["name", *profile.attributes]
    yield from zip(profile.candidates, *profile.attributes.values(), strict=True)
