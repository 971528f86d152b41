"""What every outcome says in words: what was assumed, any tie, and how near to optimal it is."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from consensus.core.names import Names
from consensus.core.notes import Note, counted, figure, significant
from consensus.core.options import option
from consensus.profile import Input
from consensus.profile.reviews import Reviews
from consensus.report.layout import BULLET, INDENT, Section, sentence, sentences
from consensus.request import TiePolicy
from consensus.results import Decision, Proof, Result

CERTAINTY = "Ties and certainty"


def basis(profile: Input, notes: Iterable[Note], width: int) -> list[str]:
    """The election in a line, and what was assumed about it."""
    heading = f"{profile.title}: {_extent(profile)}" if profile.title else _extent(profile)
    if profile.provenance.abstained:
        heading += f" Abstained: {figure(profile.provenance.abstained)}."
    return sentence(heading, width) + sentences((note.text for note in notes), width, BULLET)


def _extent(profile: Input) -> str:
    if isinstance(profile, Reviews):
        from consensus.report.scores import extent

        return extent(profile)
    voters, size = counted(profile.voters, "voter"), len(profile.candidates)
    if profile.provenance.single_choice:  # among candidates, or a motion's answers
        return f"{voters}, each with one choice out of {size:,}."
    return f"{voters}, {counted(size, 'candidate')}, {profile.kind} ballots."


def assumptions(result: Result, width: int, told: Collection[Note] = ()) -> Section:
    """`told` are the notes that another section shows."""
    notes = [note for note in result.notes if note not in told]
    return Section("The ballots, and what was assumed", [basis(result.profile, notes, width)])


def tie_break_in_words(policy: TiePolicy, those: str = "candidates") -> str:
    """What decided a tie, to follow "decided by"."""
    if policy.tie_break == "order":
        return f"the order in which the {those} are listed"
    return option("tie_break", policy.tie_break)


def tie_sentence(result: Decision, outcome: str) -> str:
    """`outcome` is the noun for it, such as "committee"."""
    if result.tied is None:
        return f"It is not settled whether another {outcome} ties with this one."
    if not result.tied:
        return "No tie affected the outcome."
    how = tie_break_in_words(result.request.ties)
    if result.request.ties.all_tied:
        count = f"{'At least ' if result.truncated else ''}{counted(len(result.ties.outcomes), outcome)}"
        return f"{count} are tied. The first was chosen by {how}."
    return (
        f"A tie was decided by {how}: another {outcome} is as good ({option('all_tied', True)} lists them)."
    )


def proof_sentence(proof: Proof | None, outcome: str) -> str:
    if proof is None:
        return ""
    if proof.optimal:
        return f"Proven optimal: no {outcome} does better."
    if proof.score == proof.bound:
        return f"No {outcome} has a better score, but the search stopped before comparing all that equal it."
    share = figure(100 * abs(Fraction(proof.score - proof.bound, proof.score or proof.bound)), 4)
    return (
        f"Not proven optimal: the search stopped early. No {outcome} can beat {significant(proof.bound)}, "
        f"a gap of {share if share != '0' else 'under 0.0001'}%."
    )


def alternatives(outcomes: Sequence[Names] | None, separator: str, width: int) -> list[str]:
    """The tied outcomes, numbered, if several are listed."""
    if outcomes is None or len(outcomes) == 1:
        return []
    numbered = enumerate(map(separator.join, outcomes), 1)
    return [line for number, text in numbered for line in sentence(text, width, f"{INDENT}{number}. ")]
