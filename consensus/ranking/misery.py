"""Least misery: a group is as happy with an item as its least happy member."""

import numpy as np

from consensus.core.numbers import ratio
from consensus.profile.members import Members
from consensus.profile.sheet import ScoreSheet
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def least_misery(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """Each item's lowest score from any member of a group.

    >>> cs.least_misery(cs.ScoreSheet.from_scores([{"Ash": 5, "Elm": 3}, {"Ash": 1, "Elm": 2}])).scores
    {'Ash': 1, 'Elm': 2}
    """
    members = Members.of(sheet, request.settings.fill)
    lowest = np.min(members.scores, axis=0)
    scores = {
        name: ratio(score, members.unit)
        for name, score in zip(sheet.candidates, lowest.tolist(), strict=True)
    }
    return ranking_by_level(sheet, request, lowest, scores).remarking(members.notes)
