"""Rankings in words."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from consensus.core.notes import figure, significant
from consensus.profile.reviews import Reviews
from consensus.profile.sheet import ScoreSheet
from consensus.report.audit import audit_sections
from consensus.report.charts.pairs import pairwise_chart
from consensus.report.charts.parity import parity_chart
from consensus.report.fairness import fairness_paragraphs, movements
from consensus.report.head_to_head import head_to_head_paragraphs
from consensus.report.layout import UNWRAPPED, Section, Table, View, sentence, sentences, table
from consensus.report.method import SEARCH, of_rule
from consensus.report.outcomes import CERTAINTY, alternatives, assumptions, proof_sentence, tie_sentence
from consensus.report.scores import (
    ELO,
    Column,
    Scale,
    caveats,
    chance,
    columned,
    coverage,
    criteria_method,
    extent,
    judges_section,
    likely_places,
    other_notes,
    plain_means,
)
from consensus.results import Ranking, RankingAudit

if TYPE_CHECKING:  # a plain ranking should not wait for it
    from consensus.results.studies import Stability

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
    proof = proof_sentence(result.proof, "fair ranking" if _was_made_fair(result) else "ranking")
    facts = [tie_sentence(result, "ranking"), _disagreement(result), proof]
    harshness = result.estimate.harshness if result.estimate else None
    return [
        outcome_section(result, width),
        _parity(result, width),
        judges_section(result.profile, harshness, width, is_removed=True),
        _assumptions(result, width),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.rankings, " > ", width)]),
        Section(
            "Head to head", head_to_head_paragraphs(result, result.ranking, width), pairwise_chart(result)
        ),
    ]


def outcome_section(result: Ranking, width: int, stability: "Stability | None" = None) -> Section:
    fair = "Fair-" if _was_made_fair(result) else ""
    points = ", with points" if result.scores and not result.estimate else ""
    heading = f"Ranking by {fair}{result.request.rule.title}{points}:"
    paragraphs = [[heading], _places(result, stability), caveats(result.profile, width)]
    return Section("Outcome", paragraphs, replaces=stability is not None)


def _places(result: Ranking, stability: "Stability | None") -> Table:
    """A terminal shows headings only where there is more than a list with points."""
    names, order = result.ranking, result.order
    tied = {name for tier in result.tiers if len(tier) > 1 for name in tier}
    remarks = [
        moved or ("tied" if name in tied else "")
        for name, moved in zip(names, movements(result), strict=True)
    ]
    first = [
        Column("Place", [str(place) for place in range(1, len(names) + 1)]),
        Column("Candidate", names, "<"),
    ]
    points = [Column("Points", _points(result))]
    more = coverage(result.profile, order)
    if result.estimate:
        scale = Scale.of(result.estimate.values, result.estimate.unit)
        points = [Column(scale.heading, list(map(scale.text, result.estimate.values[order].tolist())))]
        if stability is not None and stability.score_intervals:
            points.append(
                Column("Likely range", [scale.span(stability.score_intervals.get(n)) for n in names])
            )
    else:
        more = plain_means(result.profile, order) + more
    if stability is not None:
        chances = [chance(stability.chances[name]) for name in names]
        more = [likely_places(stability.intervals, names), Column(f"Top {stability.top}", chances), *more]
    columns = [*first, *points, *more, Column("", remarks, "<")]
    if more or result.estimate:
        return columned(columns)
    rows = list(zip(*(column.cells for column in columns), strict=True))
    return table(rows, "><><", [column.heading for column in columns])


def _points(result: Ranking) -> Sequence[str]:
    scores = {} if result.estimate else result.scores or {}
    return [significant(Fraction(scores[name])) if name in scores else "" for name in result.ranking]


def _assumptions(result: RankingAudit, width: int) -> Section:
    if not isinstance(result.profile, Reviews):
        return assumptions(result, width)
    return Section(
        "What was assumed", [[*sentence(extent(result.profile), width), *other_notes(result, width)]]
    )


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
        Section("Head to head", [], pairwise_chart(result)),
    ]


def _method(result: Ranking) -> list[str]:
    texts = [*rule_method(result), *measures(result)]
    if _was_made_fair(result):
        texts.append(_PARITY)
    return texts


def rule_method(result: Ranking) -> list[str]:
    """How the ballots or the scores became a ranking."""
    texts = criteria_method(result.profile.criteria if isinstance(result.profile, ScoreSheet) else None)
    texts.append(of_rule(result.request.rule))
    if result.estimate and result.estimate.unit == "strength":
        texts.append(ELO)
    if result.proof:
        texts.append(SEARCH)
    return texts


def measures(result: RankingAudit) -> list[str]:
    """What the figures beside a ranking mean."""
    return [_DISAGREEMENT, _SPREAD] if result.fairness else [_DISAGREEMENT]


def _was_made_fair(result: Ranking) -> bool:
    return result.request.constraints.parity is not None


def _parity(result: RankingAudit, width: int) -> Section:
    chart = parity_chart(result.fairness) if result.fairness else None
    return Section("Group parity", fairness_paragraphs(result, width), chart)


def _disagreement(result: RankingAudit) -> str:
    share = figure(100 * result.reversed_share, 2)
    pairs = "all voters' pairs" if result.reversed_share == result.pd_loss else "the pairs that were compared"
    return f"The disagreement is {figure(result.disagreement)}: {share}% of {pairs} are reversed."


RANKING = View("Consensus ranking", _sections, _method)
CHECKED = View("Check of a ranking", _checked_sections, measures)
