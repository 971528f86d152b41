"""Rules compared, in words: side by side on one election, or summed up over many."""

import itertools
from collections.abc import Iterator, Mapping
from fractions import Fraction

from consensus.core.notes import counted, figure, listed
from consensus.report.charts.axioms import axioms_chart
from consensus.report.funding_method import of_funding_rules
from consensus.report.layout import (
    BULLET,
    Section,
    Table,
    View,
    percent,
    sentence,
    sentences,
    table,
    tables,
    width_of,
)
from consensus.report.method import of_axioms, of_rules
from consensus.report.money import Money
from consensus.report.outcomes import assumptions
from consensus.report.rankings import measures
from consensus.report.titles import axiom_title
from consensus.report.verdicts import verdict_sentences
from consensus.results import Committee, Ranking
from consensus.results.comparisons import Comparison, Outcome, Row, Study, chosen_in
from consensus.results.funding import Funding

_MOST_ERRORS = 5
_MOST_COLUMNS = 5  # of more rules, those that agree share a column
_NAMES_SHARE = 0.7  # of the width, beyond which the names come after the columns
_VERDICTS = {True: "holds", False: "fails", None: "unknown"}
_TIES = {True: "yes", False: "no", None: "unknown"}


def comparison_sections(result: Comparison, width: int) -> list[Section]:
    results, rows = result.results, result.rows()
    first = next(iter(results.values()))
    shown = [row for row in rows if any(row[rule] for rule in results)]
    camps = _camps(results)
    columns = camps if len(results) > _MOST_COLUMNS else [[rule] for rule in results]
    headings = [f"{rule} +{len(others)}" if others else rule for rule, *others in columns]
    heading, noun, verb, won = "Places", "Candidate", "elects", "elected"
    if isinstance(first, Funding):
        heading, noun, verb, won = "What is funded", "Project", "funds", "funded"
    elif isinstance(first, Committee):
        heading = f"Who takes the {counted(first.seats, 'seat')}"
    grid = [[noun, *headings]]
    grid += [[str(row["candidate"]), *(_standing(row[rules[0]], won) for rules in columns)] for row in shown]
    facts = [_agreement(camps)]
    if len(shown) < len(rows):
        facts.append(f"No rule {verb} the {counted(len(rows) - len(shown), 'other')}.")
    failures = [
        f"{rule}: {text}"
        for rule, outcome in results.items()
        if not isinstance(outcome, Ranking)
        for text in verdict_sentences({name: v for name, v in outcome.axioms.items() if not v})
    ]
    errors = [f"{rule} gave no outcome: {error}" for rule, error in result.errors.items()]
    side_by_side = [
        sentence(f"{heading} by each rule:", width),
        *_long_names_last(grid, width),
        sentences(facts, width),
    ]
    return [
        Section("Outcomes", side_by_side),
        Section("The rules", [*tables(_qualities(results), width), sentences(failures + errors, width)]),
        assumptions(result, width),
    ]


def _long_names_last(grid: list[list[str]], width: int) -> list[Table]:
    """A name that fills a terminal's line, as a city's project can, would leave room for no column."""
    if width_of(row[0] for row in grid) <= width * _NAMES_SHARE:
        return tables(grid, width)
    return [table([[*cells, name] for name, *cells in grid], "<" * len(grid[0]))]


def study_sections(result: Study, width: int) -> list[Section]:
    tallies = result.summary
    titles = {
        "outcomes": "Outcomes",
        "errors": "Errors",
        "same_as_first": f"As {result.rules[0]}",
        "tied": "Tied",
        "bounded": "Unproven",
        **{name: axiom_title(name) for name in result.axioms},
        "unknown": "Unknown",
    }
    if len(result.rules) == 1:
        del titles["same_as_first"]
    for key in ("errors", "bounded", "unknown"):
        if not any(tally[key] for tally in tallies.values()):
            del titles[key]
    grid = [["Rule", *titles.values()]]
    grid += [[rule, *(figure(tally[key]) for key in titles)] for rule, tally in tallies.items()]
    holds = " (under an axiom, on how many it holds)" if result.axioms else ""
    heading = f"Of {counted(result.files, 'file')}, how many for each rule{holds}:"
    facts = [f"The rows are in {result.out}."] if result.out else []
    if result.kept:
        facts.append(f"An earlier run had left {result.kept:,} of them.")
    notes = sentences((note.text for note in result.notes), width, BULLET)
    summary = [sentence(heading, width), *tables(grid, width), sentences(facts, width) + notes]
    return [
        Section("Summary", summary),
        Section("Representation", [], axioms_chart(result)),
        Section("Errors", [sentences(_errors(result), width, BULLET)]),
        Section("Outcomes", [] if result.out else [_every_outcome(result)]),
    ]


def study_rows(result: Study) -> Iterator[Row]:
    return ({k: v for k, v in row.items() if k not in ("time_limit", "options")} for row in result.rows)


def _standing(value: object, won: str) -> str:
    if isinstance(value, bool):
        return won if value else "-"
    return str(value)


def _camps(results: Mapping[str, Outcome]) -> list[list[str]]:
    """The rules, grouped by outcome."""
    camps: dict[tuple[str, ...], list[str]] = {}
    for rule, result in results.items():
        camps.setdefault(chosen_in(result), []).append(rule)
    return list(camps.values())


def _agreement(camps: list[list[str]]) -> str:
    if len(camps) == 1:
        return "All the rules agree." if len(camps[0]) > 1 else ""
    agreeing = "; ".join(f"{listed(rules, most=len(rules))} agree" for rules in camps if rules[1:])
    return f"There are {len(camps)} different outcomes{': ' if agreeing else ''}{agreeing}."


def _qualities(results: Mapping[str, Outcome]) -> list[list[str]]:
    found = {rule: _qualities_of(result) for rule, result in results.items()}
    keys = list(dict.fromkeys(key for each in found.values() for key in each))
    return [["Rule", *keys], *([rule, *(each.get(key, "") for key in keys)] for rule, each in found.items())]


def _qualities_of(result: Outcome) -> dict[str, str]:
    found = {"Status": result.status, "Tied": _TIES[result.tied]}
    if isinstance(result, Ranking):
        found["Disagreement"] = figure(result.disagreement)
        if result.fairness:
            found["IRP"] = figure(result.fairness.irp, 3, pad=True)
        return found
    if isinstance(result, Funding):
        found["Projects"] = figure(len(result.funded))
        found["Cost"] = Money(result)(result.cost)
        found["Got nothing"] = percent(Fraction(result.got_nothing[result.rule], result.profile.voters or 1))
    for name, verdict in result.axioms.items():
        found[axiom_title(name)] = _VERDICTS[verdict.holds] if verdict.applies else "-"
    return found


def _errors(result: Study) -> list[str]:
    """The first few. A file that cannot be read is told once, and not for each rule."""
    if not any(tally["errors"] for tally in result.summary.values()):
        return []
    failed = (row for row in result.rows if row["error"])
    texts: list[str] = []
    for (file, error), rows in itertools.groupby(failed, lambda row: (row["file"], row["error"])):
        if len(texts) == _MOST_ERRORS:
            return [*texts, "The rows have the other errors."]
        rules = [row["rule"] for row in rows]
        place = file if len(rules) == len(result.rules) else f"{file}, by {listed(rules)}"
        texts.append(error if file in error.partition(": ")[0] else f"{place}: {error}")
    return texts


def _every_outcome(result: Study) -> list[str]:
    def outcome(row: Row) -> str:
        return "; ".join(row["committee"] or ()) or " > ".join(row["ranking"] or ()) or f"({row['status']})"

    rows = ([row["file"], row["rule"], outcome(row)] for row in result.rows)
    return table([["File", "Rule", "Outcome"], *rows], "<<<")


def _comparison_method(result: Comparison) -> list[str]:
    outcomes = list(result.results.values())
    first = outcomes[0]
    if isinstance(first, Funding):
        return ["The same ballots were counted by each rule.", *of_funding_rules(outcomes)]
    figures = of_axioms(first.axioms) if isinstance(first, Committee) else measures(first)
    rules = of_rules(outcome.request.rule for outcome in outcomes)
    return ["The same ballots were counted by each rule.", *rules, *figures]


def _study_method(result: Study) -> list[str]:
    return ["Each file was counted by each rule.", *of_rules(result.entries), *of_axioms(result.axioms)]


COMPARISON = View("Rules compared", comparison_sections, _comparison_method)
STUDY = View("Rules compared", study_sections, _study_method, study_rows)
