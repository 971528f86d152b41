"""Ballots written as a weight and then candidate numbers: the body of a PrefLib or BLT file."""

import re
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.limits import MOST_CANDIDATES
from consensus.core.numbers import Ints, index_type
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, error_at
from consensus.profile.ballots import Cast
from consensus.profile.weights import Weights, over_one_scale, parse_weight

_NEWLINE, _SPACE, _TAB, _COMMA, _COLON, _HASH, _DASH, _EQUALS, _ZERO, _NINE = b"\n \t,:#-=09"
_OPEN_TIE, _CLOSE_TIE, _OPEN_ID, _CLOSE_ID = b"{}()"
_LARGEST_PLAIN_WEIGHT = 10**17  # another digit still fits int64
_MOST_COMPARED = 100
_WORD = re.compile(rb"[^\s,:]*")

_DONE, _END_MARK, _STRAY, _UNKNOWN, _NO_COLON, _OPEN_BRACE, _NO_ZERO = range(7)


class Dialect(NamedTuple):
    """PrefLib writes `3: 1,{2,4}`. BLT writes `3 1 2=4 0`, and a lone 0 after the last ballot."""

    first_id: int
    last_id: int
    blt: bool = False
    colon: bool = False
    closing_zero: bool = False


class Scanned(NamedTuple):
    cast: Cast
    weights: Weights
    offsets: Ints  # where each ballot starts in `body`
    body: bytes
    first_line: int
    rest: str | None  # what follows a BLT file's end mark, if it has one

    def line_of(self, ballot: int) -> int:
        return self.first_line + self.body.count(b"\n", 0, self.offsets[ballot])


def declared_size(digits: str, line: int | None) -> int:
    """The number of candidates that a header claims, refused at once if it is absurd."""
    if not re.fullmatch("[0-9]{1,9}", digits) or not 1 <= int(digits) <= MOST_CANDIDATES:
        remedy = f"Give a whole number from 1 to {MOST_CANDIDATES:,}."
        raise InputError(f"the number of candidates is {quoted(digits)}", remedy, line=line)
    return int(digits)


def scan(source: Source, offset: int, dialect: Dialect) -> Scanned:
    """The ballots that start at `offset` of the text."""
    body = source.text[offset:].replace("\xa0", " ").encode() + b"\n"
    room = len(body) // 2 + 1  # pages that are never written take no memory
    entries = np.empty(room, index_type(dialect.last_id))
    cast = Cast(np.zeros(room + 1, np.uint32), entries, np.empty(room, np.uint32))
    counts, offsets = np.empty(room, np.int64), np.empty(room, np.uint32)
    ballots, at, ending = _scan(np.frombuffer(body, np.uint8), dialect, cast, counts, offsets)

    first_line, used = source.line_at(offset), cast.starts[ballots]
    weights = _weights(counts[:ballots], offsets, body, first_line)
    if ending not in (_DONE, _END_MARK):
        raise InputError(
            *_complaint(ending, _word(body, at), dialect), line=first_line + body.count(b"\n", 0, at)
        )
    cast = Cast(cast.starts[: ballots + 1], cast.entries[:used], cast.tiers[:used])
    rest = body[at:].decode() if ending == _END_MARK else None
    return Scanned(cast, weights, offsets[:ballots], body, first_line, rest)


def _weights(counts: Ints, offsets: Ints, body: bytes, first_line: int) -> Weights:
    """The counts that were scanned, with those that are no modest whole numbers read from the text."""
    if not (unusual := np.flatnonzero(counts < 0)).size:
        return Weights.fitted(counts, 1)
    weights = counts.tolist()
    for ballot, at in zip(unusual.tolist(), offsets[unusual].tolist(), strict=True):
        try:
            weights[ballot] = parse_weight(_word(body, at))
        except InputError as error:
            raise error_at(error, first_line + body.count(b"\n", 0, at)) from None
    return over_one_scale(weights)


def _word(body: bytes, at: int) -> str:
    match = _WORD.match(body, at)
    return ((match and match[0]) or body[at : at + 1]).decode(errors="replace")


def _complaint(ending: int, word: str, dialect: Dialect) -> tuple[str, str]:
    example = f"Write a ballot as '{'3 1 2=4 0' if dialect.blt else '3: 1,{2,4}'}', its weight first."
    numbers = f"The candidates are numbered from {dialect.first_id} to {dialect.last_id}."
    return {
        _STRAY: (f"{quoted(word)} does not belong in a ballot", example),
        _UNKNOWN: (f"there is no candidate {word[:20].rstrip('}')}", numbers),
        _NO_COLON: ("there is no colon after the weight", example),
        _OPEN_BRACE: ("a brace is not closed", f"The file may be cut off. {example}"),
        _NO_ZERO: ("the ballot lacks its closing 0", f"The file may be cut off. {example}"),
    }[ending]


@kernel(steps=lambda text, *_: 2 * len(text))
def _scan(text: Ints, dialect: Dialect, cast: Cast, counts: Ints, offsets: Ints) -> tuple[int, int, int]:
    """Read the ballots in `text` into `cast`, with their weights in `counts` and their starts in `offsets`.

    It returns how many ballots there are, where the scan ended and why.

    A weight that is not a modest whole number gets the count -1, for the caller to read at its offset.
    The text ends in a newline, which stops every inner loop.
    """
    ballots = at = 0
    while at < len(text):
        byte = text[at]
        if byte == _NEWLINE or _separates(byte):
            at += 1
        elif byte == _HASH:
            at = _find(text, at, _NEWLINE)
        elif byte == _OPEN_ID and dialect.blt:
            at = _find(text, at, _CLOSE_ID) + 1
        else:
            offsets[ballots] = at
            counts[ballots], at = _scan_weight(text, at)
            while _separates(text[at]):
                at += 1
            if dialect.blt and counts[ballots] == 0 and not _ZERO <= text[at] <= _NINE:
                return ballots, at, _END_MARK
            if dialect.colon and text[at] != _COLON:
                return ballots, at, _NO_COLON
            at, ending = _scan_ranks(text, at + 1 if dialect.colon else at, dialect, cast, ballots)
            if ending != _DONE:
                return ballots, at, ending
            ballots += 1
    return ballots, at, _DONE


def _scan_weight(text: Ints, at: int) -> tuple[int, int]:
    count = -1 if text[at] == _COLON else 0
    while not (_separates(text[at]) or text[at] == _COLON or text[at] == _NEWLINE):
        plain = _ZERO <= text[at] <= _NINE and 0 <= count < _LARGEST_PLAIN_WEIGHT
        count = count * 10 + text[at] - _ZERO if plain else -1
        at += 1
    return count, at


def _scan_ranks(text: Ints, at: int, dialect: Dialect, cast: Cast, ballot: int) -> tuple[int, int]:
    starts, entries, tiers = cast
    first_id, last_id, blt, _, closing_zero = dialect
    first, entry, tier = starts[ballot], starts[ballot], 0
    in_braces = closed = False
    while not closed:
        byte = text[at]
        if byte in (_NEWLINE, _HASH):
            goes_on = _continuation(text, at, entries[first:entry], first_id) if closing_zero else -1
            if goes_on < 0:
                break
            at = goes_on
            continue
        if _ZERO <= byte <= _NINE:
            start, number = at, 0
            while _ZERO <= text[at] <= _NINE and number <= last_id:
                number = number * 10 + text[at] - _ZERO
                at += 1
            if blt and number == 0:
                closed = True
            elif first_id <= number <= last_id:
                entries[entry], tiers[entry] = number - first_id, tier
                entry += 1
                tier += not in_braces
            else:
                return start, _UNKNOWN
            if text[at] == _COMMA or text[at] == _SPACE:  # saves a pass for nearly every number
                at += 1
            continue
        if not blt and byte == (_CLOSE_TIE if in_braces else _OPEN_TIE):
            tier += in_braces
            in_braces = not in_braces
        elif blt and byte == _EQUALS and entry > first:
            tier = tiers[entry - 1]
        elif not (_separates(byte) or (blt and byte == _DASH and text[at + 1] <= _SPACE)):
            return at, _STRAY
        at += 1
    starts[ballot + 1] = entry
    return at, _OPEN_BRACE if in_braces else _NO_ZERO if closing_zero and not closed else _DONE


def _continuation(text: Ints, at: int, ranked: Ints, first_id: int) -> int:
    """Where a ballot goes on after a line break, or -1.

    A number that it already has is sooner the weight of the next ballot, after a 0 that was forgotten.
    """
    while at < len(text) and (text[at] == _NEWLINE or text[at] == _HASH or _separates(text[at])):
        at = _find(text, at, _NEWLINE) if text[at] == _HASH else at + 1
    if at == len(text) or not (_ZERO <= text[at] <= _NINE or text[at] == _DASH or text[at] == _EQUALS):
        return -1
    number = _scan_weight(text, at)[0]
    for candidate in ranked[:_MOST_COMPARED]:
        if candidate + first_id == number:
            return -1
    return at


def _separates(byte: int) -> bool:
    return byte in (_SPACE, _COMMA, _TAB)


def _find(text: Ints, at: int, byte: int) -> int:
    """The next such byte, or else the end of the line."""
    while text[at] != byte and text[at] != _NEWLINE:
        at += 1
    return at
