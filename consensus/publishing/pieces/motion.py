"""Publishing a motion."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.inputs import READING, election_dossier, read_election
from consensus.publishing.piece import Dossier, Piece
from consensus.results.motion import Motion
from consensus.run.motions import motion


def _dossier(result: Motion) -> Dossier:
    return election_dossier(result.profile, result.options)


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Motion:
    return motion(read_election(paths, options), options.get("motion", "majority"))


PIECE = Piece("elect", Motion, _dossier, _recount, ("motion", *READING), ("for", "against", "carried"))
