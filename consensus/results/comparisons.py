"""Several rules on one election, or on many."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from consensus.core.errors import ConsensusError
from consensus.core.names import Names
from consensus.core.notebook import html_table
from consensus.core.notes import Note, counted
from consensus.core.version import __version__
from consensus.request import Entry
from consensus.results.base import Result
from consensus.results.committee import Committee
from consensus.results.frames import Backend, as_frame
from consensus.results.funding import Funding
from consensus.results.ranking import Ranking

Row: TypeAlias = dict[str, Any]
Outcome: TypeAlias = Ranking | Committee | Funding


class Trial(NamedTuple):
    rule: str
    outcome: Outcome | ConsensusError
    seconds: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Result):
    """What each rule made of one election."""

    trials: tuple[Trial, ...] = field(repr=False)

    @property
    def results(self) -> dict[str, Any]:
        """By rule: a `Committee` if there were seats, a `Funding` for a budget, or else a `Ranking`."""
        return {rule: end for rule, end, _ in self.trials if not isinstance(end, ConsensusError)}

    @property
    def errors(self) -> dict[str, ConsensusError]:
        return {rule: end for rule, end, _ in self.trials if isinstance(end, ConsensusError)}

    def rows(self) -> list[dict[str, object]]:
        """Under each rule, a candidate's place or whether they won. The most favoured come first."""
        columns = {rule: _standings(result) for rule, result in self.results.items()}

        def merit(name: str) -> int:
            return sum(-c[name] if isinstance(c[name], bool) else c[name] for c in columns.values())

        return [
            {"candidate": name} | {rule: column[name] for rule, column in columns.items()}
            for name in sorted(self.profile.candidates, key=merit)
        ]

    def _outcome(self) -> dict[str, Any]:
        return {
            "results": {rule: result._outcome() for rule, result in self.results.items()},
            "errors": {rule: str(error) for rule, error in self.errors.items()},
        }

    def _caption(self) -> str:
        return f"{counted(len(self.results), 'rule')} side by side"


def chosen_in(result: Outcome) -> Names:
    """The ranking, or else the winners in the listed order."""
    if isinstance(result, Ranking):
        return result.ranking
    return result.winners if isinstance(result, Funding) else result.committee


def _standings(result: Outcome) -> Mapping[str, int]:
    if isinstance(result, Ranking):
        return {name: place for place, name in enumerate(result.ranking, 1)}
    return dict.fromkeys(result.profile.candidates, False) | dict.fromkeys(chosen_in(result), True)


@dataclass(frozen=True, kw_only=True, eq=False)
class Study:
    """A row for each file and rule. If they are in the file `out`, each pass over `rows` reads it again.

    `kept` is how many of them an earlier run had left there. `private_options` is what the first file's
    `Provenance` has as `recorded`.
    """

    rows: Iterable[Row] = field(repr=False)
    files: int
    entries: tuple[Entry, ...] = field(repr=False)
    axioms: Names
    options: Mapping[str, object] = field(repr=False)
    notes: tuple[Note, ...] = field(repr=False)
    out: str | None = None
    kept: int = 0
    private_options: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    @property
    def rules(self) -> Names:
        return tuple(entry.spelling for entry in self.entries)

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The rows as a data frame, as for any other result."""
        return as_frame(self.rows, backend)

    @property
    def summary(self) -> dict[str, dict[str, int]]:
        """For each rule, on how many files it gave an outcome, agreed with the first rule, and so on."""
        return self._totals[0]

    @property
    def sha256(self) -> str:
        """Of the files' own SHA-256 sums, joined in the order of their names."""
        return self._totals[1]

    @cached_property
    def _totals(self) -> tuple[dict[str, dict[str, int]], str]:
        """Both in one pass, since reading the rows is work that the workers cannot share."""
        keys = ("outcomes", "errors", "same_as_first", "tied", "bounded", *self.axioms, "unknown")
        tallies = {rule: dict.fromkeys(keys, 0) for rule in self.rules}
        turns = {rule: number for number, rule in enumerate(tallies)}
        sums: dict[str, str] = {}
        digests: dict[str, array[int]] = defaultdict(lambda: array("q", [0] * len(tallies)))
        for row in self.rows:
            sums[row["file"]], tally = row["sha256"] or "", tallies[row["rule"]]
            tally["errors" if row["error"] else "outcomes"] += 1
            if not row["error"]:
                outcome = tuple(row["committee"] or row["ranking"] or ())
                digests[row["file"]][turns[row["rule"]]] = hash(outcome)
                tally["bounded"] += row["status"] == "bounded"
                tally["unknown"] += any(row[axiom] is None for axiom in self.axioms)
                for key in ("tied", *self.axioms):
                    tally[key] += bool(row[key])
        for number, tally in enumerate(tallies.values()):
            tally["same_as_first"] = sum(each[number] == each[0] != 0 for each in digests.values())
        return tallies, hashlib.sha256("".join(map(sums.__getitem__, sorted(sums))).encode()).hexdigest()

    def to_dict(self) -> dict[str, Any]:
        return {
            "files": self.files,
            "summary": self.summary,
            **({"out": self.out, "kept": self.kept} if self.out else {"rows": list(self.rows)}),
            "notes": [note._asdict() for note in self.notes],
            "version": __version__,
            "options": {"rules": list(self.rules), "axioms": list(self.axioms), **self.options},
            "sha256": self.sha256,
        }

    def _repr_html_(self) -> str:
        return html_table(counted(self.files, "file"), ({"rule": r} | n for r, n in self.summary.items()))
