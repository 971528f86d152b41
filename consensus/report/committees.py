"""Committees in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from consensus.core.notes import Note, counted, figure, listed, significant
from consensus.profile.reviews import Reviews
from consensus.report.evidence import Showing, shown
from consensus.report.head_to_head import head_to_head_paragraphs
from consensus.report.layout import BULLET, Section, View, sentence, sentences, table
from consensus.report.lots import lot_sentences
from consensus.report.method import SEARCH, of_axioms, of_rule
from consensus.report.outcomes import CERTAINTY, alternatives, assumptions, proof_sentence, tie_sentence
from consensus.report.quotas import quota_paragraphs
from consensus.report.verdicts import verdict_sentences
from consensus.results import Committee, CommitteeAudit
from consensus.results.transcript import Transcript

_TRANSFERS = (
    "Each ballot starts with its first choice. A candidate who reaches the threshold is elected, and the "
    "votes that they do not need, their surplus, move on to those ballots' next choices. When there is no "
    "surplus to move, the candidate with the fewest votes is excluded, and their ballots move on. "
    "A vote with no choice left is non-transferable. This goes on until the seats are filled."
)


def _sections(result: Committee, width: int) -> list[Section]:
    work = _votes(result) if _is_single_choice(result) else shown(result.evidence, result.committee, width)
    winners = result.order_elected or result.committee
    rows = [
        [str(place) if result.order_elected else "-", name, work.beside.get(name, "")]
        for place, name in enumerate(winners, 1)
    ]
    rows += [["-", "(vacant)", ""] for _ in range(result.vacant)]
    elected = "Elected" if winners else "No one is elected"
    costs, caveats = _costs(result), _caveats(result)
    outcome = [
        sentences((note.text for note in costs), width),
        [f"{elected} to {counted(result.seats, 'seat')} by {_rule(result)}:"],
        table(rows, "><<", ["", "Candidate", work.heading]),
        sentences([*_changes(result), *(note.text for note in caveats)], width),
    ]
    facts = [tie_sentence(result, "committee"), *lot_sentences(result), *_score_sentences(result)]
    everyone = list(dict.fromkeys([*winners, *result.profile.candidates]))
    return [
        Section("Outcome", outcome),
        *_judgements(result, width),
        assumptions(result, width, told=[*costs, *caveats]),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.committees, "; ", width)]),
        *work.sections,
        Section("Head to head", head_to_head_paragraphs(result, everyone, width)),
    ]


def _rule(result: Committee) -> str:
    if _is_single_choice(result):
        return "the most votes"
    title = result.request.rule.title
    return f"{title} ranking" if _is_top_k(result) else title


def _is_single_choice(result: Committee) -> bool:
    return result.profile.provenance.single_choice and result.rule == "sntv"


def _votes(result: Committee) -> Showing:
    """Every candidate's votes, where each voter had just one."""
    scores = result.scores
    names = sorted(result.profile.candidates, key=lambda name: -scores[name])
    tallies = table([["Candidate", "Votes"], *([name, figure(scores[name])] for name in names)], "<>")
    beside = {name: counted(scores[name], "vote") for name in result.committee}
    return Showing(beside, sections=[Section("The count", [tallies])])


def _changes(result: Committee) -> list[str]:
    """The seats that stay vacant, and those that change hands."""
    texts = []
    if result.vacant:
        texts.append(f"Nominations are re-opened for {counted(result.vacant, 'seat')}.")
    if result.vacancy:
        left, new = listed(result.vacancy.vacated, result.seats), listed(result.replacements, result.seats)
        texts.append(f"Leaving: {left}. Replaced by: {new or 'no one'}. The other members keep their seats.")
    if result.vacancy and result.quotas and not result.quotas.groups:
        staying = [name for name in result.committee if name not in result.replacements]
        if guarded := [name for name in staying if name not in (result.quotas.without_quotas or ())]:
            texts.append(f"A plain recount would have unseated {listed(guarded)}.")
    return texts


def _caveats(result: Committee) -> Sequence[Note]:
    """What the judges' scores or the games cannot tell."""
    return result.profile.caveats if isinstance(result.profile, Reviews) else ()


def _costs(result: Committee) -> Sequence[Note]:
    """That projects were elected whatever they cost. It comes first, lest they be taken as funded."""
    if result.profile.nominees.terms is None:
        return ()
    from consensus.budgeting.seats import cost_of_winners

    return [cost_of_winners(result.profile, result.committee)]


def _checked_sections(result: CommitteeAudit, width: int) -> list[Section]:
    members = sentence(f"Checked: {listed(result.committee, most=result.seats)}.", width)
    return [*_judgements(result, width), Section("The committee", [members]), assumptions(result, width)]


def _method(result: Committee) -> list[str]:
    texts = (
        ["Each voter chose one candidate, and the most votes win."]
        if _is_single_choice(result)
        else [of_rule(result.request.rule)]
    )
    if _is_top_k(result):
        texts.append("The seats go to the top of its ranking.")
    if result.stages:
        texts.append(_TRANSFERS)
    if isinstance(result.evidence, Transcript) and result.evidence.statute:
        texts += _clauses(result.evidence.statute)
    if result.proof and not result.scores:
        texts.append(SEARCH)
    if result.quotas and result.quotas.groups:
        texts.append("Only a committee that meets every quota may be chosen.")
    required = result.request.constraints.require
    if required:
        texts.append(f"Only a committee that satisfies {required.title} may be chosen.")
    return texts + of_axioms(result.axioms)


def _clauses(statute: Mapping[str, Any]) -> list[str]:
    """Where the statute makes each of its choices."""
    points: dict[str, list[str]] = {}
    for point, choice in statute.items():
        if isinstance(choice, Mapping) and choice["clause"]:
            points.setdefault(choice["clause"], []).append(point.replace("_", " "))
    clauses = [f"{BULLET}{listed(names).capitalize()}: {clause}." for clause, names in points.items()]
    return [f"Source: {statute['source']}.", *clauses] if statute["source"] else clauses


def _checked_method(result: CommitteeAudit) -> list[str]:
    return ["The committee was given, and is checked against the ballots.", *of_axioms(result.axioms)]


def _is_top_k(result: Committee) -> bool:
    return result.request.rule.gives == "ranking"


def _score_sentences(result: Committee) -> list[str]:
    proof = result.proof
    if proof is None or _is_single_choice(result):
        return []
    score = significant(proof.score)
    if _is_top_k(result):
        return [f"The whole ranking's disagreement is {score}.", proof_sentence(proof, "ranking")]
    if proof.lower_is_better:
        score += " (lower is better)"
    return [
        f"The score is {score}.",
        proof_sentence(proof, "such committee" if result.quotas else "committee"),
    ]


def _judgements(result: CommitteeAudit, width: int) -> list[Section]:
    return [
        Section("Quotas", quota_paragraphs(result, width)),
        Section("Representation", [sentences(verdict_sentences(result.axioms), width)]),
    ]


COMMITTEE = View("Election result", _sections, _method)
CHECKED = View("Check of a committee", _checked_sections, _checked_method)
