"""Writing an election: whole or not at all, and with nothing lost in silence."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from consensus.core.errors import InputError
from consensus.core.names import suggestion
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats import abif, blt, pabulib_writer, preflib
from consensus.formats.combining import same_ballots
from consensus.formats.options import Options
from consensus.formats.reading import parse
from consensus.formats.source import FilePath, Source, blamed
from consensus.formats.table import writers
from consensus.profile import Profile, RankedProfile
from consensus.profile.sheet import ScoreSheet


class _Format(NamedTuple):
    render: Callable[..., Iterator[str]]
    kinds: tuple[str, ...] = ("ranked",)


_PREFLIB = ("soc", "soi", "toc", "toi", "cat")  # whose headers name the file
FORMATS = {
    **{kind: _Format(functools.partial(preflib.render, kind)) for kind in ("soc", "soi", "toc", "toi")},
    "cat": _Format(functools.partial(preflib.render, "cat"), ("approval",)),
    "blt": _Format(blt.render),
    "abif": _Format(abif.render),
    "csv": _Format(writers.render_grid, ("ranked", "approval")),
    "cvr": _Format(writers.render_ranks),
    "pb": _Format(pabulib_writer.render, ("ranked", "approval")),
}


def write(
    profile: Profile, path: FilePath, *, to: str | None = None, overwrite: bool = False
) -> tuple[Note, ...]:
    """Save an election, and return notes on what the file does not hold.

    A format that would change a ballot, a weight or a name is refused.

    Args:
        profile: The election.
        path: The file to write.
        to: The format: soc, soi, toc, toi or cat (PrefLib), blt, abif, csv (a column for each candidate),
            cvr (CSV with a column for each rank) or pb (Pabulib). By default, as the path's extension says.
        overwrite: Whether to replace a file that exists.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(RankedProfile.from_orders([["Elm", "Ash"]]), f"{folder}/club.soc")
    ()
    """
    name = os.fspath(path)
    target = os.path.realpath(name)
    with blamed(name):
        if os.path.exists(target) and not os.path.isfile(target):
            raise InputError("this is not a file", "Name a file to write.")
        if os.path.exists(target) and not overwrite:
            raise InputError(
                "the file exists", f"Choose another name, or replace it with {option('overwrite', True)}."
            )
        to = to or os.path.splitext(name)[1][1:].lower()
        text, notes = rendered(profile, to, os.path.splitext(os.path.basename(name))[0])
        # Without a byte-order mark, Excel misreads accents.
        replace_file(
            target, text.encode("utf-8-sig" if to in ("csv", "cvr") and not text.isascii() else "utf-8")
        )
    return notes


def rendered(profile: Profile, to: str, stem: str = "election") -> tuple[str, tuple[Note, ...]]:
    """The text of a file, which has been read back and compared, and notes on what it leaves out."""
    if to not in FORMATS:
        problem = f"cannot write the format '{to}'" if to else "there is no extension to tell the format by"
        raise InputError(problem, f"Name one with {option('to')}. {suggestion('', FORMATS)}")
    if profile.kind not in FORMATS[to].kinds:
        fitting = listed([name for name, format_ in FORMATS.items() if profile.kind in format_.kinds])
        change = option("approve_top") if profile.kind == "ranked" else option("ballots", "ranked")
        remedy = f"The formats that can are {fitting}. Or change the ballots, with {change}."
        raise InputError(f"{to} cannot hold {profile.kind} ballots", remedy)
    render = FORMATS[to].render
    text = "\n".join(render(profile, stem) if to in _PREFLIB else render(profile)) + "\n"
    copy = _read_back(profile, text, to)
    return text, tuple(_losses(profile, copy, to))


def _read_back(profile: Profile, text: str, to: str) -> Profile:
    """No list of the names that each grammar would mistake for its own signs could be as sure as this."""
    remedy = "Write another format: toi and cat keep any name."
    try:
        copy = parse(Source.of_text(text), Options(delimiter=",")).profile
    except (InputError, UnicodeError) as error:
        reason = error.problem if isinstance(error, InputError) else "a name is not valid Unicode"
        raise InputError(f"as {to}, the election would not read back: {reason}", remedy) from None
    names = set(copy.candidates)
    if lost := [repr(name) for name in profile.candidates if name not in names]:
        raise InputError(f"{to} would change or lose {listed(lost)}", remedy)
    if not same_ballots(profile, copy):
        raise InputError(f"{to} would change the ballots", remedy)
    return copy


def _losses(profile: Profile, copy: Profile, to: str) -> Iterator[Note]:
    attributes = listed(list(profile.attributes))
    kept = {
        "the seats": profile.seats in (None, copy.seats),
        "the scores": not isinstance(profile, ScoreSheet) or profile.are_ranks or to == "pb",
        "the title": profile.title in (None, copy.title),
        "the candidates' order (which breaks ties)": profile.candidates == copy.candidates,
        f"the candidates' attributes ({attributes})": not attributes or to == "pb",
        "the budget": profile.nominees.terms is None or to == "pb",
    }
    if lost := [what for what, is_kept in kept.items() if not is_kept]:
        yield Note("not-written", f"The file does not hold {listed(lost)}.")
    if isinstance(profile, RankedProfile):
        if profile.unranked == "ignore" and profile.has_unranked:
            text = (
                f"The file cannot say that gaps are not compared: read with {option('unranked', 'ignore')}."
            )
            yield Note("unranked-not-written", text)
        if to in _PREFLIB and (narrowest := preflib.narrowest_type(profile)) != to:
            text = f"The header gives the type {narrowest}, since PrefLib wants the narrowest that fits."
            yield Note("narrower-type", text)
        if to == "blt" and (profile.has_ties or profile.scale > 1):
            text = "Equal ranks and decimal weights extend BLT: some counters misread or refuse them."
            yield Note("blt-extensions", text)


def replace_file(path: str, data: bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves what was there."""
    temporary = os.path.join(os.path.dirname(path), f".consensus-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                os.chmod(temporary, os.stat(path).st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", "Check the folder and its space.") from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
