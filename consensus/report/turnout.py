"""Who voted, in counts alone."""

from fractions import Fraction

from consensus.core.notes import counted, listed
from consensus.profile.provenance import Turnout
from consensus.report.layout import percent


def turnout_sentence(turnout: Turnout) -> str:
    text = f"Counted: {counted(turnout.counted, 'ballot')}"
    if turnout.roll:
        text += f", from a roll of {turnout.roll:,}"
        if turnout.counted <= turnout.roll:  # it can be more, if a member's every row counts
            text += f" ({percent(Fraction(turnout.counted, turnout.roll))})"
    rejected = []
    if turnout.not_on_roll:
        rejected.append(f"{turnout.not_on_roll:,} came from someone not on the roll")
    if turnout.superseded:
        rejected.append(f"{turnout.superseded:,} gave way to another from the same voter")
    return f"{text}. Of the {turnout.received:,} received, {listed(rejected)}." if rejected else f"{text}."
