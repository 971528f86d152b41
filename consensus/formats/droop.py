"""What the Droop counter adds to BLT: /* comments */, [option lines], nicknames and its own ballot ids."""

import re
from typing import NamedTuple

from consensus.core.errors import InputError

_OUTSIDE, _IN_COMMENT = re.compile(r'"[^"\n]*"|#.*|/\*'), re.compile(r"/\*|\*/")
_OPTION = re.compile(r"(?:[\s,]|#.*|-[0-9]+)*+(\[\s*([a-z]+)([^\[\]]*)\])", re.IGNORECASE)
_END_MARK = re.compile(r"^[ \t]*0[ \t]*(?:#.*)?$(?!\s*+[(0-9])|\s0[ \t]+0\s", re.MULTILINE)
_ID = re.compile(r"#.*|(\([^()\n]*\))[ \t,]*([^\s,#]*)")
_WORD = re.compile(r"#.*|\([^()\n]*\)|[^\s=]+")


class Plain(NamedTuple):
    """A text with the same lines as the file, and the words of each option that it had."""

    text: str
    options: dict[str, list[str]]
    has_ids: bool = False  # in place of weights


def without_comments(text: str) -> str:
    """Comments may nest. A `/*` in a name or after a `#` opens none."""
    if "/*" not in text:
        return text
    parts, at, depth = [], 0, 0
    while sign := (_IN_COMMENT if depth else _OUTSIDE).search(text, at):
        parts.append(_blanked(text[at : sign.end()]) if depth else text[at : sign.end()].removesuffix("/*"))
        depth += {"/*": 1, "*/": -1}.get(sign[0], 0)
        at = sign.end()
    return "".join([*parts, "" if depth else text[at:]])


def _blanked(text: str) -> str:
    return " " + "\n" * text.count("\n")


def plain(text: str, start: int) -> Plain:
    """Standard BLT. The options and the ballots follow `start`."""
    options: dict[str, list[str]] = {}
    parts = [text[:start]]
    while match := _OPTION.match(text, start):
        options.setdefault(match[2].lower(), []).extend(match[3].split())
        parts += [text[start : match.start(1)], _blanked(match[1])]
        start = match.end()
    if "(" not in text and "nick" not in options:
        return Plain("".join([*parts, text[start:]]), options) if options else Plain(text, options)

    end = mark.end() if (mark := _END_MARK.search(text, start)) else start
    ballots = text[start:end]
    # OpenSTV gives a ballot with an id the weight 1. In Droop the id stands for that weight.
    has_ids = any(match[1] and (match[2] != "1" or bool(options)) for match in _ID.finditer(ballots))
    if has_ids:
        ballots = _ID.sub(lambda match: f"1 {match[2]}" if match[1] else match[0], ballots)
    if "nick" in options:
        numbers = {nick: str(number) for number, nick in enumerate(options["nick"], 1)}
        if any(map(str.isdigit, numbers)):
            raise InputError("a nickname is a number", "Give each candidate a word.")
        ballots = _WORD.sub(lambda match: numbers.get(match[0], match[0]), ballots)
        options = {name: [numbers.get(word, word) for word in words] for name, words in options.items()}
    return Plain("".join([*parts, ballots, text[end:]]), options, has_ids)
