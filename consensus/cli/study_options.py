"""Options for work that takes many runs. The studies are imported only when one is asked for."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from consensus.cli.options import together
from consensus.core.errors import ConsensusError, InputError
from consensus.core.notes import Note
from consensus.profile import Input
from consensus.results import Decision, Ranking, Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

parallel = together(
    click.option("--workers", type=int, metavar="N", help="Processes for many runs.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead."),
)
samples = click.option(
    "--samples", type=int, metavar="N", help="How many recounts --stability makes.  [default: 1000]"
)
resampling = together(
    click.option("--stability", is_flag=True, help="Recount voters drawn at random, to see how firm it is."),
    samples,
    click.option(
        "--seed", metavar="N", help="The seed for --stability (0 by default), or for the draw from a lottery."
    ),
)
top = click.option(
    "--top",
    type=int,
    metavar="K",
    help="With --stability: give each one's chance of the top K.  [default: 3]",
)
frontier = click.option(
    "--frontier", is_flag=True, help="Show what each parity limit costs, down to the least."
)


class Asked:
    """The options above, taken out of a command's, so that the rest are its rule's."""

    def __init__(
        self, options: dict[str, Any], *, shares_work: bool = False, rule_takes_seed: bool = False
    ) -> None:
        self._time_limit = options["time_limit"]
        self.stability, self._frontier = options.pop("stability", False), options.pop("frontier", False)
        self.sharing = _taken(options, "workers", "scheduler")
        self._sampling = _taken(options, "samples", "top")
        if "seed" in options and (self.stability or not rule_takes_seed):
            self._sampling["seed"] = options["seed"] if rule_takes_seed else options.pop("seed")
        needless = [*self._sampling, *(() if shares_work else self.sharing)]
        if needless and not self.stability:
            raise InputError(f"--{needless[0]} goes with --stability", "Add that, or leave this out.")

    @contextmanager
    def executor(self) -> Iterator["Executor"]:
        from consensus import study

        if "scheduler" in self.sharing:
            import logging

            logging.disable(logging.ERROR)  # Dask logs tracebacks for what then ends in one clear error
        with study.workers(self.sharing.get("workers"), scheduler=self.sharing.get("scheduler")) as executor:
            yield executor

    def outcome_and_studies(self, profile: Input | None, count: Callable[[], Decision]) -> list[Result]:
        """Whatever would stop a study is found before the count, if the input has been read."""
        if not (self.stability or self._frontier):
            return [count()]
        from consensus import study
        from consensus.study.resampling import check_sampling

        if "seed" in self._sampling:
            self._sampling["seed"] = _whole(self._sampling["seed"])
        check_sampling(profile, **self._sampling)
        if self._frontier and profile is not None and not profile.attributes:
            raise InputError("--frontier needs the candidates' attributes", "Give a table with --candidates.")
        with self.executor() as executor:
            outcome, limit = count(), self._time_limit
            studies: dict[str, Callable[[], Result]] = {}
            if self._frontier and isinstance(outcome, Ranking):
                studies["--frontier"] = partial(study.frontier, outcome, time_limit=limit)
            if self.stability:
                studies["--stability"] = partial(
                    study.stability, outcome, executor=executor, time_limit=limit, **self._sampling
                )
            return _with_studies(outcome, studies)


def _with_studies(outcome: Result, studies: dict[str, Callable[[], Result]]) -> list[Result]:
    """A study that fails must not lose the count."""
    results = []
    for flag, work in studies.items():
        try:
            results.append(work())
        except ConsensusError as error:
            note = Note("no-study", f"There is nothing to show for {flag}: {error}")
            outcome = dataclasses.replace(outcome, remarks=(*outcome.remarks, note))
    return [outcome, *results]


def _whole(seed: str | int) -> int:
    try:
        return int(seed)
    except ValueError:
        raise InputError(f"--stability cannot draw from the seed '{seed}'", "Give a whole number.") from None


def _taken(options: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: options.pop(key) for key in keys if key in options}
