"""What to say when a budget's ballots are counted for seats."""

from collections.abc import Iterable

from consensus.core.errors import InputError
from consensus.core.notes import Note, figure
from consensus.formats.costs import costs_of
from consensus.profile import Input


def cost_of_winners(profile: Input, winners: Iterable[str]) -> Note:
    """For a committee that was elected from the projects of a Pabulib file."""
    text = "Each project takes one seat, whatever it costs."
    terms = profile.nominees.terms
    try:
        costs = costs_of(profile.nominees)
    except InputError:  # seats need no costs
        return Note("costs-ignored", text)
    text += f" These winners cost {figure(sum(costs[number] for number in profile.roster.numbers(winners)))}"
    if terms is not None and terms.budget is not None:
        text += f", and the budget is {figure(terms.budget)}"
    return Note("costs-ignored", f"{text}. `consensus fund` keeps to a budget.")
