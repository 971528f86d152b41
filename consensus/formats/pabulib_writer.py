"""Writing a Pabulib file. It has a row for each voter, so the rows are numbered afresh and sorted."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Floats, Ints, Number
from consensus.formats.costs import cost_column, costs_of
from consensus.formats.pabulib import CAPPED
from consensus.profile import Profile
from consensus.profile.candidates import Terms
from consensus.profile.support import gives_points

_MOST_VOTERS = 20_000_000


def render(profile: Profile) -> Iterator[str]:
    """The lines of the file. Points, and rankings with equal ranks, are written as scoring ballots."""
    projects = list(_projects(profile))
    vote_type, votes = _votes(profile)
    yield "META"
    yield from map(_line, [("key", "value"), *_meta(profile, vote_type)])
    yield "PROJECTS"
    yield from map(_line, projects)
    yield "VOTES"
    yield "voter_id;vote;points" if vote_type == "scoring" else "voter_id;vote"
    numbers = itertools.count(1)
    for voters, cells in sorted(votes, key=lambda vote: (-vote[0], vote[1])):
        for number in itertools.islice(numbers, voters):
            yield f"{number};{cells}"


def _meta(profile: Profile, vote_type: str) -> Iterator[tuple[str, object]]:
    terms = profile.nominees.terms or Terms()
    meta = {
        "description": profile.title,
        "num_projects": len(profile.candidates),
        "num_votes": profile.voters,
        "budget": None if terms.budget is None else _decimal(terms.budget),
        "vote_type": vote_type,
        "rule": terms.rule or "unknown",
        "min_project_score_threshold": terms.least_votes and _decimal(terms.least_votes),
        "currency": terms.currency,
    }
    for attribute, values_key in CAPPED.items():
        if caps := [cap for cap in terms.caps if cap.attribute == attribute]:
            meta[values_key] = ",".join(cap.value for cap in caps)
            meta[f"budget_per_{attribute}"] = ",".join(_decimal(cap.amount) for cap in caps)
    return ((key, value) for key, value in meta.items() if value is not None)


def _projects(profile: Profile) -> Iterator[Iterable[object]]:
    costs = map(_decimal, costs_of(profile.nominees))
    taken = ("project_id", "name", folded(cost_column(profile.nominees)))
    columns = {name: values for name, values in profile.attributes.items() if folded(name) not in taken}
    yield ["project_id", "cost", "name", *columns]
    yield from zip(itertools.count(1), costs, profile.candidates, *columns.values(), strict=False)


def _votes(profile: Profile) -> tuple[str, list[tuple[int, str]]]:
    """The vote type, and for each distinct vote its number of voters and its cells."""
    if gives_points(profile):
        judges, projects, points = profile.scoring
        starts = np.searchsorted(judges, np.arange(len(profile.signs) + 1))
        order = np.lexsort((projects, -points, judges))
        cells = _cells(starts, projects[order], points[order])
        return "scoring", _voters(profile, profile.judge_counts, cells)
    ballots = profile.ballots
    if len(ballots.places):
        cells = _cells(ballots.starts, ballots.entries, ballots.longest - ballots.places.astype(float))
        return "scoring", _voters(profile, profile.counts, cells)
    vote_type = "approval" if profile.kind == "approval" else "ordinal"
    return vote_type, _voters(profile, profile.counts, _cells(ballots.starts, ballots.entries))


def _cells(starts: Ints, projects: Ints, points: Floats | None = None) -> list[str]:
    columns = [[str(project + 1) for project in projects.tolist()]]
    if points is not None:
        columns.append([repr(value).removesuffix(".0") for value in points.tolist()])
    spans = itertools.pairwise(starts.tolist())
    return [";".join(",".join(column[start:stop]) for column in columns) for start, stop in spans]


def _voters(profile: Profile, counts: Ints, cells: list[str]) -> list[tuple[int, str]]:
    """Equal votes are merged, so that nothing is left of the order in which they were cast."""
    if profile.are_stakes or any(count % profile.scale for count in counts.tolist()):
        raise InputError("pb has a row for each voter, and cannot hold weights", "Write another format.")
    if profile.voters > _MOST_VOTERS:
        raise InputError(f"pb would have over {_MOST_VOTERS:,} rows", "Write another format.")
    voters = dict.fromkeys(cells, 0)
    for vote, count in zip(cells, counts.tolist(), strict=True):
        voters[vote] += count // profile.scale
    return [(count, vote) for vote, count in voters.items()]


def _decimal(amount: Number) -> str:
    """In full, or as a fraction if no decimal is exact."""
    places = amount.denominator.bit_length()
    scaled, remainder = divmod(amount.numerator * 10**places, amount.denominator)
    if remainder:
        return str(amount)
    whole, part = divmod(scaled, 10**places)
    return f"{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=";", lineterminator="").writerow(cells)
    return line.getvalue()
