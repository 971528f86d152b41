"""Condorcet's .cvotes files: `tags || Ash > Birch = Cedar ^weight * count`."""

import dataclasses
import re

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded, tidy
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Number
from consensus.formats.named import BELOW, LEVEL, Mentions, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, each_distinct_line, filled_lines
from consensus.profile import RankedProfile
from consensus.profile.weights import over_one_scale, parse_weight

_PARAMETER = re.compile(r"^[^\S\n]*#/([^:\n]*):([^#\n]*)", re.MULTILINE)
_HEADER = re.compile(r"(?:\s*#(?!/).*)*+\s*#/[\w ]+:")
_OWN_SIGNS = re.compile(r"/EMPTY_RANKING/|\|\||[*^] *\d+$")
_FACTOR = re.compile(r"([*^])")
_LEADING_COUNT = re.compile(r"\d+\s*:")
_RANKING = re.compile(r"[^>=]++(?:[>=] ?+[^>=]++)*+")
_EMPTY = "/EMPTY_RANKING/"
_EXAMPLE = "Write a ballot as 'Ash > Birch = Cedar * 3'."


class _Parameters:
    """The `#/Name: value` lines."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._given = {folded(match[1]): match for match in _PARAMETER.finditer(source.text)}

    @property
    def candidates(self) -> list[str]:
        value = match[2] if (match := self._given.get("candidates")) else ""
        return list(dict.fromkeys(filter(None, map(tidy, value.split(";")))))

    def value(self, name: str, pattern: str, remedy: str) -> str | None:
        if name not in self._given:
            return None
        value = tidy(self._given[name][2])
        if not re.fullmatch(pattern, value, re.IGNORECASE):
            line = self._source.line_at(self._given[name].start())
            raise InputError(f"'{name}' is {quoted(value)}", remedy, line=line)
        return value.lower()

    def flag(self, name: str) -> str | None:
        return self.value(name, "true|false", "Write true or false.")


def recognises(source: Source) -> bool:
    votes = [vote for _, text in filled_lines(source.head) if (vote := text.partition("#")[0].strip())]
    is_table = not votes or re.search("[,;\t]", votes[0].rpartition("||")[2])
    return bool(_HEADER.match(source.head)) or (not is_table and any(map(_OWN_SIGNS.search, votes)))


def read(source: Source, options: Options) -> Parsed:
    parameters = _Parameters(source)
    declared, weighted = parameters.candidates, parameters.flag("weight allowed") == "true"
    rankings, weights, unweighted = [], [], 0
    for (ranking, count, weight), times in each_distinct_line(source.text, _vote):
        rankings.append(ranking)
        weights.append(times * count * (weight if weighted else 1))
        unweighted += times * (not weighted and weight != 1)

    mentions, notes = Mentions.of(rankings), []
    roster = Roster(declared)
    if strangers := {name for name in mentions.uses() if declared and roster.find(name) is None}:
        mentions = mentions.renamed(lambda name: "" if name in strangers else name)
        text = f"Not among the declared candidates, so left out: {listed(sorted(map(quoted, strangers)))}."
        notes.append(Note("undeclared", text))
    if unweighted:
        text = f"The ^weight on {counted(unweighted, 'line')} is ignored without '#/Weight Allowed: true'."
        notes.append(Note("weights-ignored", text))
    profile = from_names("ranked", mentions, over_one_scale(weights), declared)
    if parameters.flag("implicit ranking") == "false":
        profile = RankedProfile.required(profile, "cvotes").with_unranked("ignore")
    seats = parameters.value("number of seats", "[0-9]{1,9}", "Write a whole number.")
    return Parsed(dataclasses.replace(profile, seats=int(seats or 0) or None).noting(*notes), bool(declared))


def _vote(line: str) -> tuple[str, Number, Number] | None:
    """The ranking, its count and its weight."""
    if not (vote := tidy(line.partition("#")[0].rpartition("||")[2])):
        return None
    ranking, *factors = _FACTOR.split(vote)
    numbers = dict(zip(factors[::2], factors[1::2], strict=True))
    if 2 * len(numbers) < len(factors) or _LEADING_COUNT.match(vote):
        raise InputError("the ballot has two counts", _EXAMPLE)
    count, weight = parse_weight(numbers.get("*", 1)), parse_weight(numbers.get("^", 1))
    ranking = ranking.strip()
    if not _RANKING.fullmatch(ranking):
        raise InputError(f"a name is missing in {quoted(ranking)}", f"The file may be cut off. {_EXAMPLE}")
    if _EMPTY in ranking:  # as a rank, it holds no one
        ranking = ">".join(rank for rank in ranking.split(">") if rank.strip() != _EMPTY)
    if _EMPTY in ranking:
        raise InputError(f"{_EMPTY} is level with a name", _EXAMPLE)
    return ranking.replace(">", BELOW).replace("=", LEVEL), count, weight
