"""ABIF, and the plain `3: A > B = C` text that it grew from."""

import dataclasses
import itertools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import folded, tidy
from consensus.core.notes import Note, listed
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.formats.named import BELOW, LEVEL, Mentions, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.rendering import ballot_texts, whole
from consensus.formats.source import Source, each_distinct_line, filled_lines
from consensus.profile import Profile, RankedProfile
from consensus.profile.weights import over_one_scale, parse_weight

_ENCLOSED = r'\[[^\]]*\]|"[^"]*"'
_INNERMOST = r'\[[^\[\]]*\]|"[^"]*"'  # for searching, which unclosed brackets would make quadratic
_BEFORE_COMMENT = re.compile(rf"(?:{_INNERMOST}|[^#])*+")
# In plain text, which declares no names, `C#` and `No #2` are names.
_BEFORE_PLAIN_COMMENT = re.compile(rf"(?:{_INNERMOST}|[^#]|(?<=\w)#(?= *+(?:[>=,/#]|$))|(?<= )#(?=\d))*+")
_BARE_KEY = re.compile(r'"(?:[^"\\]|\\.)*+"|([{,]\s*+)([^\W\d][\w-]*+)(?=\s*+:)')
_MULTIPLIED = re.compile(r"\* ?\d")
_DECLARATION = re.compile(rf"=\s*+(?P<token>{_ENCLOSED}|[^:]++)\s*+:\s*(?P<name>.+)")
_OLD_DECLARATION = re.compile(r"(?P<name>\[[^\]]*\])\s*:\s*(?P<token>\w+)")
_COUNT = re.compile(r"([-+]?[\d.]+(?:/\d+)?)\s*[:*]")
_SCORE = r"/\s*(?P<score>-?\d+(?:\.\d+)?)\s*"
_MENTION = re.compile(rf'\s*+(?P<name>{_ENCLOSED}|[^\["<>=,][^<>=,]*?)\s*+(?:{_SCORE})?(?P<link>[>=,]|$)')
_PLAIN_BALLOT = re.compile(r'[^\["</,>=]++(?:[>=] ?+[^\["</,>=]++)*+')  # bare names and no scores
_LINES_TO_RECOGNISE = 50
_EXAMPLE = "Write a ballot as '3: Ash > Birch = Cedar', with [brackets] around a name that has , > or =."


Tiers: TypeAlias = list[list[str]]


class _Mention(NamedTuple):
    name: str
    score: float | None
    link: str  # to the next one


def recognises(source: Source) -> bool:
    statements = filter(None, (_uncommented(line) for _, line in filled_lines(source.head)))
    lines = list(itertools.islice(statements, _LINES_TO_RECOGNISE))
    if not lines:
        return False
    if (
        re.match(r'\{\s*"?[\w -]+"?\s*:', lines[0])
        or _DECLARATION.match(lines[0])
        or _OLD_DECLARATION.match(lines[0])
    ):
        return True
    bare = [re.sub(_INNERMOST, "", line) for line in lines]
    if 2 * sum(bool(re.match(rf"{_COUNT.pattern}(?!\d\d\b)", line)) for line in bare) >= len(lines):
        return True
    # Without counts, it could be a table of one column. But no ballot names a header.
    later = {folded(name) for line in lines[1:] for name in re.split("[>=]", line)}
    opens_with_ballot = ">" in bare[0] or any(folded(name) in later for name in lines[0].split("="))
    return opens_with_ballot and not re.search(r"[,;\t]", bare[0]) and any(">" in line for line in bare)


def read(source: Source, options: Options) -> Parsed:
    statements = _Statements(options)
    ballots = list(each_distinct_line(source.text, statements.parse))
    if statements.counted and any(count is None for (count, _), _ in ballots):
        remedy = "Start it with its count and a colon, or with # if it is a comment."
        line = next(line for line, text in filled_lines(source.text) if statements.lacks_count(text))
        raise InputError("the line has no count, and others do", remedy, line=line)
    weights = over_one_scale([times if count is None else times * count for (count, _), times in ballots])
    names, declared = statements.names, list(dict.fromkeys(statements.names.values()))
    mentions = Mentions.of(text for (_, text), _ in ballots).renamed(lambda token: names.get(token, token))
    profile = from_names(options.kind or "ranked", mentions, weights, declared)
    return Parsed(_described(profile, statements, declared), bool(declared))


class _Statements:
    """Parses lines, and keeps what they say apart from their ballots."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.metadata: dict[str, object] = {}
        self.names: dict[str, str] = {}  # by token
        self.counted = self.scored = False

    def parse(self, line: str) -> tuple[Number | None, str] | None:
        """A ballot's count, if it has one, and its tokens."""
        text = _uncommented(line, is_strict=bool(self.names))
        if text.startswith("{"):
            self.metadata |= _metadata(text)
        elif match := _DECLARATION.fullmatch(text) or _OLD_DECLARATION.fullmatch(text):
            self._declare(_bare(match["token"].strip()), _bare(match["name"]))
        elif count := _COUNT.match(text):
            self.counted = True
            return parse_weight(count[1]), self._ballot(tidy(text[count.end() :]))
        elif text:
            return None, self._ballot(tidy(text))
        return None

    def lacks_count(self, line: str) -> bool:
        ballot = self.parse(line)
        return ballot is not None and ballot[0] is None

    def _declare(self, token: str, name: str) -> None:
        if not (token and name):
            raise InputError("a declaration lacks its token or its name", "Write it as '=A:[Ash Grove]'.")
        if self.names.setdefault(token, name) != name:
            raise InputError(f"{quoted(token)} is declared twice", "Give each candidate a token.")

    def _ballot(self, text: str) -> str:
        if "*" in text and _MULTIPLIED.search(re.sub(_INNERMOST, "", text)):
            raise InputError(f"{quoted(text)} has a * and a number, which would be part of a name", _EXAMPLE)
        if _PLAIN_BALLOT.fullmatch(text):
            return text.replace(">", BELOW).replace("=", LEVEL)
        mentions = list(_mentions(text))
        self.scored |= any(mention.score is not None for mention in mentions)
        return BELOW.join(map(LEVEL.join, _tiers(mentions, self._options)))


def _uncommented(line: str, *, is_strict: bool = False) -> str:
    pattern = _BEFORE_COMMENT if is_strict and not line.startswith("=") else _BEFORE_PLAIN_COMMENT
    if "#" in line and (before := pattern.match(line)) and not line.startswith("{"):
        return "" if line.startswith("#") else before[0].strip()
    return line


def _metadata(text: str) -> dict[str, object]:
    text = _BARE_KEY.sub(lambda match: f'{match[1]}"{match[2]}"' if match[2] else match[0], text)
    try:
        metadata = dict(json.JSONDecoder().raw_decode(text)[0])
        str(metadata.get("title")).encode()  # an escape can spell half a character
    except (ValueError, RecursionError):
        raise InputError("the metadata is not JSON", 'Write it as {"title": "Garden"}.') from None
    return metadata


def _bare(name: str) -> str:
    return tidy(name[1:-1] if re.fullmatch(_ENCLOSED, name) else name)


def _mentions(ballot: str) -> Iterator[_Mention]:
    at, link = 0, ""
    while at < len(ballot) or link in (">", "="):
        match = _MENTION.match(ballot, at)
        if not match or not (token := _bare(match["name"])):
            raise InputError(f"{quoted(ballot)} is not a ballot", _EXAMPLE)
        at, link = match.end(), match["link"]
        yield _Mention(token, float(match["score"]) if match["score"] else None, link)


def _tiers(mentions: list[_Mention], options: Options) -> Tiers:
    scores = [mention.score for mention in mentions if mention.score is not None]
    links = {mention.link for mention in mentions[:-1]}
    if scores and len(scores) == len(mentions):
        return _by_score(mentions, scores, options)
    if "," in links and (scores or len(links) > 1):
        raise InputError("a comma gives no order unless every name has a score", _EXAMPLE)
    if "," in links and options.kind is None:
        remedy = (
            f"Say which, with {option('ballots', 'ranked')} or {option('ballots', 'approval')}. {_EXAMPLE}"
        )
        raise InputError("names between commas could be a ranking or approvals", remedy)
    tiers: Tiers = [[]]
    for mention in mentions:
        tiers[-1].append(mention.name)
        if mention.link != "=":
            tiers.append([])
    return tiers


def _by_score(mentions: list[_Mention], scores: list[float], options: Options) -> Tiers:
    for mention, score, following in zip(mentions, scores, scores[1:], strict=False):
        if (mention.link == ">" and score < following) or (mention.link == "=" and score != following):
            problem = f"the scores contradict the '{mention.link}' after {quoted(mention.name)}"
            raise InputError(problem, "Correct one, or use commas so that only the scores count.")
    if options.kind == "approval":
        if not set(scores) <= {0, 1}:
            raise InputError(
                "an approval is scored 1 or 0", f"To approve the best, use {option('approve_top')}."
            )
        return [[mention.name for mention in mentions if mention.score]]
    # A `>` still orders two equal scores.
    breaks = itertools.accumulate((mention.link == ">" for mention in mentions), initial=0)
    ranked = sorted(zip((-score for score in scores), breaks, (m.name for m in mentions), strict=False))
    return [[name for *_, name in tier] for _, tier in itertools.groupby(ranked, lambda item: item[:2])]


def _described(profile: Profile, statements: _Statements, declared: list[str]) -> Profile:
    title, seats = statements.metadata.get("title"), statements.metadata.get("seats")
    profile = dataclasses.replace(profile, seats=seats if type(seats) is int else None)
    profile = profile.with_title(tidy(title) if title else None)
    if declared and (others := profile.candidates[len(declared) :]):
        text = f"Named on ballots but not declared, and counted as candidates: {listed(others)}."
        profile = profile.noting(Note("undeclared", text))
    if statements.scored and profile.kind == "ranked":
        text = "Only the order of each voter's scores counts, not their size."
        profile = profile.noting(Note("points-as-order", text))
    return profile


def render(profile: RankedProfile) -> Iterator[str]:
    for key, value in [("title", profile.title), ("seats", profile.seats)]:
        if value:  # the grammar has one pair to a line
            yield json.dumps({key: value}, ensure_ascii=False)
    for number, name in enumerate(profile.candidates, 1):
        yield f'=c{number}:"{name}"' if "]" in name else f"=c{number}:[{name}]"
    tokens = [f"c{number}" for number in range(1, len(profile.candidates) + 1)]
    for weight, ballot in ballot_texts(profile, tokens, below=">", level="="):
        yield f"{whole(weight, 'ABIF')}:{ballot}"
