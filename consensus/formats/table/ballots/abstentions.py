"""Abstentions, which are blank ballots and no candidate's."""

import dataclasses

import numpy as np

from consensus.core.notes import Note, listed
from consensus.core.numbers import Number
from consensus.formats.table import words
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.layout import Layout
from consensus.formats.write_ins import naming
from consensus.profile import Profile

_OUR_QUESTIONS = ("Rank", "Approve")  # in a file that we wrote, every column is a candidate


def with_abstentions(profile: Profile, rows: Rows, layout: Layout) -> Profile:
    """Those whose only answer is `Abstain` have a blank ballot, and are counted."""
    if layout.form in ("judges", "long", "pairs") or layout.title in _OUR_QUESTIONS:
        return profile
    cells = rows.cells.columns(layout.votes).blanking(layout.blanks)
    abstained: Number = 0
    if any(text.casefold() in words.ABSTAIN for text in cells.uses()):
        abstains = cells.mapped(lambda text: text.casefold() in words.ABSTAIN, np.bool_).sum(axis=1) > 0
        abstained += rows.weight_of(abstains & cells.mapped(words.is_gap, np.bool_).all(axis=1))
    if columns := [name for name in profile.candidates if name.casefold() in words.ABSTAIN]:
        abstained += profile.weight_of(naming(profile, columns) & (profile.ballots.lengths == 1))
        note = Note("abstain", f"The column {listed(columns)} is no candidate.")
        profile = profile.without(columns).with_notes([*profile.notes, note])
    return dataclasses.replace(profile, provenance=profile.provenance._replace(abstained=abstained))
