"""Publishing seats by party."""

import decimal
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from consensus.core.limits import MOST_DIGITS
from consensus.profile.parties import PartyVotes
from consensus.publishing.inputs import asked, table_file
from consensus.publishing.piece import INPUT, Dossier, File, Piece
from consensus.request import Quota
from consensus.results.apportionment import Apportionment
from consensus.run.apportioning import apportion
from consensus.run.catalog.seats import APPORTIONMENT_RULES

_KEYWORDS = ("rule", "seats", "hurdle", "district_hurdle", "one_vote", "quotas", "tie_break", "time_limit")


def _dossier(result: Apportionment) -> Dossier:
    profile = result.profile
    files = {INPUT: table_file("votes.csv", _votes(profile))}
    if profile.lists is not None:
        files["candidates"] = _lists(result)
    return Dossier(files, asked(result, profile, APPORTIONMENT_RULES))


def _votes(profile: PartyVotes) -> list[list[object]]:
    if profile.districts is None:
        columns = {
            "party": profile.candidates,
            "votes": [_numeral(count, profile.scale) for count in profile.counts],
        }
        columns |= {
            key: bounds for key, bounds in [("least", profile.least), ("most", profile.most)] if bounds
        }
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]
    rows: list[list[object]] = [["district", "district_seats", "party", "votes"]]
    for district, seats, counts in zip(*profile.districts, strict=True):
        cells = zip(profile.candidates, counts, strict=True)
        rows += [[district, seats, party, _numeral(count, profile.scale)] for party, count in cells]
    return rows


def _numeral(count: int, scale: int) -> object:
    """A fraction gets at least four decimals, so that its point cannot pass for a mark of thousands."""
    if not count % scale:
        return count // scale
    value = decimal.Context(MOST_DIGITS // 2).divide(count, scale)
    return f"{value:.{max(4, -int(value.as_tuple().exponent))}f}"


def _lists(result: Apportionment) -> File:
    lists = result.profile.lists
    assert lists is not None
    quotas = [quota for quota in result.request.constraints.quotas if isinstance(quota, Quota)]
    used = [name for quota in quotas for name in quota.attributes(lists) if name.casefold() != "party"]
    columns = {
        "name": lists.candidates,
        "party": result.profile.names(lists.parties),
        "position": lists.positions,
    }
    columns |= {name: lists.attributes[name] for name in used}
    return table_file("lists.csv", [columns, *zip(*columns.values(), strict=True)])


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Apportionment:
    return apportion(
        paths[INPUT], candidates=paths.get("candidates"), encoding="utf-8", delimiter=",", **options
    )


_OUTCOME = ("rule", "seats_by_party", "seats_by_district", "committee")
PIECE = Piece("apportion", Apportionment, _dossier, _recount, _KEYWORDS, _OUTCOME)
