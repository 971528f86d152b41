"""Rankings in words."""

from fractions import Fraction

from consensus.core.notes import figure, significant
from consensus.report.audit import AUDIT_METHOD, audit_sections
from consensus.report.charts.pairs import pairwise_chart
from consensus.report.charts.parity import parity_chart
from consensus.report.fairness import fairness_paragraphs, movements
from consensus.report.layout import UNWRAPPED, Section, View, sentence, sentences, table
from consensus.report.method import SEARCH, of_rule
from consensus.report.outcomes import CERTAINTY, alternatives, assumptions, proof_sentence, tie_sentence
from consensus.results import Ranking, RankingAudit

_DISAGREEMENT = (
    "A ranking disagrees with a voter once for each pair of candidates that it puts the other way round. "
    "Its disagreement is the sum over all the voters."
)
_SPREAD = (
    "A group's share is how often one of its members is ranked above an outsider. The spread is the "
    "highest share less the lowest: 0 if all the groups fare alike, and 1 if one is wholly above another."
)
_PARITY = (
    "Only a ranking that keeps every spread within its limit may be chosen. "
    "'Before' is the ranking that the rule gives without a limit."
)


def _sections(result: Ranking, width: int) -> list[Section]:
    tied = {name for tier in result.tiers if len(tier) > 1 for name in tier}
    rows = [
        [
            str(place),
            name,
            significant(Fraction(result.scores[name])) if name in (result.scores or ()) else "",
            moved or ("tied" if name in tied else ""),
        ]
        for place, (name, moved) in enumerate(zip(result.ranking, movements(result), strict=True), 1)
    ]
    fair = "Fair-" if _was_made_fair(result) else ""
    heading = f"Ranking by {fair}{result.request.rule.title}{', with points' if result.scores else ''}:"
    proof = proof_sentence(result.proof, "fair ranking" if fair else "ranking")
    facts = [tie_sentence(result, "ranking"), _disagreement(result), proof]
    return [
        Section("Outcome", [[heading], table(rows, "><><", ["Place", "Candidate", "Points", ""])]),
        _parity(result, width),
        assumptions(result, width),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.rankings, " > ", width)]),
        _head_to_head(result),
    ]


def _checked_sections(result: RankingAudit, width: int) -> list[Section]:
    paragraphs = [sentence(_disagreement(result), width)]
    if width == UNWRAPPED:
        rows = [[str(place), name] for place, name in enumerate(result.ranking, 1)]
        paragraphs.append(table(rows, "><", ["Place", "Candidate"]))
    return [
        _parity(result, width),
        *audit_sections(result.fairness, width),
        Section("The ranking", paragraphs),
        assumptions(result, width),
        _head_to_head(result),
    ]


def _method(result: Ranking) -> list[str]:
    texts = [of_rule(result.request.rule)]
    if result.proof:
        texts.append(SEARCH)
    texts += measures(result)
    if _was_made_fair(result):
        texts.append(_PARITY)
    return texts


def _checked_method(result: RankingAudit) -> list[str]:
    return [*measures(result), *AUDIT_METHOD] if result.fairness else measures(result)


def measures(result: RankingAudit) -> list[str]:
    """What the figures beside a ranking mean."""
    return [_DISAGREEMENT, _SPREAD] if result.fairness else [_DISAGREEMENT]


def _was_made_fair(result: Ranking) -> bool:
    return result.request.constraints.parity is not None


def _parity(result: RankingAudit, width: int) -> Section:
    chart = parity_chart(result.fairness) if result.fairness else None
    return Section("Group parity", fairness_paragraphs(result, width), chart)


def _head_to_head(result: RankingAudit) -> Section:
    return Section("Head to head", [], pairwise_chart(result))


def _disagreement(result: RankingAudit) -> str:
    share = figure(100 * result.pd_loss, 2)
    return f"The disagreement is {figure(result.disagreement)}: {share}% of all voters' pairs are reversed."


RANKING = View("Consensus ranking", _sections, _method)
CHECKED = View("Check of a ranking", _checked_sections, _checked_method)
