"""How one stored count is repeated: the `repeat` key of result.json."""

import dataclasses
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.options import as_flags, option
from consensus.profile.provenance import Provenance, Turnout
from consensus.profile.weights import parse_weight
from consensus.publishing.piece import INPUT
from consensus.publishing.pieces import piece_named
from consensus.results import Result
from consensus.results.turnout import turnout_keys

RECORD, PAGE = "result.json", "index.html"
FORMAT = 1
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
# These notes can name a private file, or quote columns, values and rows that the count did not use.
_PRIVATE_NOTES = ("encoding", "look-alikes", "not-standing", "ignored-columns")


class Recipe(NamedTuple):
    """`reported` has what only the officer's own file shows: its title and notes, turnout and abstentions."""

    kind: str
    files: Mapping[str, str]
    options: Mapping[str, Any]
    reported: Mapping[str, Any]

    @classmethod
    def of_stored(cls, keys: Mapping[str, Any]) -> Self:
        """Whatever a stranger wrote, the result names only allowed options."""
        recipe = cls(keys["kind"], dict(keys["files"]), dict(keys["options"]), dict(keys["reported"]))
        for key in recipe.options:
            if key not in piece_named(recipe.kind).keywords:
                raise InputError(f"it has the unknown option '{key}'", "A later version may read it.")
        if not isinstance(recipe.options.get("rule", ""), str):
            raise InputError("its rule is not a name", "Ask for the folder as it was published.")
        return recipe

    def recount(self, folder: Path, time_limit: float | None = None) -> Result:
        piece = piece_named(self.kind)
        paths = {role: inside(folder, name) for role, name in self.files.items()}
        options = dict(self.options)
        if time_limit is not None and "time_limit" in piece.keywords:
            options["time_limit"] = time_limit
        result = piece.recount(paths, options)
        provenance = _as_reported(result.profile.provenance, self.reported)
        return dataclasses.replace(result, profile=dataclasses.replace(result.profile, provenance=provenance))

    @property
    def command(self) -> str:
        """What repeats the count, typed inside the folder."""
        options = {role: name for role, name in self.files.items() if role != INPUT} | dict(self.options)
        with as_flags():
            flags = [option(key, value) for key, value in options.items()]
        return " ".join(["consensus", piece_named(self.kind).command, shlex.quote(self.files[INPUT]), *flags])


def reported(provenance: Provenance) -> dict[str, Any]:
    notes = [note for note in provenance.notes if note.code not in _PRIVATE_NOTES]
    return {
        "title": provenance.title,
        "notes": [{"code": code, "text": _numbered(text, provenance.file_names)} for code, text in notes],
        "turnout": provenance.turnout and turnout_keys(provenance.turnout),
        "abstained": str(provenance.abstained),
        "single_choice": provenance.single_choice,
    }


def _numbered(text: str, file_names: Sequence[str]) -> str:
    """A file may be named after the voter who sent it, so each is called by its number."""
    if not file_names:
        return text
    names = "|".join(map(re.escape, sorted(file_names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)({names})(?!\w)", lambda found: f"file {file_names.index(found[0]) + 1}", text)


def _as_reported(provenance: Provenance, keys: Mapping[str, Any]) -> Provenance:
    return provenance._replace(
        title=keys["title"] and str(keys["title"]),
        notes=tuple(Note(str(note["code"]), str(note["text"])) for note in keys["notes"]),
        turnout=_turnout(keys["turnout"]) if keys["turnout"] else None,
        abstained=parse_weight(keys["abstained"]),
        form="choice" if keys["single_choice"] else provenance.form,
    )


def _turnout(keys: Mapping[str, Any]) -> Turnout:
    roll = None if keys["roll"] is None else int(keys["roll"])
    return Turnout(
        int(keys["received"]), int(keys["not_on_roll"]), int(keys["superseded"]), int(keys["counted"]), roll
    )


def inside(folder: Path, name: object) -> Path:
    """A file of the folder itself. A path or a link could lead anywhere, and a pipe would never end."""
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        raise InputError(f"it names {name!r}, which is not a file in the folder", "Nothing outside is read.")
    path = folder / name
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise InputError(f"{name} is not an ordinary file", "Nothing outside the folder is read.")
    return path
