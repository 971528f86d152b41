"""The file that describes a meeting: its contests, and how each is read and counted."""

import datetime
import json
import tomllib
import typing
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CONTESTS
from consensus.core.names import folded, many, suggestion
from consensus.formats import ReadOptions
from consensus.formats.source import FilePath, Source, blamed
from consensus.request.settings import SettingKeywords


class _Kind(NamedTuple):
    types: tuple[type, ...]
    in_words: str


_TEXT = _Kind((str,), "text in quotes")
_TEXTS = _Kind((str, list), 'text in quotes, or a list such as ["Ash", "Elm"]')
_WHOLE = _Kind((int,), "a whole number, with no quotes")
_NUMBER = _Kind((int, float), "a number, with no quotes")
_FLAG = _Kind((bool,), "true or false")
_CHOICE = _Kind((str,), "a word in quotes")
_AMOUNT = _Kind((str, int, float), "text in quotes, or a number")
_TABLE = _Kind((dict, list), "a table, or a list of texts")

_OF_THE_MEETING = {
    "title": _TEXT,
    "date": _Kind((datetime.date,), "a date such as 2027-03-01"),
    "quorum": _WHOLE,
}
_OF_COUNTING = {
    **dict.fromkeys(SettingKeywords.__annotations__, _AMOUNT),
    **dict.fromkeys(["rule", "reopen", "require"], _TEXT),
    **dict.fromkeys(["quotas", "sitting", "vacate", "axioms", "tie_break"], _TEXTS),
    **dict.fromkeys(["all_tied", "batch"], _FLAG),
    **dict.fromkeys(["time_limit", "gap"], _NUMBER),
    "seats": _WHOLE,
}
_PATHS = ("file", "candidates", "roll", "weights")
# A motion takes these from the top of the file, and none of the keys that are about candidates.
_OF_ANY_QUESTION = (
    "file",
    "roll",
    "repeats",
    "sheet",
    "encoding",
    "delimiter",
    "columns",
    "ignore",
    "blank",
    "motion",
)


def _kind_of(hint: object) -> _Kind:
    parts = typing.get_args(hint)
    if any(typing.get_origin(part) is Mapping for part in parts):
        return _TABLE
    if typing.get_origin(hint) is Iterable:
        return _TEXTS
    if (
        len(parts) == 2
        and typing.get_args(parts[0])
        and all(type(word) is str for word in typing.get_args(parts[0]))
    ):
        return _CHOICE  # a Literal, or None
    return _WHOLE if int in parts else _TEXT


_OF_READING = {key: _kind_of(hint) for key, hint in ReadOptions.__annotations__.items()}
_OF_A_CONTEST = {**_OF_COUNTING, **_OF_READING, "file": _TEXTS, "motion": _AMOUNT}


class Item(NamedTuple):
    """One contest. `is_motion` is None where only its answers can tell, and `needs` is for a motion."""

    name: str
    files: list[Path]
    reading: dict[str, Any]
    counting: dict[str, Any]
    is_motion: bool | None
    needs: str | float


class Agenda(NamedTuple):
    title: str | None
    date: datetime.date | None
    quorum: int | None
    items: list[Item]

    @property
    def inputs(self) -> list[Path]:
        """Every file that it names."""
        others = [value for item in self.items for value in item.reading.values() if isinstance(value, Path)]
        return [*(file for item in self.items for file in item.files), *others]


def read_agenda(path: FilePath) -> Agenda:
    source = Source.load(path, None)
    with blamed(source.name):
        try:
            keys = tomllib.loads(source.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(
                f"this is not valid TOML: {error}", 'Put text in quotes: rule = "irv".'
            ) from None
        contests = keys.pop("contest", None)
        _check(keys, {**_OF_THE_MEETING, **_OF_A_CONTEST, "contest": _TABLE}, "")
        if not (isinstance(contests, list) and contests and all(isinstance(each, dict) for each in contests)):
            raise InputError("there are no contests", "Start each with a line [[contest]].")
        if len(contests) > MOST_CONTESTS:
            raise InputError(
                f"there are {len(contests):,} contests, and the limit is {MOST_CONTESTS:,}",
                "Split the meeting.",
            )
        title, date, quorum = (keys.pop(key, None) for key in _OF_THE_MEETING)
        items = [_item(number, own, keys, Path(path).parent) for number, own in enumerate(contests, 1)]
        names = [item.name for item in items]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two contests are called '{repeated[0]}'", "Give one a title of its own.")
    return Agenda(title, date, quorum, items)


def _item(number: int, own: dict[str, Any], shared: Mapping[str, Any], folder: Path) -> Item:
    where = f" in contest {number}"
    _check(own, {**_OF_A_CONTEST, "title": _TEXT}, where)
    if "motion" in own:
        if unused := [key for key in own if key in _OF_COUNTING and key not in _OF_READING]:
            raise InputError(f"the motion{where} has no use for '{unused[0]}'", "Leave it out.")
        shared = {key: value for key, value in shared.items() if key in _OF_ANY_QUESTION}
    keys = {**shared, **own}
    if "file" not in keys:
        raise InputError(f"no file of ballots is named{where}", 'Add file = "responses.csv" at the top.')
    files = [folder / name for name in many(keys.pop("file"))]
    reading = {key: value for key, value in keys.items() if key in _OF_READING}
    counting = {key: value for key, value in keys.items() if key in _OF_COUNTING and key not in reading}
    for key in reading:
        if _OF_READING[key] is _CHOICE:  # in any letter case, as for the command
            reading[key] = folded(reading[key])
    for key in _PATHS:
        if key in reading and (key, reading[key]) != ("weights", "none"):
            reading[key] = folder / reading[key]
    if "vacate" in counting:  # those who withdraw now still stood in the original count
        counting["withdraw"] = reading.pop("withdraw", ())
    name = keys.get("title") or keys.get("question") or f"Contest {number}"
    is_motion = "motion" in own if own.keys() & {"motion", "seats", "rule"} else None
    return Item(name, files, reading, counting, is_motion, keys.get("motion", "majority"))


def _check(keys: Mapping[str, Any], kinds: Mapping[str, _Kind], where: str) -> None:
    for key, value in keys.items():
        if key in _OF_THE_MEETING and key not in kinds:
            raise InputError(
                f"'{key}'{where} is for the whole meeting", "Move it above the first [[contest]]."
            )
        if key not in kinds:
            raise InputError(f"there is no key '{key}'{where}", suggestion(key.replace("-", "_"), kinds))
        items = value.values() if isinstance(value, dict) else [value]
        texts = [text for item in items for text in (item if isinstance(item, list) else [item])]
        is_plain = not isinstance(value, list | dict) or all(isinstance(text, str) for text in texts)
        if type(value) not in kinds[key].types or not is_plain or any("\0" in str(text) for text in texts):
            raise InputError(
                f"'{key}'{where} cannot be {json.dumps(value, default=str)[:60]}",
                f"Give {kinds[key].in_words}.",
            )
