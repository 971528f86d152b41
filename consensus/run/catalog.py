"""The one table of rules and axioms, which the command, the docs and the tests all read."""

import dataclasses
import functools
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.results import Committee, Ranking, Verdict

Gives = TypeVar("Gives", covariant=True)


@dataclass(frozen=True)
class Entry(Generic[Gives]):
    """A rule or an axiom. `promises` are the strongest axioms that it satisfies or implies.

    Text after a colon in its name, as in `example`, is the value of the option `parameter`.
    """

    name: str
    title: str
    ballots: str
    source: str  # where its function is, which is imported only when it is needed
    summary: str
    cost: str
    promises: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    parameter: str | None = None
    example: str | None = None
    argument: str | None = None

    @cached_property
    def function(self) -> Callable[..., Gives]:
        function: Callable[..., Gives] = pkgutil.resolve_name(f"consensus.{self.source}")
        if self.parameter is None or self.argument is None:
            return function
        return functools.partial(function, **{self.parameter: self.argument})

    @property
    def spelling(self) -> str:
        return self.name if self.argument is None else f"{self.name}:{self.argument}"

    @cached_property
    def guarantees(self) -> tuple[str, ...]:
        """The promises, with all that follows from them."""
        found = {
            *self.promises,
            *(weaker for name in self.promises if name in AXIOMS for weaker in AXIOMS[name].guarantees),
        }
        return tuple(name for name in [*AXIOMS, "condorcet"] if name in found)

    @cached_property
    def options(self) -> tuple[str, ...]:
        return tuple(option.name for option in self._keywords)

    def run(self, *arguments: object, **options: Any) -> Gives:
        """Call the function with those of the options that mean something to it."""
        if any(option.default is option.empty and option.name not in options for option in self._keywords):
            raise InputError(f"{self.name} needs its {self.parameter}", f"Write it like {self.example}.")
        return self.function(
            *arguments, **{key: value for key, value in options.items() if key in self.options}
        )

    @cached_property
    def _keywords(self) -> list[inspect.Parameter]:
        parameters = inspect.signature(self.function).parameters.values()
        return [parameter for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]


def _by_name(*entries: Entry[Gives]) -> dict[str, Entry[Gives]]:
    return {entry.name: entry for entry in entries}


_SEARCH, _FAST, _LINEAR, _HARD = "NP-hard; anytime, with a bound", "polynomial", "linear", "coNP-hard"
_PERFECT = "perfect-representation"  # a rule promises it wherever some committee has it

# fmt: off
RANKING_RULES: Mapping[str, Entry[Ranking]] = _by_name(
    Entry("kemeny", "Kemeny", "ranked", "ranking.kemeny:kemeny",
          "least disagreement with the ballots, pair by pair", _SEARCH, ("condorcet",)),
    Entry("borda", "Borda", "ranked", "ranking.borda:borda",
          "a point for each candidate ranked below", _LINEAR),
    Entry("copeland", "Copeland", "ranked", "ranking.copeland:copeland",
          "a point for each rival beaten head to head", _FAST, ("condorcet",)),
    Entry("schulze", "Schulze", "ranked", "ranking.schulze:schulze",
          "the strongest chains of majorities", _FAST, ("condorcet",)),
    Entry("ranked-pairs", "ranked pairs", "ranked", "ranking.ranked_pairs:ranked_pairs",
          "the largest majorities that form no cycle", _FAST, ("condorcet",), ("tideman",)),
    Entry("minimax", "minimax", "ranked", "ranking.minimax:minimax",
          "the mildest worst defeat", _FAST, ("condorcet",)),
    Entry("plurality", "plurality", "ranked", "ranking.plurality:plurality",
          "a point for each first place", _LINEAR),
    Entry("rrf", "reciprocal rank fusion", "ranked", "ranking.rrf:rrf",
          "1/(60 + rank) from each ballot that lists the candidate", _LINEAR,
          parameter="offset", example="rrf:20"),
)

COMMITTEE_RULES: Mapping[str, Entry[Committee]] = _by_name(
    Entry("av", "approval voting", "approval", "committee.scores:av",
          "the most approved candidates", _LINEAR, ("pareto",)),
    Entry("sav", "satisfaction approval voting", "approval", "committee.scores:sav",
          "each ballot shares one point among those it approves", _LINEAR, ("pareto",)),
    Entry("net-sav", "net satisfaction approval voting", "approval", "committee.scores:net_sav",
          "each ballot also takes one point from the others", _LINEAR, ("pareto",)),
    Entry("pav", "PAV", "approval", "committee.thiele:pav",
          "a voter's winners are worth 1, 1/2, 1/3 and so on", _SEARCH, ("ejr+", "pareto")),
    Entry("slav", "Sainte-Laguë approval voting", "approval", "committee.thiele:slav",
          "a voter's winners are worth 1, 1/3, 1/5 and so on", _SEARCH, ("jr", "pareto")),
    Entry("geometric", "the geometric rule", "approval", "committee.thiele:geometric",
          "a voter's winners are worth 1, 1/2, 1/4 and so on", _SEARCH, ("jr", "pareto")),
    Entry("cc", "Chamberlin-Courant", "approval", "committee.thiele:cc",
          "the most voters with a winner whom they approve", _SEARCH, ("jr",)),
    Entry("lex-cc", "lexicographic Chamberlin-Courant", "approval", "committee.thiele:lex_cc",
          "the most voters with one winner, then with two, and so on", _SEARCH, ("jr", "pareto")),
    Entry("thiele", "a Thiele rule", "approval", "committee.thiele:thiele",
          "a voter's winners are worth the weights that you give", _SEARCH,
          parameter="weights", example="thiele:1,1/4"),
    Entry("seq-pav", "sequential PAV", "approval", "committee.thiele.sequential:seq_pav",
          "adds whoever raises the PAV score most", _FAST),
    Entry("seq-slav", "sequential Sainte-Laguë", "approval", "committee.thiele.sequential:seq_slav",
          "adds whoever raises the Sainte-Laguë score most", _FAST),
    Entry("seq-cc", "sequential Chamberlin-Courant", "approval", "committee.thiele.sequential:seq_cc",
          "adds whoever the most voters without a winner approve", _FAST, ("jr",)),
    Entry("revseq-pav", "reverse sequential PAV", "approval", "committee.thiele.sequential:revseq_pav",
          "drops whoever lowers the PAV score least", _FAST),
    Entry("ls-pav", "local-search PAV", "approval", "committee.thiele.sequential:ls_pav",
          "swaps members while the PAV score rises enough", _FAST, ("ejr+",)),
    Entry("equal-shares", "the method of equal shares", "approval", "committee.equal_shares:equal_shares",
          "voters buy seats with equal budgets", _FAST, ("ejr+", "priceability"), ("mes",)),
    Entry("seq-phragmen", "sequential Phragmén", "approval", "committee.phragmen:seq_phragmen",
          "spreads the load of each seat evenly", _FAST, ("priceability",)),
    Entry("maximin-support", "maximin support", "approval", "committee.assignment.maximin:maximin_support",
          "adds whoever keeps the largest load least", _FAST, ("priceability",)),
    Entry("max-phragmen", "max-Phragmén", "approval", "committee.assignment.phragmen:max_phragmen",
          "the least largest load on a voter", _SEARCH, (_PERFECT,)),
    Entry("leximax-phragmen", "leximax-Phragmén", "approval",
          "committee.assignment.phragmen:leximax_phragmen",
          "the least largest load, then second largest, and so on", _SEARCH, ("priceability", _PERFECT)),
    Entry("var-phragmen", "var-Phragmén", "approval", "committee.assignment.phragmen:var_phragmen",
          "the least sum of squared loads", _SEARCH, ("jr", _PERFECT)),
    Entry("monroe", "Monroe", "approval", "committee.assignment.monroe:monroe",
          "equal districts, with the most voters approving their own winner", _SEARCH, ("jr", _PERFECT)),
    Entry("minimax-av", "minimax approval voting", "approval", "committee.minimax:minimax_av",
          "the least largest distance to a ballot", _SEARCH),
    Entry("scottish-stv", "Scottish STV", "ranked", "committee.stv:scottish_stv",
          "STV as Scottish councils count it", _FAST, aliases=("stv",)),
    Entry("meek-stv", "Meek STV", "ranked", "committee.stv:meek_stv",
          "STV in which winners go on receiving votes", _FAST, aliases=("meek",)),
    Entry("droop-stv", "Droop STV", "ranked", "committee.stv:droop_stv",
          "STV in exact fractions, with equal ranks", _FAST, ("psc",)),
    Entry("hare-stv", "Hare STV", "ranked", "committee.stv:hare_stv",
          "the same with a threshold of n/k", _FAST, ("hare-psc",)),
    Entry("ear", "expanding approvals", "ranked", "committee.ear:ear",
          "approves ever deeper down the ballots", _FAST, ("strict-psc",),
          parameter="threshold", example="ear:250"),
    Entry("k-borda", "k-Borda", "ranked", "committee.scores:k_borda",
          "the most Borda points", _LINEAR),
    Entry("bloc", "the bloc vote", "ranked", "committee.scores:bloc",
          "the most places in voters' top k", _LINEAR),
    Entry("sntv", "the single non-transferable vote", "ranked", "committee.scores:sntv",
          "the most first places", _LINEAR),
    Entry("borda-cc", "Borda Chamberlin-Courant", "ranked", "committee.assignment.monroe:borda_cc",
          "the most Borda points from each voter's best winner", _SEARCH),
    Entry("borda-monroe", "Borda Monroe", "ranked", "committee.assignment.monroe:borda_monroe",
          "the same, with equal districts", _SEARCH),
)

SHORTLIST_RULES: Mapping[str, Entry[Any]] = _by_name(
    Entry("detconstsort", "DetConstSort", "scored", "shortlisting.constrained_sort:detconstsort",
          "every top p holds each group's share, rounded down", "a sort"),
    Entry("quotas", "best score within quotas", "scored", "shortlisting.quotas:within_quotas",
          "the best list within quotas on its places or prefixes", "NP-hard if groups overlap; with a bound"),
    Entry("fair-star", "FA*IR", "scored", "shortlisting.fair_star:fair_star",
          "no prefix has implausibly few of one group", "polynomial", aliases=("fa*ir",)),
    Entry("leximin", "leximin in-group fairness", "scored", "shortlisting.leximin:leximin",
          "meets quotas with the least unfairness inside any group", "NP-hard; anytime"),
    Entry("calibrated", "calibration", "scored", "shortlisting.calibration:calibrated",
          "trades score against distance from target shares", "linear"),
    Entry("exposure", "fair exposure", "scored", "shortlisting.exposure:fair_exposure",
          "a lottery that gives each group its due of exposure", "a small linear program"),
    Entry("plain", "score alone", "scored", "shortlisting.pool:plain",
          "the highest scores, audited", "a sort"),
)

# Each comes after those that it implies.
AXIOMS: Mapping[str, Entry[Verdict]] = _by_name(
    Entry("jr", "JR", "approval", "axioms.representation:check_jr",
          "a group worth a seat that agrees on a candidate has a winner", _LINEAR),
    Entry("pjr", "PJR", "approval", "axioms.representation:check_pjr",
          "a group worth n seats that agrees on n has n winners in all", _HARD, ("jr",)),
    Entry("ejr", "EJR", "approval", "axioms.representation:check_ejr",
          "such a group has a member with n winners", _HARD, ("pjr",)),
    Entry("ejr+", "EJR+", "approval", "axioms.representation:check_ejr_plus",
          "so has a group worth n seats that agrees on one loser", _LINEAR, ("ejr",), ("ejr-plus",)),
    Entry("fjr", "FJR", "approval", "axioms.core:check_fjr",
          "a group that could afford b winners each has a member with b", _HARD, ("ejr",)),
    Entry("core", "The core", "approval", "axioms.core:check_core",
          "no group could afford a set that all its members prefer", _HARD, ("fjr",),
          parameter="size", example="core:2"),
    Entry("priceability", "Priceability", "approval", "axioms.priceable:check_priceability",
          "equal budgets could have bought the winners and no one else", _FAST, ("pjr",)),
    Entry("pareto", "Pareto optimality", "approval", "axioms.efficiency:check_pareto",
          "no other committee is better for some and worse for none", _HARD),
    Entry("perfect-representation", "Perfect representation", "approval",
          "axioms.perfect:check_perfect_representation",
          "the voters split equally among winners whom they approve", _FAST),
    Entry("weak-psc", "Weak PSC", "ranked", "axioms.solid:check_weak_psc",
          "voters worth n Droop thresholds who share a top n elect them all", _LINEAR,
          parameter="threshold", example="weak-psc:250"),
    Entry("psc", "PSC", "ranked", "axioms.solid:check_psc",
          "voters worth n Droop thresholds who share their top set elect n of it", _LINEAR, ("weak-psc",),
          parameter="threshold", example="psc:250"),
    Entry("weak-hare-psc", "Weak Hare PSC", "ranked", "axioms.solid:check_weak_hare_psc",
          "weak PSC with a threshold of n/k", _LINEAR),
    Entry("hare-psc", "Hare PSC", "ranked", "axioms.solid:check_hare_psc",
          "PSC with a threshold of n/k", _LINEAR, ("weak-hare-psc",)),
    Entry("strict-psc", "Strict PSC", "ranked", "axioms.solid:check_strict_psc",
          "PSC for any weight over n/(k+1) a seat", _LINEAR, ("psc", "hare-psc")),
)
# fmt: on

RULES: Mapping[str, Entry[Ranking | Committee]] = {**RANKING_RULES, **COMMITTEE_RULES}


def look_up(name: str, entries: Iterable[Entry[Gives]], noun: str) -> Entry[Gives]:
    stem, colon, argument = name.partition(":")
    known = {spelling: entry for entry in entries for spelling in (entry.name, *entry.aliases)}
    entry = known.get(folded(stem).replace("_", "-").replace("é", "e"))
    if entry is None:
        raise InputError(f"there is no {noun} '{name}'", suggestion(stem, known))
    if not colon:
        return entry
    if entry.parameter is None:
        raise InputError(f"{entry.name} takes nothing after a colon", f"Write just {entry.name}.")
    return dataclasses.replace(entry, argument=argument.strip())
