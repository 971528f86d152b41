"""Where a stored result and a recount differ, in sentences."""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any

_NOT_COMPARED = ("notes", "version")
_NOT_COUNTED = ("format", "title", "date", "question", "repeat", "files")
_WORDING = ("text", "clause", "source")  # which may change between versions
_LONGEST = 120  # characters of a value in a sentence


def differences(
    stored: Mapping[str, Any], recount: Mapping[str, Any], outcome: Collection[str]
) -> Iterator[str]:
    """The outcome comes first. Keys that only the recount has come from a later version, and are ignored."""
    recount = json.loads(json.dumps(recount))
    for key in dict.fromkeys([*outcome, *stored]):
        if key not in _NOT_COMPARED + _NOT_COUNTED:
            yield from _compared(key, stored.get(key), recount.get(key))


def _compared(place: str, stored: Any, recount: Any) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(recount, dict):
        for key, value in stored.items():
            is_wording = key in _WORDING and isinstance(value, str)
            if not is_wording and (place, key) != ("options", "time_limit"):  # the checker may give more
                yield from _compared(f"{place} / {key}", value, recount.get(key))
    elif _are_records(stored) and _are_records(recount):
        if len(stored) != len(recount):
            yield f"{place}: {len(stored):,} are published, and the recount has {len(recount):,}."
        for number, (one, other) in enumerate(zip(stored, recount, strict=False), 1):
            yield from _compared(f"{place} {number}", one, other)
    elif not _same(stored, recount):
        yield f"{place}: {_shown(stored)} is published, and the recount gives {_shown(recount)}."


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _same(stored: Any, recount: Any) -> bool:
    """Statistical estimates may differ in their last digits from one machine to another."""
    if isinstance(stored, list) and isinstance(recount, list):
        return len(stored) == len(recount) and all(map(_same, stored, recount))
    if isinstance(stored, float) and isinstance(recount, float):
        return math.isclose(stored, recount, rel_tol=1e-12, abs_tol=1e-12)
    return bool(stored == recount)


def _shown(value: Any) -> str:
    text = "nothing" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
