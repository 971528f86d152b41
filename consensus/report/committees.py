"""Committees in words."""

from consensus.core.notes import counted, figure, listed, significant
from consensus.report.evidence import Showing, shown
from consensus.report.head_to_head import head_to_head_paragraphs
from consensus.report.layout import Section, View, sentence, sentences, table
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
    work = shown(result.evidence, result.committee, width)
    if result.scores and result.profile.provenance.single_choice:
        work = Showing({name: counted(result.scores[name], "vote") for name in result.committee})
    rows = [
        [str(place) if result.order_elected else "-", name, work.beside.get(name, "")]
        for place, name in enumerate(result.order_elected or result.committee, 1)
    ]
    rule = result.request.rule.title + (" ranking" if _is_top_k(result) else "")
    heading = f"Elected to {counted(result.seats, 'seat')} by {rule}:"
    rows += [["-", "(vacant)", ""]] * result.vacant
    outcome = [
        [heading],
        table(rows, "><<", ["", "Candidate", work.heading]),
        sentences(_changes(result), width),
    ]
    facts = [tie_sentence(result, "committee"), *lot_sentences(result), *_score_sentences(result)]
    standing = list(dict.fromkeys([*(result.order_elected or ()), *result.profile.candidates]))
    return [
        Section("Outcome", outcome),
        Section("The votes", _tallies(result)),
        *_judgements(result, width),
        assumptions(result, width),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.committees, "; ", width)]),
        *work.sections,
        Section("Head to head", head_to_head_paragraphs(result, standing, width)),
    ]


def _changes(result: Committee) -> list[str]:
    """The seats that stay vacant, and those that change hands."""
    texts = []
    if result.vacant:
        texts.append(f"Nominations are re-opened for {counted(result.vacant, 'seat')}.")
    if result.vacancy:
        left, new = (listed(names, result.seats) for names in result.vacancy[1:])
        texts.append(f"Leaving: {left}. Replaced by: {new or 'no one'}. The other members keep their seats.")
        if result.quotas and result.quotas.without_quotas != result.committee and not result.quotas.groups:
            plain = result.quotas.without_quotas or ()
            guarded = listed(
                [
                    name
                    for name in result.vacancy.original.committee
                    if name in result.committee and name not in plain
                ]
            )
            if guarded:
                texts.append(f"A plain recount would have unseated {guarded}.")
    return texts


def _tallies(result: Committee) -> list[list[str]]:
    """Every candidate's votes, where each voter had just one."""
    scores = result.scores
    if scores is None or not result.profile.provenance.single_choice:
        return []
    names = sorted(result.profile.candidates, key=lambda name: -scores[name])
    rows = [["Candidate", "Votes"], *([name, figure(scores[name])] for name in names)]
    return [table(rows, "<>")]


def _checked_sections(result: CommitteeAudit, width: int) -> list[Section]:
    members = sentence(f"Checked: {listed(result.committee, most=result.seats)}.", width)
    return [*_judgements(result, width), Section("The committee", [members]), assumptions(result, width)]


def _method(result: Committee) -> list[str]:
    texts = [of_rule(result.request.rule)]
    if _is_top_k(result):
        texts.append("The seats go to the top of its ranking.")
    if result.stages:
        texts.append(_TRANSFERS)
    if isinstance(result.evidence, Transcript) and result.evidence.statute:
        texts.append(f"The count follows: {result.evidence.statute['source'] or result.rule}.")
    if result.proof and not result.scores:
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
    if proof is None or result.profile.provenance.single_choice:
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
