"""What the views of rankings and shortlists share: scores, coverage, the judges, and any caveats."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.notes import counted, figure, listed
from consensus.core.numbers import Floats, Ints
from consensus.profile import Input, RankedProfile
from consensus.profile.criteria import Criteria
from consensus.profile.reviews import Battles, Reviews
from consensus.profile.sheet import ScoreSheet
from consensus.report.charts.harshness import harshness_chart
from consensus.report.layout import BULLET, Section, Table, percent, sentence, sentences, table
from consensus.results import Result
from consensus.results.estimate import Unit

_ELO_CENTRE, _ELO_SCALE = 1000, 400 / math.log(10)
_FEWEST_JUDGES_SHOWN = 3  # of two, each would know the other's harshness

ELO = (
    "Strengths are shown as ratings on the Elo scale. A lead of 100 means winning about 64% of games, "
    "and a lead of 200 about 76%."
)


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    alignment: str = ">"


class Scale(NamedTuple):
    """How estimates are written: with three digits of their range, and strengths as Elo ratings."""

    heading: str
    decimals: int
    centre: float = 0.0
    factor: float = 1.0

    @classmethod
    def of(cls, values: Floats, unit: Unit = "score") -> "Scale":
        if unit == "strength":
            return cls("Rating", 0, _ELO_CENTRE, _ELO_SCALE)
        known = values[~np.isnan(values)]
        span = float(np.ptp(known) or np.abs(known).max() or 1) if len(known) else 1.0
        return cls("Score" if unit == "score" else "Points", max(0, 2 - math.floor(math.log10(span * 0.999))))

    def shown(self, value: float) -> float:
        return self.centre + self.factor * value

    def text(self, value: float) -> str:
        return "-" if math.isnan(value) else self._written(self.shown(value))

    def gap(self, difference: float) -> str:
        return self._written(self.factor * abs(difference))

    def span(self, interval: tuple[float, float] | None) -> str:
        return "-" if interval is None else " to ".join(dict.fromkeys(map(self.text, interval)))

    def _written(self, value: float) -> str:
        return f"{value:z,.{self.decimals}f}"


def columned(columns: Sequence[Column]) -> Table:
    """Under their headings, and without those that are empty."""
    kept = [column for column in columns if any(column.cells)]
    rows = [[column.heading for column in kept], *zip(*(column.cells for column in kept), strict=True)]
    return table(rows, "".join(column.alignment for column in kept))


def coverage(profile: Input, order: Ints) -> list[Column]:
    """Each one's number of scores or games, wherever it varies and a gap does not count as last."""
    if not isinstance(profile, RankedProfile) or not (
        isinstance(profile, Reviews) or profile.unranked == "ignore"
    ):
        return []
    everyone = profile.review_counts
    if len(np.unique(everyone[everyone > 0])) < 2:
        return []
    counts = [profile.reviews[name] for name in profile.names(order.tolist())]
    texts = {count: figure(count) for count in set(counts)}
    if isinstance(profile, Battles):
        return [Column("Games", [texts[count] for count in counts])]
    if 2 * max(profile.reviews.values()) <= profile.voters:
        return [Column("Reviews", [texts[count] for count in counts])]
    judges = figure(profile.discloses(profile.voters))
    return [Column("Coverage", [f"{texts[count]} of {judges}" for count in counts])]


def likely_places(intervals: Mapping[str, tuple[int, int]], names: Sequence[str]) -> Column:
    spans = (dict.fromkeys(intervals[name]) for name in names)
    return Column("Likely places", [" to ".join(map(str, span)) for span in spans])


def chance(share: Fraction) -> str:
    return percent(share, 0)


def plain_means(profile: Input, order: Ints) -> list[Column]:
    """For a rule that uses only the judges' orders, their scores too, if those can be averaged."""
    if not has_one_scale(profile):
        return []
    assert isinstance(profile, ScoreSheet)
    means = profile.mean_of(profile.scoring.values)
    return [Column("Mean score", list(map(Scale.of(means).text, means[order].tolist())))]


def has_one_scale(profile: Input) -> bool:
    return isinstance(profile, ScoreSheet) and not (profile.are_ranks or profile.has_several_scales)


def caveats(profile: Input, width: int) -> list[str]:
    """The notes that belong next to the outcome."""
    return (
        sentences((note.text for note in profile.caveats), width, BULLET)
        if isinstance(profile, Reviews)
        else []
    )


def other_notes(result: Result, width: int) -> list[str]:
    shown = result.profile.caveats if isinstance(result.profile, Reviews) else ()
    return sentences((note.text for note in result.notes if note not in shown), width, BULLET)


def extent(profile: Input) -> str:
    """How much there was to go on."""
    candidates = counted(len(profile.candidates), "candidate")
    if isinstance(profile, Battles):
        return f"{counted(profile.voters, 'game')} among {candidates}."
    if isinstance(profile, ScoreSheet):
        marks = counted(len(profile.scoring.values), "rank" if profile.are_ranks else "score")
        return f"{marks} from {counted(len(np.unique(profile.scoring.judges)), 'judge')}, for {candidates}."
    if isinstance(profile, RankedProfile):
        return f"{counted(profile.voters, 'voter')}, {candidates}."
    return f"{candidates}."


def weights_in_words(criteria: Criteria) -> str:
    """Such as "66.7% merit and 33.3% impact"."""
    total = Fraction(sum(criteria.weights))
    shares = [percent(Fraction(weight) / total).replace(".0%", "%") for weight in criteria.weights]
    return listed([f"{share} {name}" for share, name in zip(shares, criteria.names, strict=True)], most=20)


def criteria_method(criteria: Criteria | None) -> list[str]:
    if criteria is None or len(criteria.names) < 2:
        return []
    return [f"Each score is a weighted mean of the criteria: {weights_in_words(criteria)}."]


def judges_section(profile: Input, harshness: Floats | None, width: int, *, is_removed: bool) -> Section:
    """No judge is named, and the figures are sorted."""
    if harshness is None or len(harshness) < _FEWEST_JUDGES_SHOWN:
        return Section("The judges", [])
    assert isinstance(profile, ScoreSheet)
    scale = Scale.of(profile.scoring.values)
    harshest, mildest = scale.gap(harshness[-1]), scale.gap(harshness[0])
    facts = [
        f"Of the {len(harshness):,} judges, the harshest scored {harshest} worse than a typical judge would "
        f"have, and the most generous {mildest} better. Half were within "
        f"{scale.gap(float(np.median(np.abs(harshness))))} of typical."
    ]
    if is_removed:
        facts.append("The scores here are corrected for that.")
    elif np.all(profile.review_counts == profile.valid):
        facts.append("Every judge scored everyone, so that favours no one.")
    return Section("The judges", [sentence(" ".join(facts), width)], harshness_chart(harshness))
