"""Publishing a stable lottery."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.differences import differences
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


def _differences(stored: Mapping[str, Any], result: StableLottery) -> Iterator[str]:
    """How far the search for the worst objection got depends on the time that it had."""
    if not (stored.get("ratio_is_exact") and result.ratio_is_exact):
        stored = {key: value for key, value in stored.items() if key not in _OF_THE_SEARCH}
    return differences(stored, result.to_dict(), _OUTCOME)


_OUTCOME = ("rule", "seats", "committee", "lottery")
_OF_THE_SEARCH = ("objection", "blocking_ratio", "ratio_is_exact")
_KEYWORDS = ("rule", "seats", "seed", "time_limit", *READING)
PIECE = Piece("elect", StableLottery, _dossier, _recount, _KEYWORDS, _OUTCOME, _differences)
