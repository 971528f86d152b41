"""Outcomes as rows, one for each candidate."""

from collections.abc import Iterator

from consensus.core.numbers import json_number
from consensus.results import Committee, CommitteeAudit, Ranking, RankingAudit


def of_ranking(result: RankingAudit) -> Iterator[dict[str, object]]:
    columns: dict[str, dict[str, object]] = {}
    if isinstance(result, Ranking):
        columns["tier"] = {name: n for n, tier in enumerate(result.tiers, 1) for name in tier}
        if result.scores:
            columns["points"] = {name: json_number(points) for name, points in result.scores.items()}
    if result.fairness and result.fairness.plain_ranking:
        columns["place_before"] = {name: n for n, name in enumerate(result.fairness.plain_ranking, 1)}
    for place, name in enumerate(result.ranking, 1):
        yield {"place": place, "candidate": name} | {key: values[name] for key, values in columns.items()}


def of_committee(result: CommitteeAudit) -> Iterator[dict[str, object]]:
    """The winners come first. An STV count adds the tallies after each stage."""
    order = result.order_elected if isinstance(result, Committee) else None
    stages = list(result.stages or ()) if isinstance(result, Committee) else []
    turn = {name: number for number, name in enumerate(order or result.committee, 1)}
    for name in dict.fromkeys([*turn, *result.profile.candidates]):
        yield {
            "candidate": name,
            "elected": name in turn,
            **({"order_elected": turn.get(name)} if order else {}),
            **{f"stage_{n}": json_number(stage.tallies[name]) for n, stage in enumerate(stages, 1)},
        }
