"""All the contests of one meeting."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from consensus.core.names import Roster
from consensus.core.notebook import html_table
from consensus.core.version import __version__
from consensus.profile.provenance import Turnout
from consensus.results.base import Result
from consensus.results.committee import Committee
from consensus.results.frames import Backend, as_frame
from consensus.results.motion import Motion
from consensus.results.turnout import turnout_keys


class Contest(NamedTuple):
    question: str
    result: Any  # a Committee or a Motion, as its question asks

    @property
    def summary(self) -> str:
        """What was decided, in a few words."""
        result: Result = self.result
        if isinstance(result, Motion):
            return "Carried" if result.carried else "Not carried"
        assert isinstance(result, Committee)
        return "; ".join([*(result.order_elected or result.committee), *["(vacant)"] * result.vacant])


@dataclass(frozen=True, kw_only=True, eq=False)
class Meeting:
    """The results of a meeting. Below the `quorum` of counted ballots, it has no `contests`."""

    title: str | None
    date: datetime.date | None
    turnout: Turnout
    quorum: int | None
    contests: tuple[Contest, ...]

    @property
    def quorate(self) -> bool:
        return self.turnout.counted >= (self.quorum or 0)

    def __getitem__(self, question: str) -> Any:
        """The result of one contest."""
        results = dict(self.contests)
        questions = Roster(list(results), "question")
        return results[questions.names[questions.number(question)]]

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each contest."""
        for contest in self.contests:
            profile = contest.result.profile
            yield {"question": contest.question, "outcome": contest.summary, "sha256": profile.sha256}
        if not self.contests:
            yield {"question": None, "outcome": "No quorum", "sha256": None}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The outcomes as a data frame.

        Args:
            backend: The library that makes the frame, which must be installed.

        >>> list(cs.meeting("elections/agm.toml").to_frame()["question"])
        ['Chair', 'Board', 'Motion 1']
        """
        return as_frame(self.rows(), backend)

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that the command prints."""
        return {
            "title": self.title,
            "date": self.date and self.date.isoformat(),
            "turnout": turnout_keys(self.turnout),
            "quorum": self.quorum,
            "quorate": self.quorate,
            "contests": [{"question": question} | result.to_dict() for question, result in self.contests],
            "notes": [
                {"code": note.code, "text": f"{question}: {note.text}"}
                for question, result in self.contests
                for note in result.notes
            ],
            "version": __version__,
            "options": {},
        }

    def _repr_html_(self) -> str:
        return html_table(self.title or "Meeting", self.rows())
