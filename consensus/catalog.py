"""The one table of rules and axioms, which the command, the docs and the tests all read."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from consensus.axioms.representation import check_ejr, check_ejr_plus, check_jr, check_pjr
from consensus.committee.ear import ear
from consensus.committee.phragmen import seq_phragmen
from consensus.committee.stv import droop_stv, scottish_stv
from consensus.committee.thiele import pav
from consensus.errors import InputError
from consensus.names import folded, suggestion
from consensus.ranking.borda import borda
from consensus.ranking.copeland import copeland
from consensus.ranking.kemeny import kemeny
from consensus.ranking.schulze import schulze
from consensus.results import Committee, Ranking, Verdict

Gives = TypeVar("Gives", covariant=True)


@dataclass(frozen=True)
class Entry(Generic[Gives]):
    name: str
    title: str
    function: Callable[..., Gives]
    ballots: str
    summary: str
    cost: str
    guarantees: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    @cached_property
    def options(self) -> tuple[str, ...]:
        parameters = inspect.signature(self.function).parameters.values()
        return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY)

    def run(self, *arguments: object, **options: Any) -> Gives:
        """Call the function with those of the options that mean something to it."""
        return self.function(
            *arguments, **{key: value for key, value in options.items() if key in self.options}
        )


def _by_name(*entries: Entry[Gives]) -> dict[str, Entry[Gives]]:
    return {entry.name: entry for entry in entries}


_SEARCH, _FAST = "NP-hard; anytime, with a bound", "polynomial"

# fmt: off
RANKING_RULES: Mapping[str, Entry[Ranking]] = _by_name(
    Entry("kemeny", "Kemeny", kemeny, "ranked",
          "least disagreement with the ballots, pair by pair", _SEARCH, ("condorcet",)),
    Entry("borda", "Borda", borda, "ranked",
          "a point for each candidate ranked below", "linear"),
    Entry("copeland", "Copeland", copeland, "ranked",
          "a point for each rival beaten head to head", _FAST, ("condorcet",)),
    Entry("schulze", "Schulze", schulze, "ranked",
          "the strongest chains of majorities", _FAST, ("condorcet",)),
)

COMMITTEE_RULES: Mapping[str, Entry[Committee]] = _by_name(
    Entry("pav", "PAV", pav, "approval",
          "a voter's winners are worth 1, 1/2, 1/3 and so on", _SEARCH, ("jr", "pjr", "ejr", "ejr+")),
    Entry("seq-phragmen", "sequential Phragmén", seq_phragmen, "approval",
          "spreads the load of each seat evenly", _FAST, ("jr", "pjr")),
    Entry("scottish-stv", "Scottish STV", scottish_stv, "ranked",
          "STV as Scottish councils count it", _FAST, aliases=("stv",)),
    Entry("droop-stv", "Droop STV", droop_stv, "ranked",
          "STV in exact fractions, with equal ranks", "grows fast with the seats", ("psc",)),
    Entry("ear", "expanding approvals", ear, "ranked",
          "approves ever deeper down the ballots", _FAST, ("psc",)),
)

AXIOMS: Mapping[str, Entry[Verdict]] = _by_name(
    Entry("jr", "JR", check_jr, "approval",
          "a group worth a seat that agrees on a candidate has a winner", "linear"),
    Entry("pjr", "PJR", check_pjr, "approval",
          "a group worth n seats that agrees on n has n winners in all", "coNP-hard"),
    Entry("ejr", "EJR", check_ejr, "approval",
          "such a group has a member with n winners", "coNP-hard"),
    Entry("ejr+", "EJR+", check_ejr_plus, "approval",
          "so has a group worth n seats that agrees on one loser", "linear", aliases=("ejr-plus",)),
)
# fmt: on

RULES: Mapping[str, Entry[Ranking | Committee]] = {**RANKING_RULES, **COMMITTEE_RULES}


def look_up(name: str, entries: Iterable[Entry[Gives]], noun: str) -> Entry[Gives]:
    known = {spelling: entry for entry in entries for spelling in (entry.name, *entry.aliases)}
    entry = known.get(folded(name).replace("_", "-").replace("é", "e"))
    if entry is None:
        raise InputError(f"there is no {noun} '{name}'", suggestion(name, known))
    return entry
