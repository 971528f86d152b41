"""How firm an outcome is: the same rule, run again on voters drawn with replacement (Efron's bootstrap)."""

import dataclasses
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus import run
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints, exact_type
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.core.workers import WORTH_SHARING, finished, result_of
from consensus.profile import Input, Profile
from consensus.profile.weights import Weights
from consensus.request import Request, RuleSettings, TiePolicy
from consensus.results import Committee, Ranking
from consensus.results.studies import Stability

_USUAL_TOP = 3
_MOST_HEADS = 2**62  # that can be drawn
_TAIL = 0.025  # on each side of the interval
_RECOUNT_SHARE = 0.05  # of the time limit, so that even a hard search gets a score of samples
_BATCH_SECONDS = 0.2  # long beside the cost of sending a task, and short beside a time limit


class _Batch(NamedTuple):
    profile: Profile
    request: Request[RuleSettings]
    seed: int
    samples: range
    seconds: float | None = None


class _Recount(NamedTuple):
    outcome: Ints | None  # each candidate's place, or the winners; None if there was no outcome
    proven: bool
    possible: bool = True


def stability(
    result: Ranking | Committee,
    *,
    samples: int = 1000,
    seed: int = 0,
    top: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
) -> Stability:
    """Each candidate's chance of a seat; or, in a ranking, their 95% interval and chance of the `top`.

    Each recount has the result's rule and options, and breaks ties by lot.

    Args:
        result: A ranking or a committee.
        samples: How many times to count again.
        seed: The seed of the draws.
        top: For a ranking, how many first places to give the chance of; by default, 3.
        time_limit: The recounts stop after this many seconds. One recount may use a twentieth of that.
        executor: Where to count, such as `workers(4)`; by default, in this process.

    >>> landslide = cs.rank(RankedProfile.from_orders({("Ash", "Elm"): 90, ("Elm", "Ash"): 10}), "borda")
    >>> stability(landslide, samples=50, top=1).intervals
    {'Ash': (1, 1), 'Elm': (2, 2)}
    """
    profile, ranks = Profile.required(result.profile, "stability"), isinstance(result, Ranking)
    check_sampling(profile, samples, seed, top)
    if top is not None and not ranks:
        raise InputError("a committee has seats, and no top places", f"Leave out {option('top')}.")
    request = dataclasses.replace(result.request, axioms=()).within(
        time_limit and time_limit * _RECOUNT_SHARE
    )
    whole = _Batch(dataclasses.replace(profile), request, seed, range(samples))  # a copy, without its caches
    with Deadline(time_limit) as deadline:
        recounts = _recounts(whole, executor, deadline)
    outcomes = np.array([recount.outcome for recount in recounts if recount.outcome is not None])
    if not len(outcomes):
        raise OutOfTimeError(f"time ran out before any recount was done. Raise {option('time_limit')}.")

    size, intervals = len(profile.candidates), None
    if isinstance(result, Ranking):
        top = top or max(1, min(_USUAL_TOP, size - 1))
        successes = (outcomes <= top).sum(axis=0)
        lows = np.quantile(outcomes, _TAIL, axis=0, method="lower").tolist()
        highs = np.quantile(outcomes, 1 - _TAIL, axis=0, method="higher").tolist()
        intervals = dict(zip(profile.candidates, zip(lows, highs, strict=True), strict=True))
    else:
        top, successes = result.seats, np.bincount(outcomes.ravel(), minlength=size)
    recorded: dict[str, object] = {"samples": samples, "seed": seed, "time_limit": time_limit}
    return Stability(
        profile=profile,
        recorded=recorded | {"top": top} if ranks else recorded,
        remarks=tuple(_notes(profile, samples, len(outcomes), recounts)),
        outcome=result,
        samples=len(outcomes),
        seed=seed,
        top=top,
        successes=dict(zip(profile.candidates, successes.tolist(), strict=True)),
        intervals=intervals,
    )


def check_sampling(profile: Input, samples: int = 1, seed: int = 0, top: int | None = None) -> None:
    if samples < 1 or seed < 0:
        raise InputError(f"cannot draw {samples} samples from seed {seed}", "Give 1 or more, and 0 or more.")
    if top is not None and not 1 <= top <= len(profile.candidates):
        raise InputError(
            f"there is no top {top}", f"Give {option('top')} from 1 to {len(profile.candidates)}."
        )


def resampled(profile: Profile, random: np.random.Generator) -> Profile:
    """As many voters again, drawn with replacement."""
    if profile.scale == 1 and not profile.are_stakes and not profile.counts.dtype.hasobject:
        return profile.reweighted(random.multinomial(profile.total, profile.counts / profile.total), 1)
    ballots, weights = profile.unmerged
    heads = np.ones(len(weights), np.int64)
    if not profile.are_stakes:  # a weight of 900.5 is about 900 voters, and one of 0.9 is one
        heads = np.clip(
            np.rint(weights.astype(float) / profile.scale), 1, _MOST_HEADS // len(weights)
        ).astype(np.int64)
    draws = random.multinomial(heads.sum(), heads / heads.sum())
    dtype = exact_type(int(weights.max()) * int(heads.sum()))
    counts = np.zeros(profile.ballots.size, dtype)
    np.add.at(counts, ballots, weights.astype(dtype) * draws // heads)
    return profile.reweighted(Weights.fitted(counts, profile.scale).counts, profile.scale)


def _recounts(whole: _Batch, executor: Executor | None, deadline: Deadline) -> list[_Recount]:
    """A first recount shows how to share out the rest. Each has its own seed, so that changes nothing."""
    started = time.perf_counter()
    recounts = _recount(whole._replace(samples=whole.samples[:1]))
    seconds, rest = time.perf_counter() - started, whole.samples[1:]
    size = max(1, int(_BATCH_SECONDS / max(seconds, 1e-4)))
    batches = (
        whole._replace(samples=rest[start : start + size], seconds=deadline.seconds_left)
        for start in range(0, len(rest), size)
    )
    for _, future in finished(executor if seconds * len(rest) > WORTH_SHARING else None, _recount, batches):
        recounts += result_of(future)
        report(Progress(f"Recounted {len(recounts):,} of {len(whole.samples):,} samples"))
        if deadline.passed:
            break
    return recounts


def _recount(batch: _Batch) -> list[_Recount]:
    """A batch was sized by the first sample. If these prove far slower, it ends at the time limit."""
    deadline, recounts = Deadline(batch.seconds), list[_Recount]()
    for number in batch.samples:
        if not (recounts and deadline.passed):
            recounts.append(_sample(batch, number))
    return recounts


def _sample(batch: _Batch, number: int) -> _Recount:
    profile = resampled(batch.profile, np.random.default_rng([batch.seed, number]))
    # A fixed tie-break would hand every close call to the same candidate.
    request = dataclasses.replace(batch.request, ties=TiePolicy(f"random:{batch.seed}.{number}"))
    if request.settings.threshold is not None:  # it must stay the same share of the valid votes
        threshold = Fraction(request.settings.threshold) * profile.valid / batch.profile.valid
        request = dataclasses.replace(
            request, settings=dataclasses.replace(request.settings, threshold=threshold or None)
        )
    try:
        result = run.run(profile, request)
    except OutOfTimeError:
        return _Recount(None, proven=False)
    except InfeasibleError:  # whether the quotas allow an axiom depends on the ballots
        return _Recount(None, proven=True, possible=False)
    if isinstance(result, Ranking):
        outcome = np.argsort(result.order).astype(np.int32) + 1
    else:
        outcome = np.array(profile.roster.numbers(result.committee))
    return _Recount(outcome, result.status != "bounded")


def _notes(profile: Profile, asked: int, done: int, recounts: list[_Recount]) -> Iterator[Note]:
    if profile.are_stakes:
        yield Note("ballots-resampled", "Each voter is drawn with their whole stake.")
    if impossible := sum(not each.possible for each in recounts):
        text = (
            f"In {counted(impossible, 'sample')}, left out here, no committee met the quotas and the axiom."
        )
        yield Note("samples-impossible", text)
    if done + impossible < asked:
        yield Note(
            "fewer-samples", f"It stopped after {done:,} of {asked:,} samples (see {option('time_limit')})."
        )
    if unproven := sum(each.outcome is not None and not each.proven for each in recounts):
        yield Note(
            "samples-bounded", f"In {counted(unproven, 'sample')}, the search stopped short of a proof."
        )
