"""Several rules on one election."""

import dataclasses
import math
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Unpack

from consensus.core.deadline import Deadline
from consensus.core.errors import ConsensusError
from consensus.core.notes import Note, listed
from consensus.core.progress import Progress, report
from consensus.core.workers import WORTH_SHARING, finished, result_of, shares_work
from consensus.profile import Profile
from consensus.results.comparisons import Comparison, Trial
from consensus.run.asking import Given, as_input
from consensus.study.plan import Plan, PlanKeywords, Rules


def compare(
    profile: Given, rules: Rules = (), *, executor: Executor | None = None, **options: Unpack[PlanKeywords]
) -> Comparison:
    """Run several rules on one election. A rule that fails gives its error, and stops no other.

    Args:
        profile: The election, or a path or a frame that holds it.
        rules: Names or functions; by default, every rule that suits the ballots. A ranking rule elects its
            top k if there are seats, and otherwise ranks. A budget gets the rules of `fund`.
        executor: Where to run them, such as `workers(4)`; by default, in this process.
        **options: Any of `seats`, `axioms`, `quotas`, `sitting`, `parity`, `protect`, `tie_break`,
            `all_tied`, `time_limit`, `gap` and the rules' own settings, as for `elect`, `rank` and `fund`.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 3, ("Elm", "Fir", "Ash"): 2})
    >>> {rule: result.ranking[0] for rule, result in compare(votes, "kemeny,borda").results.items()}
    {'kemeny': 'Ash', 'borda': 'Elm'}
    """
    profile = Profile.required(as_input(profile), "compare")
    plan = Plan.of(rules, **options).suiting(profile)
    done = {trial.rule: trial for trial in _trials(plan, profile, executor)}
    ordered = tuple(done[rule] for rule in plan.rule_names if rule in done)
    skipped = [rule for rule in plan.rule_names if rule not in done]
    stopped = [Note("interrupted", f"Stopped before counting by {listed(skipped)}.")] if skipped else []
    outcomes = [trial.outcome for trial in ordered if not isinstance(trial.outcome, ConsensusError)]
    if not outcomes:
        assert isinstance(ordered[0].outcome, ConsensusError)
        raise ordered[0].outcome
    return Comparison(
        profile=outcomes[0].profile,
        recorded={
            "rules": plan.rule_names,
            "axioms": plan.axiom_names,
            "time_limit": plan.limits.time_limit,
            **plan.options,
        },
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
