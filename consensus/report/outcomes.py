"""Rankings and committees in words: the outcome, what was assumed, any tie, and how near to optimal."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from consensus.core.notes import Note, counted, figure, listed, significant
from consensus.core.numbers import Number
from consensus.profile import Input
from consensus.report.audit import audit_sections
from consensus.report.charts.pairs import pairwise_chart
from consensus.report.charts.parity import parity_chart
from consensus.report.charts.stages import stages_chart
from consensus.report.fairness import fairness_paragraphs, movements
from consensus.report.layout import BULLET, INDENT, UNWRAPPED, Section, sentence, sentences, table
from consensus.report.quotas import quota_paragraphs
from consensus.report.stages import stage_paragraphs
from consensus.report.verdicts import verdict_sentences
from consensus.results import Committee, CommitteeAudit, Decision, Names, Ranking, RankingAudit, Result
from consensus.run.catalog import RANKING_RULES, RULES

_CERTAINTY = "Ties and certainty"


def basis(profile: Input, notes: Iterable[Note], width: int) -> list[str]:
    """The election in a line, and what was assumed about it."""
    sizes = f"{counted(profile.voters, 'voter')}, {counted(len(profile.candidates), 'candidate')}"
    heading = f"{profile.title + ': ' if profile.title else ''}{sizes}, {profile.kind} ballots."
    return sentence(heading, width) + sentences((note.text for note in notes), width, BULLET)


def assumptions(result: Result, width: int) -> Section:
    return Section("The ballots, and what was assumed", [basis(result.profile, result.notes, width)])


def ranking_sections(result: Ranking, width: int) -> list[Section]:
    level = ["tied" if len(tier) > 1 else "" for tier in result.tiers for _ in tier]
    points = [significant(result.scores[name]) if result.scores else "" for name in result.ranking]
    places = map(str, range(1, len(points) + 1))
    rows = list(zip(places, result.ranking, points, map(max, level, movements(result)), strict=True))
    fair = "Fair-" if result.fairness and result.fairness.before else ""
    heading = f"Ranking by {fair}{RULES[result.rule].title}{', with points' if result.scores else ''}:"
    proof = _proof(result, result.disagreement, "fair ranking" if fair else "ranking")
    facts = [_tie(result, "ranking"), _disagreement(result), proof]
    return [
        Section("Outcome", [[heading], table(rows, "><><", ["Place", "Candidate", "Points", ""])]),
        _parity(result, width),
        assumptions(result, width),
        Section(_CERTAINTY, [sentences(facts, width), _alternatives(result.rankings, " > ", width)]),
        _head_to_head(result),
    ]


def committee_sections(result: Committee, width: int) -> list[Section]:
    top_k, stages, threshold = result.rule in RANKING_RULES, result.stages, result.threshold
    when = {name: f"stage {n}" for n, stage in enumerate(stages or (), 1) for name in stage.elected}
    rows = [
        [str(place) if result.order_elected else "-", name, when.get(name) or _showing(result, name)]
        for place, name in enumerate(result.order_elected or result.committee, 1)
    ]
    heading = f"Elected to {counted(result.seats, 'seat')} by {RULES[result.rule].title}{' ranking' * top_k}:"
    facts = [_tie(result, "committee")]
    if result.score is not None:
        measure = "The whole ranking's disagreement" if top_k else "The score"
        rival = "ranking" if top_k else "such committee" if result.quotas else "committee"
        better = " (lower is better)" * result.lower_is_better
        facts += [f"{measure} is {significant(result.score)}{better}.", _proof(result, result.score, rival)]
    sections = [
        Section(
            "Outcome", [[heading], table(rows, "><<", ["", "Candidate", "Elected at" if stages else ""])]
        ),
        *_judgements(result, width),
        assumptions(result, width),
        Section(_CERTAINTY, [sentences(facts, width), _alternatives(result.committees, "; ", width)]),
    ]
    if stages and threshold:
        count = stage_paragraphs(stages, threshold, width)
        sections.append(Section("The count", count, stages_chart(stages)))
    return sections


def checked_ranking_sections(result: RankingAudit, width: int) -> list[Section]:
    rows = [[str(place), name] for place, name in enumerate(result.ranking, 1)]
    ranking = [table(rows, "><", ["Place", "Candidate"])] if width == UNWRAPPED else []
    return [
        _parity(result, width),
        *audit_sections(result.fairness, width),
        Section("The ranking", [sentence(_disagreement(result), width), *ranking]),
        assumptions(result, width),
        _head_to_head(result),
    ]


def checked_committee_sections(result: CommitteeAudit, width: int) -> list[Section]:
    members = sentence(f"Checked: {listed(result.committee, most=result.seats)}.", width)
    return [*_judgements(result, width), Section("The committee", [members]), assumptions(result, width)]


def _showing(result: Committee, name: str) -> str:
    """What the rule has to show for one winner."""
    if result.scores is not None:
        return counted(result.scores[name], "point")
    if result.assignment is not None:
        return f"represents {counted(sum(weight for weight, _ in result.assignment[name]), 'voter')}"
    if result.payments and name in result.payments:
        return f"each approver pays up to {significant(result.payments[name])}"
    return f"load {significant(result.loads[name])}" if result.loads and name in result.loads else ""


def _parity(result: RankingAudit, width: int) -> Section:
    chart = parity_chart(result.fairness) if result.fairness else None
    return Section("Group parity", fairness_paragraphs(result, width), chart)


def _head_to_head(result: RankingAudit) -> Section:
    return Section("Head to head", [], pairwise_chart(result))


def _judgements(result: CommitteeAudit, width: int) -> list[Section]:
    return [
        Section("Quotas", quota_paragraphs(result, width)),
        Section("Representation", [sentences(verdict_sentences(result.axioms), width)]),
    ]


def _disagreement(result: RankingAudit) -> str:
    share = figure(100 * result.pd_loss, 2)
    return f"The disagreement is {figure(result.disagreement)}: {share}% of all voters' pairs are reversed."


def _tie(result: Decision, outcome: str) -> str:
    if result.tied is None:
        return f"It is not settled whether another {outcome} ties with this one."
    if not result.tied:
        return "No tie affected the outcome."
    method = result.options["tie_break"]
    how = "the order in which the candidates are listed" if method == "order" else f"--tie-break {method}"
    if result.options["all_tied"]:
        count = f"{'At least ' if result.truncated else ''}{counted(len(result.ties.outcomes), outcome)}"
        return f"{count} are tied. The first was chosen by {how}."
    return f"A tie was decided by {how}: another {outcome} is as good (--all lists them)."


def _proof(result: Decision, value: Number, outcome: str) -> str:
    if result.bound is None:
        return ""
    if result.status == "optimal":
        return f"Proven optimal: no {outcome} does better."
    if value == result.bound:
        return f"No {outcome} has a better score, but the search stopped before comparing all that equal it."
    share = figure(100 * abs(Fraction(value - result.bound, value or result.bound)), 4)
    return (
        f"Not proven optimal: the search stopped early. No {outcome} can beat {significant(result.bound)}, "
        f"a gap of {share if share != '0' else 'under 0.0001'}%."
    )


def _alternatives(outcomes: Sequence[Names] | None, separator: str, width: int) -> list[str]:
    if outcomes is None or len(outcomes) == 1:
        return []
    numbered = enumerate(map(separator.join, outcomes), 1)
    return [line for number, text in numbered for line in sentence(text, width, f"{INDENT}{number}. ")]
