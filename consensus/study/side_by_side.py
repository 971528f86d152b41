"""Several rules on one election."""

import dataclasses
import math
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from typing import Any

from consensus.core.deadline import Deadline
from consensus.core.errors import ConsensusError
from consensus.core.notes import Note, listed
from consensus.core.progress import Progress, report
from consensus.profile import Profile
from consensus.results.comparisons import Comparison, Trial
from consensus.study.plan import Plan
from consensus.study.workers import WORTH_SHARING, finished, result_of, shares_work


def compare(
    profile: Profile, rules: str | Iterable[str] = (), *, executor: Executor | None = None, **options: Any
) -> Comparison:
    """The outcome of each rule; by default, of all that suit the ballots. A rule that fails gives its error.

    The options are `seats`, `axioms`, `quotas`, `sitting`, `parity`, `protect`, `tie_break`, `gap` and
    `time_limit`. A ranking rule elects its top k if there are seats, and otherwise ranks.

    >>> from consensus.profile import RankedProfile
    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 3, ("Elm", "Fir", "Ash"): 2})
    >>> {rule: result.ranking[0] for rule, result in compare(votes, "kemeny,borda").results.items()}
    {'kemeny': 'Ash', 'borda': 'Elm'}
    """
    plan = Plan.of(rules, **options).suiting(profile)
    ordered = tuple(sorted(_trials(plan, profile, executor), key=lambda trial: plan.rules.index(trial.rule)))
    skipped = [rule for rule in plan.rules if rule not in {trial.rule for trial in ordered}]
    stopped = [Note("interrupted", f"Stopped before counting by {listed(skipped)}.")] if skipped else []
    outcomes = [trial.outcome for trial in ordered if not isinstance(trial.outcome, ConsensusError)]
    if not outcomes:
        assert isinstance(ordered[0].outcome, ConsensusError)
        raise ordered[0].outcome
    return Comparison(
        profile=outcomes[0].profile,
        options={"rules": plan.rules, "axioms": plan.axioms, "time_limit": plan.time_limit, **plan.options},
        remarks=(*dict.fromkeys(note for outcome in outcomes for note in outcome.remarks), *stopped),
        trials=ordered,
    )


def _trials(plan: Plan, profile: Profile, executor: Executor | None) -> Iterator[Trial]:
    """Here while the rules are quick, and by the executor once they have taken long enough to pay for it."""
    tasks = ((dataclasses.replace(plan, rules=(rule,)), profile) for rule in plan.rules)
    sharing_from = time.monotonic() + (WORTH_SHARING if shares_work(executor) else math.inf)

    def trials() -> Iterator[Trial]:
        while time.monotonic() < sharing_from and (task := next(tasks, None)):
            yield _trial(task)
        yield from (result_of(future) for _, future in finished(executor, _trial, tasks))

    with Deadline(None) as deadline:  # which only Ctrl-C spends
        for number, trial in enumerate(trials(), 1):
            yield trial
            report(Progress(f"Counted by {number} of {len(plan.rules)} rules"))
            if deadline.passed:
                return


def _trial(task: tuple[Plan, Profile]) -> Trial:
    plan, profile = task
    return next(plan.trials(profile))
