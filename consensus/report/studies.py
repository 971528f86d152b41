"""Stability and the parity frontier in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from consensus.core.notes import counted, figure
from consensus.profile.reviews import Reviews
from consensus.report import places, rankings
from consensus.report.charts.frontier import frontier_chart
from consensus.report.charts.stability import stability_chart
from consensus.report.layout import BULLET, Section, View, percent, sentence, sentences, table
from consensus.report.scores import likely_places
from consensus.results import Committee, Ranking, Result
from consensus.results.shortlist import Shortlist
from consensus.results.studies import Frontier, Stability

_DRAWN = {
    "voters": "of voters drawn at random",
    "judges": "of judges drawn at random",
    "games": "of games drawn at random",
    "judge-weights": "with the judges weighted at random",
    "model": "with the judges' errors drawn at random",
}
_AGAIN = (
    "To see how much the outcome owes to {luck}, it was counted again many times, each time from as many "
    "{units}, drawn at random from the real ones with repeats. Ties went by lot."
)
_METHODS = {
    "voters": _AGAIN.format(luck="who happened to vote", units="voters"),
    "judges": _AGAIN.format(luck="who happened to judge", units="judges"),
    "games": _AGAIN.format(luck="which games happened to be played", units="games"),
    "judge-weights": "To see how much the outcome owes to who happened to judge, it was counted again many "
    "times, each time giving every judge a random weight. Ties went by lot.",
    "model": "Judges disagree even after their harshness is removed, so each score is uncertain, and more so "
    "the fewer reviews it rests on. The outcome was worked out again many times, each time with random "
    "errors of the size that this disagreement shows.",
    "weights": "Other weights for the criteria could have been chosen. So the list was also worked out for "
    "the whole range of them, with every balance between the criteria counted alike.",
}
_LIKELY = "A likely range holds the middle 95% of those results."


def stability_sections(result: Stability, width: int) -> list[Section]:
    """A shortlist, and a ranking of judged candidates, take these figures into their own table."""
    outcome = result.outcome
    if isinstance(outcome, Shortlist):
        return [
            places.outcome_section(outcome, width, result),
            places.borderline_section(outcome, width, result),
        ]
    drawn = f"{counted(result.samples, 'recount')} {_DRAWN[result.varied]} (seed {result.seed})"
    sections, paragraphs = [], list[Sequence[str]]()
    if not isinstance(outcome, Ranking):
        paragraphs = _of_seats(result, drawn, width)
    elif isinstance(outcome.profile, Reviews):
        text = f"'Likely' is the middle 95% of {drawn}. 'Top {result.top}' is how often each came that high."
        own = rankings.outcome_section(outcome, width, result)
        sections.append(own._replace(paragraphs=[*own.paragraphs, sentence(text, width)]))
    else:
        paragraphs = _of_places(result, drawn, width)
    return [*sections, Section("Stability", [*paragraphs, _remarks(result, width)], stability_chart(result))]


def _of_seats(result: Stability, drawn: str, width: int) -> list[Sequence[str]]:
    chances, winners = result.chances, set(result.chosen)
    shown = [name for name in result.order if chances[name] or name in winners]
    won, did, column, mark = "won a seat", "won one", "Seat", "elected"
    if not isinstance(result.outcome, Committee):
        won, did, column, mark = "was chosen", "got in", "Chance", "chosen"
    rows = [[name, percent(chances[name]), mark if name in winners else ""] for name in shown]
    paragraphs: list[Sequence[str]] = [
        sentence(f"In {drawn}, how often each {won}:", width),
        table([["Candidate", column, ""], *rows], "<><"),
    ]
    if len(shown) < len(chances):
        paragraphs.append(sentence(f"{counted(len(chances) - len(shown), 'other')} never {did}.", width))
    return paragraphs


def _of_places(result: Stability, drawn: str, width: int) -> list[Sequence[str]]:
    heading = (
        f"In {drawn}, the middle 95% of each one's places, and how often they were in the top {result.top}:"
    )
    intervals = likely_places(result.intervals, result.order).cells
    rows = [
        [str(place), name, interval, percent(result.chances[name])]
        for place, (name, interval) in enumerate(zip(result.order, intervals, strict=True), 1)
    ]
    return [
        sentence(heading, width),
        table([["Place", "Candidate", "Interval", f"Top {result.top}"], *rows], "><>>"),
    ]


def frontier_sections(result: Frontier, width: int) -> list[Section]:
    stopped = any(point.result.status == "bounded" for point in result.points)
    rows = [["Limit", "Spread", "Disagreement", "Reversed", "Price", "Bound" if stopped else ""]]
    rows += [
        [
            _limit(point.limit),
            figure(point.spread, 3, pad=True),
            figure(point.result.disagreement),
            percent(point.result.reversed_share, 2),
            figure(100 * (point.result.reversed_share - result.points[0].result.reversed_share), 2, pad=True),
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
    texts = [_METHODS[result.varied]]
    if result.samples and isinstance(result.outcome, Shortlist):
        texts.append(f"There were {counted(result.samples, 'sample')}, from the seed {result.seed}.")
    if result.intervals and (isinstance(result.outcome, Shortlist) or isinstance(result.profile, Reviews)):
        texts.append(_LIKELY)
    return [" ".join(texts)]


def _frontier_method(result: Frontier) -> list[str]:
    return [
        "To see what fairness costs, the rule was run again within ever tighter limits on the spread "
        "between groups, down to the least that any ranking was found to meet."
    ]


STABILITY = View("Stability", stability_sections, _stability_method)
FRONTIER = View("The price of parity", frontier_sections, _frontier_method, frontier_rows)
