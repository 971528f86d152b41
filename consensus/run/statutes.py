"""A statute of the user's own, as a rule."""

import functools

from consensus.committee.stv.bundles import STATUTES
from consensus.committee.stv.run import count_by
from consensus.committee.stv.statute import Statute
from consensus.core.errors import InputError
from consensus.profile import RankedProfile
from consensus.request.entry import POLYNOMIAL, Entry
from consensus.run.catalog import RULES


def entry_of_statute(statute: object) -> Entry:
    if not isinstance(statute, Statute):
        remedy = "Give a name from `consensus rules`, a Statute, or a function."
        raise InputError(f"{statute!r} is not a rule", remedy)
    if statute == STATUTES.get(statute.name):
        return RULES[statute.name]
    if statute.name in RULES:  # the result would claim a rule that it did not follow
        raise InputError(f"this statute is not the rule {statute.name}", "Give it a name of its own.")
    return Entry(
        statute.name,
        statute.name,
        functools.partial(count_by, statute),
        "STV by a statute that was supplied for this count",
        POLYNOMIAL,
        gives="committee",
        needs=RankedProfile,
        steady=False,
        pools=True,
    )
