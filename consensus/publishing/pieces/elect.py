"""Publishing a committee."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.inputs import READING, asked, election_dossier, quota_attributes, read_election
from consensus.publishing.piece import Dossier, Piece
from consensus.request import RuleSettings
from consensus.results import Committee
from consensus.run.catalog import RULES
from consensus.run.committees import elect

_KEYWORDS = (
    *("rule", "seats", "quotas", "sitting", "reopen", "vacate", "withdraw", "require", "axioms"),
    *("tie_break", "all_tied", "time_limit", "gap", *RuleSettings.meanings(), *READING),
)


def _dossier(result: Committee) -> Dossier:
    profile = result.vacancy.original.profile if result.vacancy else result.profile
    return election_dossier(profile, asked(result, profile, RULES), quota_attributes(result))


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Committee:
    result: Committee = elect(read_election(paths, options), **options)
    return result


PIECE = Piece("elect", Committee, _dossier, _recount, _KEYWORDS, ("rule", "seats", "committee"))
