"""Condorcet's .cvotes files: `tags || Ash > Birch = Cedar ^weight * count`."""

import dataclasses
import re

from consensus._numbers import Number
from consensus.errors import InputError
from consensus.formats.named import Tiers, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, blamed, filled_lines
from consensus.names import Roster, folded, tidy
from consensus.notes import Note, counted, listed
from consensus.profile import RankedProfile
from consensus.profile.weights import exact_weights, parse_weight

_PARAMETER = re.compile(r"#/([^:]*):([^#]*)")
_HEADER = re.compile(r"(?:\s*#(?!/).*)*+\s*#/[\w ]+:")
_OWN_SIGNS = re.compile(r"^/EMPTY_RANKING/|\|\||[*^] *\d+$")
_FACTOR = re.compile(r"([*^])([^*^]*)")
_EXAMPLE = "Write a ballot as 'Ash > Birch = Cedar * 3'."


class _Parameters:
    """The `#/Name: value` lines."""

    def __init__(self, source: Source) -> None:
        matches = ((line, _PARAMETER.match(text)) for line, text in filled_lines(source.text))
        self._given = {folded(match[1]): (line, tidy(match[2])) for line, match in matches if match}

    @property
    def candidates(self) -> list[str]:
        _, value = self._given.get("candidates", (0, ""))
        return list(dict.fromkeys(filter(None, map(tidy, value.split(";")))))

    def value(self, name: str, pattern: str, remedy: str) -> str | None:
        if name not in self._given:
            return None
        line, value = self._given[name]
        if not re.fullmatch(pattern, value, re.IGNORECASE):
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
    weights: dict[str, Number] = {}
    ballots: dict[str, Tiers] = {}
    unweighted = 0
    for line, text in filled_lines(source.text):
        if vote := text.partition("#")[0].rpartition("||")[2].strip():
            with blamed(line=line):
                ranking, factors = _factors(vote)
                if ranking not in ballots:
                    ballots[ranking] = _tiers(ranking)
            weight = factors.get("*", 1) * (factors.get("^", 1) if weighted else 1)
            weights[ranking] = weights.get(ranking, 0) + weight
            unweighted += not weighted and factors.get("^", 1) != 1

    notes = _drop_undeclared(list(ballots.values()), declared) if declared else []
    if unweighted:
        text = f"The ^weight on {counted(unweighted, 'line')} is ignored without '#/Weight Allowed: true'."
        notes.append(Note("weights-ignored", text))
    profile = from_names(
        "ranked", [*ballots.values()], exact_weights(weights.values(), len(ballots)), declared
    )
    if parameters.flag("implicit ranking") == "false":
        profile = RankedProfile.required(profile, "cvotes").with_unranked("ignore")
    seats = parameters.value("number of seats", "[0-9]{1,9}", "Write a whole number.")
    return Parsed(dataclasses.replace(profile, seats=int(seats or 0) or None).noting(*notes), bool(declared))


def _factors(vote: str) -> tuple[str, dict[str, Number]]:
    """The ranking, and the numbers after its `^` and `*`."""
    factors = _FACTOR.findall(vote)
    if len(dict(factors)) < len(factors) or re.match(r"\d+\s*:", vote):
        raise InputError("the ballot has two counts", _EXAMPLE)
    return _FACTOR.sub("", vote).strip(), {sign: parse_weight(number) for sign, number in factors}


def _tiers(ranking: str) -> Tiers:
    if ranking == "/EMPTY_RANKING/":
        return []
    tiers = [[name.strip() for name in tier.split("=")] for tier in ranking.split(">")]
    if not all(map(all, tiers)):
        raise InputError(f"a name is missing in {quoted(ranking)}", f"The file may be cut off. {_EXAMPLE}")
    return tiers


def _drop_undeclared(ballots: list[Tiers], declared: list[str]) -> list[Note]:
    roster = Roster(declared)
    tiers = [tier for ballot in ballots for tier in ballot]
    strangers = {name for name in set().union(*tiers) if roster.find(name) is None}
    for tier in tiers:
        tier[:] = [name for name in tier if name not in strangers]
    text = f"Not among the declared candidates, so left out: {listed(sorted(map(quoted, strangers)))}."
    return [Note("undeclared", text)] if strangers else []
