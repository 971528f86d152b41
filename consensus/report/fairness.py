"""How a ranking treats each group, and what making it fair changed."""

from collections.abc import Mapping
from fractions import Fraction

from consensus.core.notes import counted, figure
from consensus.report.layout import sentence, table
from consensus.results import Fairness, RankingAudit
from consensus.results.fairness import UNKNOWN, spread_of
from consensus.results.shortlist import ShortlistAudit

_MOST_GROUPS = 24  # of one attribute; of more, only the spread is shown


def movements(result: RankingAudit) -> list[str]:
    """For each place, how far its holder moved from the plain ranking."""
    plain = (result.fairness and result.fairness.plain_ranking) or result.ranking
    was = {name: place for place, name in enumerate(plain)}
    return [movement(was[name] - place) for place, name in enumerate(result.ranking)]


def movement(rise: int) -> str:
    return f"up {rise}" if rise > 0 else f"down {-rise}" if rise else ""


def fairness_paragraphs(result: RankingAudit | ShortlistAudit, width: int) -> list[list[str]]:
    fairness = result.fairness
    if fairness is None:
        return []
    stages = [fairness.before, fairness] if fairness.before else [fairness]
    rows = [
        [
            "",
            *(["Before", "After"] if fairness.before else ["Share"]),
            "" if fairness.holds is None else "Limit",
            "",
        ]
    ]
    for attribute in fairness.fpr:
        rows += _rows(
            attribute, "ARP", [stage.fpr[attribute] for stage in stages], fairness.limits.get(attribute)
        )
        if attribute in fairness.unknown:
            rows.append([f"  {UNKNOWN}", *(_share(stage.unknown[attribute]) for stage in stages), "", ""])
    if len(fairness.fpr) > 1:
        rows += _rows(" & ".join(fairness.fpr), "IRP", [stage.cells for stage in stages], fairness.parity)
    heading = (
        "Each group's share of wins in pairs with outsiders (0.5 is even), and the spread between groups:"
    )
    return [
        sentence(heading, width),
        table(rows, "<" + ">" * (len(stages) + 1) + "<"),
        sentence(_verdict(result, fairness), width),
    ]


def _rows(
    title: str, measure: str, stages: list[Mapping[str, Fraction]], limit: Fraction | None
) -> list[list[str]]:
    spreads = [spread_of(shares) for shares in stages]
    over = "over the limit" if limit is not None and spreads[-1] > limit else ""
    rows = [
        [f"{title}: spread ({measure})", *map(_share, spreads), "" if limit is None else _share(limit), over]
    ]
    groups = stages[0] if len(stages[0]) <= _MOST_GROUPS else ()
    return rows + [[f"  {group}", *(_share(shares[group]) for shares in stages), "", ""] for group in groups]


def _share(value: Fraction) -> str:
    return figure(value, 3, pad=True)


def _verdict(result: RankingAudit | ShortlistAudit, fairness: Fairness) -> str:
    if fairness.price is None or isinstance(result, ShortlistAudit):
        return {True: "The parity limit is met.", False: "The parity limit is broken.", None: ""}[
            fairness.holds
        ]
    if fairness.plain_ranking == result.ranking:
        return "The ranking met the limit as it was."
    moved = counted(sum(map(bool, movements(result))), "candidate")
    price = fairness.price
    if result.pd_loss:  # as a share of the pairs that were compared
        price *= result.reversed_share / result.pd_loss
    change = f"{'rose' if price > 0 else 'fell'} by {figure(abs(100 * price), 2)} points"
    cost = change if fairness.price else "is unchanged"
    return f"Meeting the limit moved {moved}. The percentage of reversed pairs {cost}."
