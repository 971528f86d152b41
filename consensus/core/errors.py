"""The one family of exceptions that the library raises."""

from fractions import Fraction


class ConsensusError(Exception):
    """Anything that stops the library from giving an outcome."""


class InputError(ConsensusError, ValueError):
    """Ballots or options that cannot be used: what is wrong, where, and what to do."""

    def __init__(
        self, problem: str, remedy: str = "", file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(problem, remedy, file, line)
        self.problem, self.remedy, self.file, self.line = problem, remedy, file, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}{': ' if place else ''}{self.problem}. {self.remedy}".rstrip()


class InfeasibleError(ConsensusError):
    """It is proven that no outcome meets the constraints.

    For a parity limit, `least_parity` is the least one that can be met. For quotas, `conflict` is a
    minimal set of them that cannot all be.
    """

    def __init__(
        self, message: str, least_parity: Fraction | None = None, conflict: tuple[str, ...] = ()
    ) -> None:
        super().__init__(message)
        self.least_parity, self.conflict = least_parity, conflict


class OutOfTimeError(ConsensusError):
    """The time limit passed before there was any outcome to give."""
