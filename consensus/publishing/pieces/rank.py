"""Publishing a ranking."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.inputs import READING, asked, election_dossier, read_election
from consensus.publishing.piece import Dossier, Piece
from consensus.request import RuleSettings
from consensus.results import Ranking
from consensus.run.catalog import RULES
from consensus.run.rankings import rank

_KEYWORDS = (
    *("rule", "parity", "protect", "top"),
    *("tie_break", "all_tied", "time_limit", "gap", *RuleSettings.meanings(), *READING),
)


def _dossier(result: Ranking) -> Dossier:
    profile, constraints = result.profile, result.request.constraints
    options = asked(result, profile, RULES)
    if constraints.parity is None:  # then no constraint used an attribute
        options.pop("protect", None)
        return election_dossier(profile, options)
    return election_dossier(
        profile, options, [name for name in profile.attributes if name in result.fairness.fpr]
    )


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Ranking:
    ranking: Ranking = rank(read_election(paths, options), **options)
    return ranking


PIECE = Piece("rank", Ranking, _dossier, _recount, _KEYWORDS, ("rule", "ranking"))
