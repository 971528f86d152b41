"""Lotteries in words: a panel by lot, and a stable lottery. Volunteers appear by id only."""

from collections import Counter
from fractions import Fraction

from consensus.core.notes import counted, figure, listed, significant
from consensus.core.options import option
from consensus.report.charts.panels import chances_chart, quotas_chart
from consensus.report.layout import BULLET, UNWRAPPED, Section, View, percent, sentence, sentences, table
from consensus.report.outcomes import assumptions
from consensus.report.quotas import allowed
from consensus.results.draws import Draw, Panel, StableLottery

_MOST_IN_A_TERMINAL = 12  # lines of a list; a page has them all
_MOST_CAPPED = 12  # groups of one quota; more, with no least, are summed up in a sentence
_REPEATABLE = "The seed alone decides the draw, so anyone who has the lottery can repeat it."


def _chance(chance: float) -> str:
    return percent(Fraction(chance), 2)


def _drawn(result: Draw, noun: str, width: int) -> list[str]:
    lottery = f"a lottery over {noun}s of {result.seats:,}"
    if result.committee is None:
        text = (
            f"No {noun} has been drawn yet. This is {lottery}. Publish it, and then draw with a "
            f"{option('seed')} that nobody could foresee."
        )
    else:
        names = listed(result.committee, most=result.seats)
        text = f"Drawn with {option('seed', result.seed)} from {lottery}: {names}."
    return sentence(text, width)


def _cut(lines: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    """The lines to show, and a sentence about the others."""
    if width == UNWRAPPED or len(lines) <= _MOST_IN_A_TERMINAL:
        return lines, []
    others = counted(len(lines) - _MOST_IN_A_TERMINAL, "more line")
    return lines[:_MOST_IN_A_TERMINAL], sentence(f"{option('report')} shows {others}.", width)


def _panel_sections(result: Panel, width: int) -> list[Section]:
    size = counted(len(result.selection_chances), "volunteer")
    heading = f"{size}, of {counted(len(result.lottery.types), 'type')} as far as the quotas go."
    basis = sentence(heading, width) + sentences((note.text for note in result.notes), width, BULLET)
    return [
        Section("Outcome", [_drawn(result, "panel", width)]),
        Section("The chances", [sentences(_fairness(result), width)], chances_chart(result)),
        _quotas(result, width),
        Section("Each volunteer's chance", _by_volunteer(result, width)),
        Section("The pool, and what was assumed", [basis]),
    ]


def _fairness(result: Panel) -> list[str]:
    chances = [chance for chance in result.selection_chances.values() if chance]
    if _chance(min(chances)) == _chance(max(chances)):
        spread = f"a chance of {_chance(min(chances))}"
    else:
        spread = f"a chance from {_chance(min(chances))} to {_chance(max(chances))}"
    texts = []
    if result.on_no_panel:
        texts.append(f"On no lawful panel, and so with no chance: {listed(result.on_no_panel, most=20)}.")
    if missed := len(result.selection_chances) - len(chances) - len(result.on_no_panel):
        texts.append(f"This lottery gives no chance to {counted(missed, 'volunteer')} who may be due one.")
    texts.append(f"{'Every other' if texts else 'Every'} volunteer has {spread}.")
    if result.status == "optimal":
        texts.append("Proven fairest: no one's chance can rise without lowering one that is no higher.")
    else:
        texts.append(f"Not proven fairest. No lottery has a least chance above {_chance(result.bound)}.")
    return texts


def _quotas(result: Panel, width: int) -> Section:
    caps = Counter(group.quota for group in result.groups if not group.least)
    many = [quota for quota, groups in caps.items() if groups > _MOST_CAPPED]
    shown = [number for number, group in enumerate(result.groups) if group.quota not in many]
    rows = [["Group", "" if result.quotas is None else "Drawn", "Allowed", "Average", "In pool"]]
    for number in shown:
        group = result.groups[number]
        average = figure(Fraction(group.expected_seats), 2, pad=True)
        drawn = "" if result.quotas is None else str(result.quotas.groups[number].seats)
        rows.append([group.group, drawn, allowed(group.least, group.most), average, f"{group.volunteers:,}"])
    summed = sentences(
        (f"Every panel meets '{quota}' in all {caps[quota]:,} groups." for quota in many), width
    )
    if not shown:
        return Section("Quotas", [summed])
    heading = ["Every panel in the lottery meets the quotas:"]
    return Section("Quotas", [heading, table(rows, "<><>>"), summed], quotas_chart(result, shown))


def _by_volunteer(result: Panel, width: int) -> list[list[str]]:
    by_chance: dict[str, list[str]] = {}
    for name in sorted(result.selection_chances, key=lambda name: round(result.selection_chances[name], 6)):
        by_chance.setdefault(_chance(result.selection_chances[name]), []).append(name)
    if width == UNWRAPPED:
        return [[f"{BULLET}{chance}: {listed(ids, most=len(ids))}." for chance, ids in by_chance.items()]]
    rows, rest = _cut(
        [[chance, f"{len(ids):,}", listed(ids, most=5)] for chance, ids in by_chance.items()], width
    )
    return [table([["Chance", "Volunteers", "Ids"], *rows], ">><"), rest]


def _panel_method(result: Panel) -> list[str]:
    return [
        "The rule is LEXIMIN. Under quotas, volunteers cannot always have the same chance. Of all the "
        "lotteries over panels that meet the quotas, it takes one in which the least chance is as high as it "
        "can be, then the next least, and so on.",
        "Volunteers who are in the same groups are of one type, and a panel is a number of seats for each "
        "type. The draw picks a panel by its chance, and then each type's members with equal chances.",
        _REPEATABLE,
    ]


def _stable_sections(result: StableLottery, width: int) -> list[Section]:
    pairs = zip(result.lottery.chances, result.lottery.committees, strict=True)
    rows, rest = _cut(
        [
            [_chance(chance), "drawn" if names == result.committee else "", ", ".join(names)]
            for chance, names in pairs
        ],
        width,
    )
    return [
        Section("Outcome", [_drawn(result, "committee", width)]),
        Section("The lottery", [table([["Chance", "", "Committee"], *rows], "><<"), rest]),
        Section("Stability", [sentences(_stability(result), width)]),
        assumptions(result, width),
    ]


def _stability(result: StableLottery) -> list[str]:
    texts = [
        "Proven stable: no set of candidates is expected to be preferred by enough voters to claim its seats."
    ]
    if result.stable_up_to < result.seats:
        texts = [
            f"Proven stable only against sets of up to {counted(result.stable_up_to, 'candidate')}: "
            f"time ran out before larger ones were tested. Raise {option('time_limit')}."
        ]
    if result.blocking_ratio:
        nearest = "The nearest" if result.ratio_is_exact else "The nearest that was found"
        names = listed(result.objection, most=len(result.objection))
        texts.append(
            f"{nearest} is {names}, with {significant(result.blocking_ratio)} of the voters that it needs."
        )
    return texts


def _stable_method(result: StableLottery) -> list[str]:
    if result.profile.kind == "ranked":
        prefers = "they rank one of its members above all of the committee's"
    else:
        prefers = "they approve more of its members than of the committee's"
    return [
        "The rule is a stable lottery. Voters who are one seat's share of all the voters could claim one "
        "seat, twice as many could claim two, and so on. Voters prefer a set of candidates if "
        f"{prefers}. Over the lottery, "
        "fewer voters are expected to prefer any set than could claim its seats.",
        _REPEATABLE,
    ]


PANEL = View("A panel by lot", _panel_sections, _panel_method)
STABLE = View("A stable lottery", _stable_sections, _stable_method)
