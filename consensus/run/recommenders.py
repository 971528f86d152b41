"""From a recommender's tables to their audit."""

from collections.abc import Mapping, Sequence

import numpy as np

from consensus.auditing.recommenders import biases, rating_parity
from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.numbers import Floats
from consensus.core.options import option
from consensus.core.partition import Coded
from consensus.formats.columns import Columns
from consensus.formats.recommendations import Register, read_pairs
from consensus.profile import Provenance
from consensus.profile.decisions import Headcount
from consensus.profile.recommendations import Pairs
from consensus.results.recommenders import RatingParity, RecommenderAudit


def audit_recommender(
    tables: Mapping[str, Columns], headings: Mapping[str, str], protect: Sequence[str], blank: Sequence[str]
) -> RecommenderAudit:
    """`tables` has the `recommended` and the `users`, and may have the `history` and the `candidates`."""
    if ("history" in tables) != ("candidates" in tables):
        problem = "bias disparity needs both the users' history and the catalogue"
        raise InputError(problem, f"Give {option('history')} and {option('candidates')}.")
    users = Register(tables["users"], "user", protect, blank)
    items = Register(tables["candidates"], "item", (), blank) if "candidates" in tables else None
    recommended = read_pairs(tables["recommended"], users, items, headings)
    notes = [*tables["recommended"].notes, *users.notes]
    bias = {}
    if items is not None:
        naming = {role: heading for role, heading in headings.items() if role in ("user", "item")}
        history = read_pairs(tables["history"], users, items, naming)
        bias = biases(history, recommended, users.attributes, items.attributes)
        notes += [
            *items.notes,
            *(Note(code, f"In the history: {text}") for code, text in tables["history"].notes),
        ]
    parity = {}
    if recommended.errors is not None:
        paired = {name: each for name, each in users.attributes.items() if len(_known(each)) == 2}
        parity = {name: _parity(recommended, recommended.errors, each) for name, each in paired.items()}
        if others := [name for name in users.attributes if name not in paired]:
            text = f"Rating parity compares just two groups, so it is not measured by {listed(others)}."
            notes.append(Note("not-measured", text))
    if not (bias or parity):
        raise InputError(
            "there is nothing to measure",
            f"For bias disparity, give {option('history')} and {option('candidates')}. For rating parity, "
            "give the columns 'rating' and 'predicted', and an attribute that puts the users in two groups.",
        )
    checksums = tuple(table.sha256 or "" for table in tables.values())
    provenance = Provenance(checksums=checksums if all(checksums) else (), notes=tuple(notes))
    return RecommenderAudit(
        profile=Headcount(people=users.size, provenance=provenance), bias=bias, rating_parity=parity
    )


def _known(groups: Coded) -> list[int]:
    return [number for number, value in enumerate(groups.values) if value]


def _parity(pairs: Pairs, errors: Floats, groups: Coded) -> RatingParity | None:
    first, second = _known(groups)
    labels = groups.labels[pairs.users]
    known = (labels == first) | (labels == second)
    return rating_parity(pairs.items[known], (labels[known] == second).astype(np.int64), errors[known])
