"""Publishing a budget's outcome. The ballots and the costs go in one Pabulib file, which other tools read."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.core.names import folded
from consensus.formats.costs import cost_column, costs_of
from consensus.formats.pabulib_writer import render
from consensus.profile import Profile
from consensus.publishing.inputs import READING, asked, election_dossier, quota_attributes, read_election
from consensus.publishing.piece import INPUT, Dossier, File, Piece
from consensus.request.funding import FundingSettings
from consensus.results.funding import Funding
from consensus.run.catalog.funding import FUNDING_RULES
from consensus.run.funding import fund

_KEYWORDS = (
    *("rule", "quotas", "axioms", "tie_break", "all_tied", "time_limit", "gap"),
    *(*FundingSettings.meanings(), *READING),
)


def _dossier(result: Funding) -> Dossier:
    profile = result.profile
    options = asked(result, profile, FUNDING_RULES)
    attributes = _limited_attributes(result)
    if profile.are_stakes or not profile.has_whole_voters:  # Pabulib has no weights
        costs = {"cost": list(map(str, costs_of(profile.nominees)))}
        return election_dossier(profile.with_attributes(costs), options, ["cost", *attributes])
    lines = render(_with_only(profile, attributes))
    return Dossier({INPUT: File("ballots.pb", "\n".join(lines) + "\n")}, options)


def _limited_attributes(result: Funding) -> list[str]:
    """Those that a cap or a quota names, whether it was asked for or is the file's own."""
    profile = result.profile
    named = quota_attributes(result)
    named += [name for cap in result.request.settings.caps for name in cap.attributes(profile)]
    if profile.nominees.terms is not None:
        named += [cap.attribute for cap in profile.nominees.terms.caps]
    wanted = set(map(folded, named))
    return [
        name
        for name in profile.attributes
        if folded(name) in wanted and name != cost_column(profile.nominees)
    ]


def _with_only(profile: Profile, attributes: list[str]) -> Profile:
    kept = {name: profile.attributes[name] for name in attributes}
    projects = dataclasses.replace(profile.nominees, attributes=kept, costs=costs_of(profile.nominees))
    return dataclasses.replace(profile, nominees=projects)


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Funding:
    return fund(read_election(paths, options), **options)


PIECE = Piece("fund", Funding, _dossier, _recount, _KEYWORDS, ("rule", "budget", "funded"))
