"""ABIF, and the plain `3: A > B = C` text that it grew from."""

import dataclasses
import itertools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from consensus._numbers import Number
from consensus.errors import InputError
from consensus.formats.named import Tiers, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.rendering import numbered_ballots, whole
from consensus.formats.source import Source, blamed, filled_lines
from consensus.names import folded, tidy
from consensus.notes import Note, listed
from consensus.profile import Profile, RankedProfile
from consensus.profile.weights import exact_weights, parse_weight

_ENCLOSED = r'\[[^\]]*\]|"[^"]*"'
_BEFORE_COMMENT = re.compile(rf"(?:{_ENCLOSED}|[^#]|(?<=\w)#|#(?=\d))*+")  # `C#` and `No #2` are names
_DECLARATION = re.compile(rf"=\s*(?P<token>{_ENCLOSED}|[^:]+?)\s*:\s*(?P<name>.+)")
_OLD_DECLARATION = re.compile(r"(?P<name>\[[^\]]*\])\s*:\s*(?P<token>\w+)")
_COUNT = re.compile(r"([-+]?[\d.]+(?:/\d+)?)\s*:")
_SCORE = r"/\s*(?P<score>-?\d+(?:\.\d+)?)\s*"
_MENTION = re.compile(rf'\s*+(?P<name>{_ENCLOSED}|[^\["<>=,][^<>=,]*?)\s*+(?:{_SCORE})?(?P<link>[>=,]|$)')
_LINES_TO_RECOGNISE = 50
_EXAMPLE = "Write a ballot as '3: Ash > Birch = Cedar', with [brackets] around a name that has , > or =."


class _Mention(NamedTuple):
    name: str
    score: float | None
    link: str  # to the next one


def recognises(source: Source) -> bool:
    lines = [text for _, text in itertools.islice(_statements(source.head), _LINES_TO_RECOGNISE)]
    if not lines:
        return False
    if lines[0].startswith('{"') or _DECLARATION.match(lines[0]) or _OLD_DECLARATION.match(lines[0]):
        return True
    bare = [re.sub(_ENCLOSED, "", line) for line in lines]
    if 2 * sum(bool(re.match(rf"{_COUNT.pattern}(?!\d\d\b)", line)) for line in bare) >= len(lines):
        return True
    # Without counts, it could be a table of one column. But no ballot names a header.
    later = {folded(name) for line in lines[1:] for name in re.split("[>=]", line)}
    opens_with_ballot = ">" in bare[0] or any(folded(name) in later for name in lines[0].split("="))
    return opens_with_ballot and not re.search(r"[,;\t]", bare[0]) and any(">" in line for line in bare)


def read(source: Source, options: Options) -> Parsed:
    metadata: dict[str, object] = {}
    names: dict[str, str] = {}
    lines: dict[str, int] = {}  # where each distinct ballot is first seen
    weights: dict[str, Number] = {}
    counted_lines: dict[bool, int] = {}
    for line, text in _statements(source.text):
        with blamed(line=line):
            if text.startswith("{"):
                metadata |= _metadata(text)
            elif match := _DECLARATION.fullmatch(text) or _OLD_DECLARATION.fullmatch(text):
                token, name = _bare(match["token"]), _bare(match["name"])
                if names.setdefault(token, name) != name:
                    raise InputError(f"{quoted(token)} is declared twice", "Give each candidate a token.")
            else:
                count = _COUNT.match(text)
                ballot = text[count.end() :].strip() if count else text
                counted_lines.setdefault(bool(count), line)
                lines.setdefault(ballot, line)
                weights[ballot] = weights.get(ballot, 0) + (parse_weight(count[1]) if count else 1)
    if len(counted_lines) > 1:
        remedy = "Start it with its count and a colon, or with # if it is a comment."
        raise InputError("the line has no count, and others do", remedy, line=counted_lines[False])

    ballots, scored = [], False
    for ballot, line in lines.items():
        with blamed(line=line):
            mentions = list(_mentions(ballot, names))
            scored |= any(mention.score is not None for mention in mentions)
            ballots.append(_tiers(mentions, options))
    declared = list(dict.fromkeys(names.values()))
    kind = options.kind or "ranked"
    profile = from_names(kind, ballots, exact_weights(weights.values(), len(ballots)), declared)
    return Parsed(_described(profile, metadata, declared, scored=scored), bool(declared))


def _statements(whole_text: str) -> Iterator[tuple[int, str]]:
    for line, text in filled_lines(whole_text):
        if "#" in text and (before := _BEFORE_COMMENT.match(text)) and not text.startswith("{"):
            text = "" if text.startswith("#") else before[0].strip()
        if text:
            yield line, text


def _metadata(text: str) -> dict[str, object]:
    try:
        return dict(json.JSONDecoder().raw_decode(text)[0])
    except (ValueError, RecursionError):
        raise InputError("the metadata is not JSON", 'Write it as {"title": "Garden"}.') from None


def _bare(name: str) -> str:
    return tidy(name[1:-1] if re.fullmatch(_ENCLOSED, name) else name)


def _mentions(ballot: str, names: dict[str, str]) -> Iterator[_Mention]:
    at, link = 0, ""
    while at < len(ballot) or link in (">", "="):
        match = _MENTION.match(ballot, at)
        if not match or not (token := _bare(match["name"])):
            raise InputError(f"{quoted(ballot)} is not a ballot", _EXAMPLE)
        at, link = match.end(), match["link"]
        yield _Mention(names.get(token, token), float(match["score"]) if match["score"] else None, link)


def _tiers(mentions: list[_Mention], options: Options) -> Tiers:
    scores = [mention.score for mention in mentions if mention.score is not None]
    links = {mention.link for mention in mentions[:-1]}
    if scores and len(scores) == len(mentions):
        return _by_score(mentions, scores, options)
    if "," in links and (scores or len(links) > 1):
        raise InputError("a comma gives no order unless every name has a score", _EXAMPLE)
    if "," in links and options.kind is None:
        remedy = f"Say which, with --ballots ranked or --ballots approval. {_EXAMPLE}"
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
            raise InputError("an approval is scored 1 or 0", "To approve the best, use --approve-top.")
        return [[mention.name for mention in mentions if mention.score]]
    # A `>` still orders two equal scores.
    breaks = itertools.accumulate((mention.link == ">" for mention in mentions), initial=0)
    ranked = sorted(zip((-score for score in scores), breaks, (m.name for m in mentions), strict=False))
    return [[name for *_, name in tier] for _, tier in itertools.groupby(ranked, lambda item: item[:2])]


def _described(
    profile: Profile, metadata: dict[str, object], declared: list[str], *, scored: bool
) -> Profile:
    title, seats = metadata.get("title"), metadata.get("seats")
    profile = dataclasses.replace(
        profile, title=tidy(title) if title else None, seats=seats if type(seats) is int else None
    )
    if declared and (others := profile.candidates[len(declared) :]):
        text = f"Named on ballots but not declared, and counted as candidates: {listed(others)}."
        profile = profile.noting(Note("undeclared", text))
    if scored and profile.kind == "ranked":
        text = "Only the order of each voter's scores counts, not their size."
        profile = profile.noting(Note("points-as-order", text))
    return profile


def render(profile: RankedProfile) -> Iterator[str]:
    if metadata := {key: value for key in ("title", "seats") if (value := getattr(profile, key))}:
        yield json.dumps(metadata, ensure_ascii=False)
    for number, name in enumerate(profile.candidates, 1):
        yield f'=c{number}:"{name}"' if "]" in name else f"=c{number}:[{name}]"
    for weight, tiers in numbered_ballots(profile):
        yield f"{whole(weight, 'ABIF')}:" + ">".join("=".join(f"c{c}" for c in tier) for tier in tiers)
