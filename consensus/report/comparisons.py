"""Rules compared, in words: side by side on one election, or summed up over many."""

import itertools
from collections.abc import Iterator, Mapping

from consensus.core.notes import counted, figure, listed
from consensus.report.charts.axioms import axioms_chart
from consensus.report.layout import BULLET, Section, View, sentence, sentences, table, tables
from consensus.report.method import of_axioms, of_rules
from consensus.report.outcomes import assumptions
from consensus.report.rankings import measures
from consensus.report.titles import axiom_title
from consensus.report.verdicts import verdict_sentences
from consensus.results import Committee, Ranking
from consensus.results.comparisons import Comparison, Row, Study

_MOST_ERRORS = 5
_MOST_COLUMNS = 5  # of more rules, those that agree share a column
_VERDICTS = {True: "holds", False: "fails", None: "unknown"}
_TIES = {True: "yes", False: "no", None: "unknown"}


def comparison_sections(result: Comparison, width: int) -> list[Section]:
    results, rows = result.results, result.rows()
    first = next(iter(results.values()))
    shown = [row for row in rows if any(row[rule] for rule in results)]
    camps = _camps(results)
    columns = camps if len(results) > _MOST_COLUMNS else [[rule] for rule in results]
    grid = [["Candidate", *(rule + f" +{len(others)}" * bool(others) for rule, *others in columns)]]
    grid += [[str(row["candidate"]), *(_standing(row[rules[0]]) for rules in columns)] for row in shown]
    facts = [_agreement(camps)]
    facts += [f"No rule elects the {counted(len(rows) - len(shown), 'other')}."] * (shown != rows)
    heading = f"Who takes the {counted(first.seats, 'seat')}" if isinstance(first, Committee) else "Places"
    failures = [
        f"{rule}: {text}"
        for rule, outcome in results.items()
        if isinstance(outcome, Committee)
        for text in verdict_sentences({name: v for name, v in outcome.axioms.items() if not v})
    ]
    errors = [f"{rule} gave no outcome: {error}" for rule, error in result.errors.items()]
    side_by_side = [
        sentence(f"{heading} by each rule:", width),
        *tables(grid, width),
        sentences(facts, width),
    ]
    return [
        Section("Outcomes", side_by_side),
        Section("The rules", [*tables(_qualities(results), width), sentences(failures + errors, width)]),
        assumptions(result, width),
    ]


def study_sections(result: Study, width: int) -> list[Section]:
    titles = {
        "outcomes": "Outcomes",
        "errors": "Errors",
        "same_as_first": f"As {result.rules[0]}" * (len(result.rules) > 1),
        "tied": "Tied",
        "bounded": "Unproven",
        **{name: axiom_title(name) for name in result.axioms},
        "unknown": "Unknown",
    }
    tallies = result.summary
    keys = [
        key
        for key, title in titles.items()
        if title and (key not in ("errors", "bounded", "unknown") or any(t[key] for t in tallies.values()))
    ]
    grid = [["Rule", *map(titles.__getitem__, keys)]]
    grid += [[rule, *(figure(tally[key]) for key in keys)] for rule, tally in tallies.items()]
    holds = " (under an axiom, on how many it holds)" * bool(result.axioms)
    heading = f"Of {counted(result.files, 'file')}, how many for each rule{holds}:"
    facts = [f"The rows are in {result.out}."] if result.out else []
    facts += [f"An earlier run had left {result.kept:,} of them."] * bool(result.kept)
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


def _standing(value: object) -> str:
    return ("elected" if value else "-") if isinstance(value, bool) else str(value)


def _camps(results: Mapping[str, Ranking | Committee]) -> list[list[str]]:
    """The rules, grouped by outcome."""
    camps: dict[tuple[str, ...], list[str]] = {}
    for rule, result in results.items():
        camps.setdefault(result.ranking if isinstance(result, Ranking) else result.committee, []).append(rule)
    return list(camps.values())


def _agreement(camps: list[list[str]]) -> str:
    if len(camps) == 1:
        return "All the rules agree." * (len(camps[0]) > 1)
    agreeing = [f"{listed(rules, most=len(rules))} agree" for rules in camps if rules[1:]]
    return f"There are {len(camps)} different outcomes{': ' * bool(agreeing)}{'; '.join(agreeing)}."


def _qualities(results: Mapping[str, Ranking | Committee]) -> list[list[str]]:
    def qualities(result: Ranking | Committee) -> dict[str, str]:
        found = {"Status": result.status, "Tied": _TIES[result.tied]}
        if isinstance(result, Ranking):
            found["Disagreement"] = figure(result.disagreement)
            return found | ({"IRP": figure(result.fairness.irp, 3, pad=True)} if result.fairness else {})
        return found | {
            axiom_title(name): _VERDICTS[v.holds] if v.applies else "-" for name, v in result.axioms.items()
        }

    found = {rule: qualities(result) for rule, result in results.items()}
    keys = list(dict.fromkeys(key for each in found.values() for key in each))
    return [["Rule", *keys], *([rule, *(each.get(key, "") for key in keys)] for rule, each in found.items())]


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
    figures = of_axioms(first.axioms) if isinstance(first, Committee) else measures(first)
    rules = of_rules(outcome.request.rule for outcome in outcomes)
    return ["The same ballots were counted by each rule.", *rules, *figures]


def _study_method(result: Study) -> list[str]:
    return ["Each file was counted by each rule.", *of_rules(result.entries), *of_axioms(result.axioms)]


COMPARISON = View("Rules compared", comparison_sections, _comparison_method)
STUDY = View("Rules compared", study_sections, _study_method, study_rows)
