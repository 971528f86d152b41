"""Stability and the parity frontier in words."""

from collections.abc import Iterator
from fractions import Fraction

from consensus.core.notes import counted, figure
from consensus.report.charts.frontier import frontier_chart
from consensus.report.charts.stability import stability_chart
from consensus.report.layout import BULLET, Section, View, percent, sentence, sentences, table
from consensus.results import Committee, Result
from consensus.results.studies import Frontier, Stability


def stability_sections(result: Stability, width: int) -> list[Section]:
    drawn = f"In {counted(result.samples, 'recount')} of voters drawn at random (seed {result.seed})"
    chances, unseen = result.chances, 0
    if isinstance(result.outcome, Committee):
        winners = set(result.outcome.committee)
        shown = [name for name in result.order if chances[name] or name in winners]
        heading, alignments, unseen = f"{drawn}, how often each won a seat:", "<><", len(chances) - len(shown)
        rows = [["Candidate", "Seat", ""]]
        rows += [[name, percent(chances[name]), "elected" * (name in winners)] for name in shown]
    else:
        assert result.intervals is not None
        heading = (
            f"{drawn}, the middle 95% of each one's places, and how often they were in the top {result.top}:"
        )
        rows, alignments = [["Place", "Candidate", "Interval", f"Top {result.top}"]], "><>>"
        for place, name in enumerate(result.order, 1):
            interval = " to ".join(map(str, dict.fromkeys(result.intervals[name])))
            rows.append([str(place), name, interval, percent(chances[name])])
    others = sentence(f"{counted(unseen, 'other')} never won one.", width) if unseen else []
    paragraphs = [sentence(heading, width), table(rows, alignments), others, _remarks(result, width)]
    return [Section("Stability", paragraphs, stability_chart(result))]


def frontier_sections(result: Frontier, width: int) -> list[Section]:
    stopped = any(point.result.status == "bounded" for point in result.points)
    rows = [["Limit", "Spread", "Disagreement", "Reversed", "Price", "Bound" * stopped]]
    rows += [
        [
            _limit(point.limit),
            figure(point.spread, 3, pad=True),
            figure(point.result.disagreement),
            percent(point.result.pd_loss, 2),
            figure(100 * result.price(point), 2, pad=True),
            figure(point.result.bound or 0) if point.result.status == "bounded" else "",
        ]
        for point in result.points
    ]
    heading = "What each parity limit costs (the price is the rise in reversed pairs, in percentage points):"
    last = "The last limit is the least found." if result.points[1:] else "No fairer ranking was found."
    facts = [last, *["A bound is the least disagreement possible where a search stopped early."] * stopped]
    paragraphs = [sentence(heading, width), table(rows, ">" * 6), sentences(facts, width)]
    chart = frontier_chart(result) if result.points[1:] else None
    return [Section("The price of parity", [*paragraphs, _remarks(result, width)], chart)]


def frontier_rows(result: Frontier) -> Iterator[dict[str, object]]:
    """Each candidate's place within each limit."""
    places = {
        f"place_at_{_limit(point.limit)}": {name: place for place, name in enumerate(point.result.ranking, 1)}
        for point in result.points
    }
    for name in result.points[0].result.ranking:
        yield {"candidate": name} | {column: place[name] for column, place in places.items()}


def _limit(limit: Fraction | None) -> str:
    """As --parity takes it: a rounded decimal might not be met."""
    if limit is None:
        return "none"
    return figure(limit, 12) if 10**12 % limit.denominator == 0 else str(limit)


def _remarks(result: Result, width: int) -> list[str]:
    return sentences((note.text for note in result.remarks), width, BULLET)


def _stability_method(result: Stability) -> list[str]:
    return [
        "To see how much the outcome owes to who happened to vote, it was counted again many times, each "
        "time from as many voters, drawn at random from the real ones with repeats. Ties went by lot."
    ]


def _frontier_method(result: Frontier) -> list[str]:
    return [
        "To see what fairness costs, the rule was run again within ever tighter limits on the spread "
        "between groups, down to the least that any ranking was found to meet."
    ]


STABILITY = View("Stability", stability_sections, _stability_method)
FRONTIER = View("The price of parity", frontier_sections, _frontier_method, frontier_rows)
