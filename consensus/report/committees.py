"""Committees in words."""

from consensus.core.notes import counted, listed, significant
from consensus.report.evidence import shown
from consensus.report.layout import Section, View, sentence, sentences, table
from consensus.report.method import SEARCH, of_axioms, of_rule
from consensus.report.outcomes import CERTAINTY, alternatives, assumptions, proof_sentence, tie_sentence
from consensus.report.quotas import quota_paragraphs
from consensus.report.verdicts import verdict_sentences
from consensus.results import Committee, CommitteeAudit

_TRANSFERS = (
    "Each ballot starts with its first choice. A candidate who reaches the threshold is elected, and the "
    "votes that they do not need, their surplus, move on to those ballots' next choices. When there is no "
    "surplus to move, the candidate with the fewest votes is excluded, and their ballots move on. "
    "A vote with no choice left is non-transferable. This goes on until the seats are filled."
)


def _sections(result: Committee, width: int) -> list[Section]:
    work = shown(result.evidence, result.committee, width)
    rows = [
        [str(place) if result.order_elected else "-", name, work.beside.get(name, "")]
        for place, name in enumerate(result.order_elected or result.committee, 1)
    ]
    rule = result.request.rule.title + (" ranking" if _is_top_k(result) else "")
    heading = f"Elected to {counted(result.seats, 'seat')} by {rule}:"
    facts = [tie_sentence(result, "committee"), *_score_sentences(result)]
    return [
        Section("Outcome", [[heading], table(rows, "><<", ["", "Candidate", work.heading])]),
        *_judgements(result, width),
        assumptions(result, width),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.committees, "; ", width)]),
        *work.sections,
    ]


def _checked_sections(result: CommitteeAudit, width: int) -> list[Section]:
    members = sentence(f"Checked: {listed(result.committee, most=result.seats)}.", width)
    return [*_judgements(result, width), Section("The committee", [members]), assumptions(result, width)]


def _method(result: Committee) -> list[str]:
    texts = [of_rule(result.request.rule)]
    if _is_top_k(result):
        texts.append("The seats go to the top of its ranking.")
    if result.stages:
        texts.append(_TRANSFERS)
    if result.proof:
        texts.append(SEARCH)
    if result.quotas and result.quotas.groups:
        texts.append("Only a committee that meets every quota may be chosen.")
    required = result.request.constraints.require
    if required:
        texts.append(f"Only a committee that satisfies {required.title} may be chosen.")
    return texts + of_axioms(result.axioms)


def _checked_method(result: CommitteeAudit) -> list[str]:
    return ["The committee was given, and is checked against the ballots.", *of_axioms(result.axioms)]


def _is_top_k(result: Committee) -> bool:
    return result.request.rule.gives == "ranking"


def _score_sentences(result: Committee) -> list[str]:
    proof = result.proof
    if proof is None:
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
