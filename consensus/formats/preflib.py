"""PrefLib files: soc, soi, toc and toi hold orders, and cat holds categories such as Yes and No."""

import re

import numpy as np

from consensus._numbers import ratio
from consensus.errors import InputError
from consensus.formats.numbered import Dialect, Scanned, declared_size, scan
from consensus.formats.source import Source
from consensus.names import tidy, told_apart
from consensus.notes import Note, figure, listed
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.base import MOST_CANDIDATES
from consensus.profile.weights import parse_weight

_HEADER = re.compile(r"(?:\s*#.*)*+\s*")
_BALLOT = re.compile(r"[-+\d.]+[ \t]*:[ \t\d,{}]*$", re.MULTILINE)
_KEYS = ("DATA TYPE", "NUMBER ALTERNATIVES", "ALTERNATIVE NAME 1")


class _Header:
    """The `# KEY: value` lines above the ballots."""

    def __init__(self, text: str) -> None:
        match = _HEADER.match(text)
        self.end = match.end() if match else 0
        self.values: dict[str, str] = {}
        self.lines: dict[str, int] = {}
        for number, line in enumerate(text[: self.end].split("\n"), 1):
            key, _, value = line.strip().removeprefix("#").partition(":")
            key = " ".join(key.upper().split())
            self.values[key], self.lines[key] = value.strip(), number

    def numbered(self, prefix: str) -> dict[int, str]:
        pattern = re.compile(prefix + " ([0-9]{1,9})")
        return {
            int(match[1]): value for key, value in self.values.items() if (match := pattern.fullmatch(key))
        }


def recognises(text: str) -> bool:
    header = _Header(text[:65536])
    return any(key in header.values for key in _KEYS) or bool(_BALLOT.match(text, header.end))


def read(source: Source, approve_top: int | None) -> Profile:
    header = _Header(source.text)
    kind = header.values.get("DATA TYPE", "").lower() or _undeclared_kind(source, header)
    if kind not in ("soc", "soi", "toc", "toi", "cat"):
        holds = "a weighted matching graph" if kind == "wmd" else f"data of type '{kind}'"
        remedy = "Use a soc, soi, toc, toi or cat file."
        raise InputError(f"the file holds {holds}, not ballots", remedy, line=header.lines["DATA TYPE"])

    named = header.numbered("ALTERNATIVE NAME")
    first_id = 0 if 0 in named else 1
    size = _size(header, named, first_id)
    scanned = scan(
        source, header.end, Dialect(first_id, first_id + (size or MOST_CANDIDATES) - 1, colon=True)
    )
    ids = range(first_id, first_id + (size or int(scanned.cast.entries.max(initial=0)) + 1))
    names = told_apart([named.get(id_, "") for id_ in ids], ids)
    _check_total(source, header, scanned)

    title = tidy(header.values.get("TITLE", "")) or None
    if kind == "cat":
        return _approvals(header, names, scanned, approve_top, title)
    if approve_top is not None:
        raise InputError("this file has no categories", "Leave out --approve-top.")
    if kind in ("soc", "toc"):
        _check_complete(scanned, len(names), kind)
    return RankedProfile.from_cast(names, scanned.cast, scanned.weights, title=title)


def _undeclared_kind(source: Source, header: _Header) -> str:
    has_categories = "NUMBER CATEGORIES" in header.values or source.name.lower().endswith(".cat")
    return "cat" if has_categories else "toi"


def _size(header: _Header, named: dict[int, str], first_id: int) -> int | None:
    key = "NUMBER ALTERNATIVES"
    last_named = max(named, default=0) + 1 - first_id
    if not header.values.get(key):
        return declared_size(str(last_named), None) if named else None
    size = declared_size(header.values[key], header.lines[key])
    if last_named > size:
        problem = f"the header promises {size} candidates and names number {max(named)}"
        raise InputError(problem, f"Correct {key}.", line=header.lines[key])
    return size


def _check_total(source: Source, header: _Header, scanned: Scanned) -> None:
    key = "NUMBER VOTERS"
    if not header.values.get(key):
        return
    with source.blamed(header.lines[key]):
        promised, held = (
            parse_weight(header.values[key]),
            ratio(int(scanned.weights.counts.sum()), scanned.weights.scale),
        )
        if promised != held:
            raise InputError(
                f"the header promises {figure(promised)} voters and the ballots add up to {figure(held)}",
                f"The file may be cut off: fetch it again, or correct {key}.",
            )


def _check_complete(scanned: Scanned, size: int, kind: str) -> None:
    lengths = np.diff(scanned.cast.starts)
    for ballot in np.flatnonzero(lengths < size)[:1]:
        raise InputError(
            f"the ballot ranks {lengths[ballot]} of {size} candidates, and a {kind} file ranks them all",
            f"The file may be cut off. If ballots may be short, make its DATA TYPE {kind[:2]}i.",
            line=scanned.line_of(ballot),
        )


def _approvals(
    header: _Header, names: list[str], scanned: Scanned, approve_top: int | None, title: str | None
) -> ApprovalProfile:
    labels = header.numbered("CATEGORY NAME")
    count = max(len(labels), int(scanned.cast.tiers.max(initial=0)) + 1)
    cut = 1 if approve_top is None else approve_top
    if not 1 <= cut <= count:
        raise InputError(
            f"cannot approve the top {cut} of {count} categories", f"Give --approve-top 1 to {count}."
        )
    cast = scanned.cast.keeping(scanned.cast.tiers < cut)
    profile = ApprovalProfile.from_cast(names, cast, scanned.weights, title=title)
    if count <= 2 and cut == 1:
        return profile
    approving = listed([f"'{labels.get(number, number)}'" for number in range(1, cut + 1)])
    text = f"Of {count} categories, only {approving} counted as approval (--approve-top changes this)."
    return profile.noting(Note("categories", text))
