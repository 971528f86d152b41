"""Publishing a stable lottery."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.inputs import READING, asked, election_dossier, read_election
from consensus.publishing.piece import Dossier, Piece
from consensus.results.draws import StableLottery
from consensus.run.catalog.seats import LOTTERY_RULES


def _dossier(result: StableLottery) -> Dossier:
    return election_dossier(result.profile, asked(result, result.profile, LOTTERY_RULES))


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> StableLottery:
    from consensus.run.stable import stable_lottery  # it imports the solver, which other results do not need

    profile = read_election(paths, options)
    return stable_lottery(profile, **{key: value for key, value in options.items() if key != "rule"})


_KEYWORDS = ("rule", "seats", "seed", "time_limit", *READING)
PIECE = Piece(
    "elect", StableLottery, _dossier, _recount, _KEYWORDS, ("rule", "seats", "committee", "lottery")
)
