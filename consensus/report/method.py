"""How an outcome was reached, for a reader who knows no voting theory."""

from collections.abc import Iterable

from consensus.report.audit import AUDIT_METHOD
from consensus.report.glossary import IN_FULL
from consensus.report.layout import BULLET
from consensus.results import Committee, CommitteeAudit, Ranking, RankingAudit
from consensus.results.comparisons import Comparison, Study
from consensus.results.studies import Frontier, Stability
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES, Entry, look_up

_DISAGREEMENT = (
    "A ranking disagrees with a voter once for each pair of candidates that it puts the other way round. "
    "Its disagreement is the sum over all the voters."
)
_TRANSFERS = (
    "Each ballot starts with its first choice. A candidate who reaches the threshold is elected, and the "
    "votes that they do not need, their surplus, move on to those ballots' next choices. When there is no "
    "surplus to move, the candidate with the fewest votes is excluded, and their ballots move on. "
    "A vote with no choice left is non-transferable. This goes on until the seats are filled."
)
_SEARCH = "The outcome comes from a search, which also proves how much better any other could be."
_SPREAD = (
    "A group's share is how often one of its members is ranked above an outsider. The spread is the "
    "highest share less the lowest: 0 if all the groups fare alike, and 1 if one is wholly above another."
)
_PARITY = (
    "Only a ranking that keeps every spread within its limit may be chosen. "
    "'Before' is the ranking that the rule gives without a limit."
)
_QUOTAS = "Only a committee that meets every quota may be chosen."


def _of_rule(name: str) -> str:
    rule = RULES[name]
    return f"The rule is {rule.title}" + (f". {IN_FULL[name]}" if name in IN_FULL else f": {rule.summary}.")


def _gloss(entry: Entry[object], label: str = "") -> str:
    text = IN_FULL.get(entry.name, f"{entry.summary}.")
    return f"{BULLET}{label or entry.title}: {text[0].lower()}{text[1:]}"


def of_axioms(names: Iterable[str]) -> list[str]:
    texts = [_gloss(look_up(name, AXIOMS.values(), "axiom")) for name in names]
    lead = "The tests ask whether some voters got less than they deserve: their share of the seats."
    return [lead, *texts] if texts else []


def of_ranking(result: Ranking) -> list[str]:
    made_fair = result.fairness is not None and result.fairness.before is not None
    return [
        _of_rule(result.rule),
        *[_SEARCH] * (result.bound is not None),
        *of_checked_ranking(result),
        *[_PARITY] * made_fair,
    ]


def of_committee(result: Committee) -> list[str]:
    required = result.options.get("require")
    return [
        _of_rule(result.rule),
        *["The seats go to the top of its ranking."] * (result.rule in RANKING_RULES),
        *[_TRANSFERS] * bool(result.stages),
        *[_SEARCH] * (result.bound is not None),
        *[_QUOTAS] * bool(result.quotas and result.quotas.groups),
        *[f"Only a committee that satisfies {str(required).upper()} may be chosen."] * bool(required),
        *of_axioms(result.axioms),
    ]


def of_checked_ranking(result: RankingAudit) -> list[str]:
    audited = result.fairness is not None and not isinstance(result, Ranking)
    return [_DISAGREEMENT, *[_SPREAD] * (result.fairness is not None), *AUDIT_METHOD * audited]


def of_checked_committee(result: CommitteeAudit) -> list[str]:
    return ["The committee was given, and is checked against the ballots.", *of_axioms(result.axioms)]


def of_stability(result: Stability) -> list[str]:
    return [
        "To see how much the outcome owes to who happened to vote, it was counted again many times, each "
        "time from as many voters, drawn at random from the real ones with repeats. Ties went by lot."
    ]


def of_frontier(result: Frontier) -> list[str]:
    return [
        "To see what fairness costs, the rule was run again within ever tighter limits on the spread "
        "between groups, down to the least that any ranking was found to meet."
    ]


def of_comparison(result: Comparison) -> list[str]:
    first = next(iter(result.results.values()))
    measures = of_axioms(first.axioms) if isinstance(first, Committee) else of_checked_ranking(first)
    return ["The same ballots were counted by each rule.", *_of_rules(result.results), *measures]


def of_study(result: Study) -> list[str]:
    return ["Each file was counted by each rule.", *_of_rules(result.rules), *of_axioms(result.axioms)]


def _of_rules(names: Iterable[str]) -> list[str]:
    return [_gloss(look_up(name, RULES.values(), "rule"), name) for name in names]
