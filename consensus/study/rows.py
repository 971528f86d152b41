"""The row that one rule gives on one file."""

import os
from collections.abc import Iterable
from typing import Any

from consensus.core.errors import ConsensusError, InfeasibleError, InputError, OutOfTimeError
from consensus.core.names import Names, tidy
from consensus.core.numbers import Number, json_number
from consensus.results import Committee, Ranking
from consensus.results.comparisons import Row, Trial, chosen_in
from consensus.results.funding import Funding

TEXT_COLUMNS = ("file", "rule", "status", "notes", "error", "sha256", "options")
NAME_COLUMNS = ("committee", "ranking")
_FAILURES = {InputError: "error", InfeasibleError: "infeasible", OutOfTimeError: "timeout"}


def columns(axioms: Iterable[str]) -> Names:
    outcome = ("file", "rule", "status", "seats", *NAME_COLUMNS, "score", "bound", "tied", *axioms)
    return (*outcome, "candidates", "voters", "seconds", "notes", "error", "sha256", "time_limit", "options")


def file_cell(path: str) -> str:
    r"""A path in printable characters, so that a row is one line of valid UTF-8.

    >>> print(file_cell("./ward\n1.blt"))
    ward\n1.blt
    """
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in os.path.normpath(path))


def of_trial(trial: Trial) -> Row:
    result, timed = trial.outcome, {"rule": trial.rule, "seconds": round(trial.seconds, 6)}
    if isinstance(result, ConsensusError):
        return timed | of_error(result)
    return timed | {
        "status": result.status,
        **(_of_ranking(result) if isinstance(result, Ranking) else _of_committee(result)),
        "bound": _number(result.bound),
        "tied": result.tied,
        "candidates": len(result.profile.candidates),
        "voters": json_number(result.profile.voters),
        "notes": tidy(" ".join(note.text for note in result.notes)) or None,
    }


def of_error(error: BaseException) -> Row:
    """What is not the library's own error, such as a worker's death, may not happen again."""
    status = next((status for kind, status in _FAILURES.items() if isinstance(error, kind)), "crashed")
    return {
        "status": status,
        "error": tidy(f"{type(error).__name__}: {error}" if status == "crashed" else error),
    }


def worth_repeating(row: Row, axioms: Iterable[str], time_limit: float | None) -> bool:
    """Whether the same file might give a better row now."""
    unknown = not row["error"] and any(row[axiom] is None for axiom in axioms)
    more_time = row["time_limit"] is not None and (time_limit is None or time_limit > row["time_limit"])
    return row["status"] == "crashed" or (more_time and (unknown or row["status"] in ("bounded", "timeout")))


def _of_ranking(result: Ranking) -> dict[str, Any]:
    return {"ranking": list(result.ranking), "score": json_number(result.disagreement)}


def _of_committee(result: Committee | Funding) -> dict[str, Any]:
    """The projects that a budget buys stand in for a committee."""
    verdicts = {name: verdict.holds for name, verdict in result.axioms.items()}
    return {
        "seats": result.seats if isinstance(result, Committee) else len(result.funded),
        "committee": list(chosen_in(result)),
        "score": _number(result.score),
        **verdicts,
    }


def _number(value: Number | None) -> float | None:
    return None if value is None else json_number(value)
