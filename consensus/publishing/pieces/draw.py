"""Publishing a panel by lot.

Many lotteries give the same chances, and another machine may find another. So the lottery is an input:
a recount checks that it is lawful and the fairest, and draws from it.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.publishing.inputs import asked, table_file
from consensus.publishing.piece import INPUT, Dossier, File, Piece
from consensus.results.draws import Panel
from consensus.run.catalog.seats import LOTTERY_RULES


def _dossier(result: Panel) -> Dossier:
    pool = result.profile
    heading = "id"
    while heading in map(str.casefold, pool.attributes):
        heading += "_"
    rows = [[heading, *pool.attributes], *zip(pool.candidates, *pool.attributes.values(), strict=True)]
    lottery = json.dumps({"lottery": result.lottery.to_dict()}, separators=(",", ":")) + "\n"
    files = {INPUT: table_file("pool.csv", rows), "lottery": File("lottery.json", lottery)}
    return Dossier(files, asked(result, pool, LOTTERY_RULES) | {"id_column": heading})


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Panel:
    from consensus.run.panels import draw  # it imports the solver, which other results do not need

    return draw(paths[INPUT], lottery=paths["lottery"], encoding="utf-8", delimiter=",", **options)


_KEYWORDS = ("rule", "seats", "quotas", "seed", "id_column", "time_limit")
PIECE = Piece(
    "draw", Panel, _dossier, _recount, _KEYWORDS, ("rule", "seats", "committee", "selection_chances")
)
