"""Publishing a shortlist."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.groups.cells import Protected
from consensus.profile.scored import CERTAIN, ScoredList
from consensus.publishing.inputs import READING, asked, election_dossier, read_election, table_file
from consensus.publishing.piece import INPUT, Dossier, Piece
from consensus.request.shortlist import ShortlistSettings
from consensus.results import Ranking
from consensus.results.shortlist import Shortlist
from consensus.run.catalog import RULES, SHORTLIST_RULES
from consensus.run.shortlist_requests import named_in
from consensus.run.shortlists import shortlist

_COLUMNS = ("score", "criteria", "name", "best", "probabilities")
_KEYWORDS = (
    *("k", "rule", "rank_by", "protect", "quotas", "tie_break", "attention", "time_limit"),
    *(*_COLUMNS, *ShortlistSettings.meanings(), *READING),
)
_USE_CELLS = ("detconstsort", "calibrated", "exposure", "leximin")


def _dossier(result: Shortlist) -> Dossier:
    remedy = "Write a report of the result instead."
    if result.counterfactual:
        raise InputError(
            "counterfactual scores rest on facts about people that are not for publishing", remedy
        )
    options = {k: v for k, v in asked(result, result.profile, SHORTLIST_RULES).items() if k not in _COLUMNS}
    attributes = _attributes(result)
    if result.rule not in _USE_CELLS:  # then it only chose what to audit
        options.pop("protect", None)
    if isinstance(result.profile, ScoredList):
        return _of_list(result.profile, attributes, options)
    if not isinstance(result.basis, Ranking):
        raise InputError("no rule made the ranking under this shortlist", remedy)
    options["rank_by"] = asked(result.basis, result.profile, RULES)["rule"]
    return election_dossier(result.profile, options, attributes)


def _attributes(result: Shortlist) -> list[str]:
    """Those that the rule used."""
    profile, request = result.profile, result.request
    roster = Roster(list(profile.attributes))
    used = {roster.find(name) for name in named_in(request)}
    if result.rule in _USE_CELLS and (request.constraints.protect or not request.settings.named_targets):
        used.update(map(roster.find, Protected.of(profile, request.constraints.protect or None).attributes))
    return [name for number, name in enumerate(roster.names) if number in used]


def _of_list(scored: ScoredList, attributes: Sequence[str], options: dict[str, Any]) -> Dossier:
    columns: dict[str, Sequence[object]] = {name: scored.attributes[name] for name in attributes}
    columns |= {name: (parts / CERTAIN).tolist() for name, parts in scored.probabilities.items()}
    if scored.criteria:
        columns |= dict(zip(scored.criteria.names, scored.parts.T.tolist(), strict=True))
        options["criteria"] = str(scored.criteria)
    else:
        options["score"] = _unused("score", columns)
        columns[options["score"]] = scored.scores.tolist()
    options["name"] = _unused("name", columns)
    options["best"] = "low" if scored.sign < 0 else "high"
    if scored.probabilities:
        options["probabilities"] = list(scored.probabilities)
    if options["rule"] in _USE_CELLS and "protect" not in options and "targets" not in options:
        options["protect"] = list(attributes)  # which may hold numbers, and so not be found unasked
    rows = [[options["name"], *columns], *zip(scored.candidates, *columns.values(), strict=True)]
    return Dossier({INPUT: table_file("scores.csv", rows)}, options)


def _unused(heading: str, columns: Mapping[str, object]) -> str:
    while Roster(list(columns)).find(heading) is not None:
        heading += "_"
    return heading


def _recount(paths: Mapping[str, Path], options: dict[str, Any]) -> Shortlist:
    if "rank_by" in options:
        return cast(Shortlist, shortlist(read_election(paths, options), **options))
    return cast(Shortlist, shortlist(paths[INPUT], encoding="utf-8", **options))


PIECE = Piece("shortlist", Shortlist, _dossier, _recount, _KEYWORDS, ("rule", "ranking"))
