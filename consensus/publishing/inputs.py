"""The public form of ballots, of candidates and of a request. The pieces share these."""

import csv
import dataclasses
import io
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.errors import InputError
from consensus.core.names import comma_list, folded
from consensus.core.ties import seed_of_lot
from consensus.formats import read
from consensus.formats.csv_cells import as_cell
from consensus.formats.writing import rendered
from consensus.profile import Input, Profile, RankedProfile
from consensus.profile.reviews import Reviews
from consensus.publishing.piece import INPUT, Dossier, File
from consensus.publishing.reviews import REVIEWS_READING, reviews_table
from consensus.request import Entry, Quota
from consensus.results import Decision
from consensus.results.draws import Draw

READING = ("unranked", "write_ins", *REVIEWS_READING)  # the options that published ballots can need
_DEFAULTS = {"tie_break": "order", "time_limit": DEFAULT_TIME_LIMIT}


def election_dossier(profile: Input, options: Mapping[str, Any], attributes: Iterable[str] = ()) -> Dossier:
    """The merged ballots, and a table of just these attributes of the candidates."""
    if not isinstance(profile, Profile):
        raise InputError(f"{profile.holds} cannot be published", "Write a report of the result instead.")
    attributes, sitting, options = list(attributes), options.get("sitting", ()), dict(options)
    if isinstance(profile, Reviews):
        require_anonymous(profile)
        name, rows, reading = reviews_table(profile)
        files = {INPUT: table_file(name, rows)}
        options |= reading
    else:
        files = {INPUT: ballots_file(profile, options.get("seats"))}
    if attributes or sitting or isinstance(profile, Reviews):
        files["candidates"] = candidates_file(profile, attributes, sitting)
    usual = "ignore" if isinstance(profile, Reviews) else "last"
    if isinstance(profile, RankedProfile) and profile.unranked != usual:
        options["unranked"] = profile.unranked
    if profile.provenance.pooled:
        options["write_ins"] = "pool"
    return Dossier(files, options)


def read_election(paths: Mapping[str, Path], options: dict[str, Any]) -> Profile:
    """The election of an `election_dossier`. The options for reading are taken out of `options`."""
    reading = {key: options.pop(key) for key in READING if key in options}
    return read(paths[INPUT], candidates=paths.get("candidates"), encoding="utf-8", **reading)


def ballots_file(profile: Profile, seats: int | None = None) -> File:
    """Equal ballots merged, heaviest first, in the first format that holds them and that others can read."""
    require_anonymous(profile)
    bare = dataclasses.replace(profile, seats=min(seats or profile.seats or 1, len(profile.candidates)))
    formats = ["cat"]
    if isinstance(profile, RankedProfile):
        formats = ["toi", "blt"] if profile.has_ties else ["blt", "soi"]
    for extension in formats:
        try:
            return File(f"ballots.{extension}", rendered(bare, extension)[0])
        except InputError:  # it would change a name or a weight
            continue
    return File("ballots.csv", rendered(bare, "csv")[0])


def require_anonymous(profile: Profile) -> None:
    """A stake can be known, so a ballot that only one holder cast would give their vote away."""
    if profile.are_stakes and (np.bincount(profile.unmerged.ballots) == 1).any():
        raise InputError(
            "the ballots would show a voter's own weight beside their vote",
            "Write a report of the result instead. If the weights and votes are public, count a copy made "
            "with `consensus convert`.",
        )


def candidates_file(profile: Input, attributes: Collection[str], sitting: Collection[str] = ()) -> File:
    """A row for each candidate and sitting member, and for anyone else who alone has some value."""
    columns = [profile.attributes[attribute] for attribute in attributes]
    rows = [[name, *values] for name, *values in zip(profile.candidates, *columns, strict=True)]
    known = {
        (attribute, folded(value))
        for attribute in attributes
        for value in {*profile.attributes[attribute], ""}
    }
    for name, values in profile.nominees.bystanders.items():
        theirs = {(attribute, folded(values.get(attribute, ""))) for attribute in attributes}
        if name in sitting or not theirs <= known:  # a quota may name that value
            rows.append([name, *(values.get(attribute, "") for attribute in attributes)])
            known |= theirs
    return table_file("candidates.csv", [["name", *attributes], *rows])


def table_file(name: str, rows: Iterable[Iterable[object]]) -> File:
    """A CSV file in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_cell, row) for row in rows)
    return File(name, text.getvalue())


def quota_attributes(result: Decision) -> list[str]:
    """The attributes that the result's quotas name."""
    quotas = [quota for quota in result.request.constraints.quotas if isinstance(quota, Quota)]
    return list(dict.fromkeys(name for quota in quotas for name in quota.attributes(result.profile)))


def asked(result: Decision | Draw, profile: Input, catalog: Mapping[str, Entry]) -> dict[str, Any]:
    """The rule and the options that are not defaults, in the forms that a command takes too."""
    rule = result.request.rule
    if rule.name not in catalog or rule.source != catalog[rule.name].source:
        remedy = "Others can repeat only the rules that `consensus rules` lists."
        raise InputError(f"a count by {rule.name} cannot be published", remedy)
    options = {"rule": rule.name} | {
        key: value
        for key, value in result.options.items()
        if value != _DEFAULTS.get(key) and (value or key in ("seed", *rule.settings)) and value is not False
    }
    if rule.example and rule.settings[0] in options:
        value = options.pop(rule.settings[0])
        options["rule"] += f":{','.join(map(str, value)) if isinstance(value, list) else value}"
    if result.request.limits.time_limit in (None, float("inf")):
        options["time_limit"] = 10**6  # days, and both JSON and a command can say it
    if "quotas" in options:
        quotas = result.request.constraints.quotas
        options["quotas"] = [str(quota) for quota in quotas if isinstance(quota, Quota)]
    if "tie_break" in options:
        options["tie_break"] = _tie_break(options["tie_break"], profile)
    return options


def _tie_break(given: str | list[str], profile: Input) -> str:
    """As one text, without anyone who withdrew, since the published ballots do not know them."""
    if isinstance(given, str) and seed_of_lot(profile.roster, given):
        return given
    names = profile.roster.split(given) if isinstance(given, str) else given
    return comma_list(name for name in names if profile.roster.find(name) is not None) or "order"
