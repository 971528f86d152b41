"""The public form of a score sheet or of battles. Judges are numbered in the order of what they gave."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Number
from consensus.profile.reviews import Reviews
from consensus.profile.sheet import ScoreSheet

Row: TypeAlias = list[object]

REVIEWS_READING = ("best", "lower_is_better")


def reviews_table(profile: Reviews) -> tuple[str, list[Row], dict[str, Any]]:
    """A file's name, its rows, and the options that read it back.

    The rows name only the rated, in no order, so a table of the candidates must go with them.
    """
    if not isinstance(profile, ScoreSheet):
        return "games.csv", [["winner", "loser", "draw", "count"], *_games(profile)], {}
    if profile.are_stakes:
        problem = "the scores would show each judge's own weight beside what they gave"
        raise InputError(problem, "Write a report of the result instead.")
    judges = sorted(_judges(profile))
    rows: list[Row] = [["judge", "candidate", "rank" if profile.are_ranks else "score", "count"]]
    for number, (scores, _, weight) in enumerate(judges, 1):
        rows += ([f"Judge {number}", name, _plain(value), str(weight)] for name, value in scores)
    if all(weight == 1 for _, _, weight in judges):
        rows = [row[:-1] for row in rows]
    low = [f"Judge {number}" for number, (_, sign, _) in enumerate(judges, 1) if sign < 0]
    reading: dict[str, Any] = {"best": "low" if len(low) == len(judges) else "high"}
    if 0 < len(low) < len(judges):
        reading["lower_is_better"] = low
    return "scores.csv", rows, reading


def _judges(sheet: ScoreSheet) -> Iterator[tuple[list[tuple[str, float]], int, Number]]:
    """Each judge who scored anyone: their scores by name, their sign and their weight."""
    judges, candidates, values = sheet.scoring
    scores = list(zip(sheet.names(candidates.tolist()), values.tolist(), strict=True))
    present, starts, sizes = np.unique(judges, return_index=True, return_counts=True)
    for judge, start, size in zip(present.tolist(), starts.tolist(), sizes.tolist(), strict=True):
        weight = sheet.votes(int(sheet.judge_counts[judge]))
        yield sorted(scores[start : start + size]), int(sheet.signs[judge]), weight


def _games(battles: Reviews) -> Iterator[Row]:
    for weight, tiers in battles.listed():
        yield [*(name for tier in tiers for name in tier), int(len(tiers) == 1), str(weight)]


def _plain(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
