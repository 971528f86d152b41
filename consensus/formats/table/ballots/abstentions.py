"""Abstentions, which are blank ballots and no candidate's."""

import dataclasses

import numpy as np

from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Number
from consensus.formats.table import words
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.layout import Layout
from consensus.formats.write_ins import naming
from consensus.profile import Profile


def with_abstentions(profile: Profile, rows: Rows, layout: Layout) -> Profile:
    """Those whose only answer is `Abstain` or `Spoilt` have a blank ballot, and are counted."""
    if layout.form in ("judges", "long", "pairs") or layout.is_verbatim:
        return profile
    cells = rows.cells.columns(layout.votes).blanking(layout.blanks)
    texts = list(cells.uses())

    def answering(known: frozenset[str]) -> Number:
        if known.isdisjoint(map(str.casefold, texts)):
            return 0
        has_one = cells.mapped(lambda text: text.casefold() in known, np.bool_).sum(axis=1) > 0
        return rows.weight_of(has_one & cells.mapped(words.is_gap, np.bool_).all(axis=1))

    if spoilt := answering(words.SPOILT):
        marks = listed([f"'{text}'" for text in sorted(texts) if text.casefold() in words.SPOILT])
        profile = profile.noting(
            Note("spoilt", f"Counted as blank: {counted(spoilt, 'ballot')} with {marks}.")
        )
    abstained = answering(words.ABSTAIN)
    if columns := [name for name in profile.candidates if name.casefold() in words.ABSTAIN]:
        abstained += profile.weight_of(naming(profile, columns) & (profile.ballots.lengths == 1))
        note = Note("abstain", f"The column {listed(columns)} is no candidate.")
        profile = profile.without(columns).with_notes([*profile.notes, note])
    return dataclasses.replace(profile, provenance=profile.provenance._replace(abstained=abstained))
