"""How firm an outcome is: the same rule, run again on voters drawn with replacement (Efron's bootstrap)."""

import dataclasses
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from consensus import run
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints, exact_type
from consensus.core.progress import Progress, report
from consensus.profile import Input, Profile
from consensus.results import Committee, Ranking
from consensus.results.studies import Stability
from consensus.study.workers import WORTH_SHARING, finished, result_of

_USUAL_TOP = 3
_TAIL = 0.025  # on each side of the interval
_RECOUNT_SHARE = 0.05  # of the time limit, so that even a hard search gets a score of samples
_BATCH_SECONDS = 0.2  # long beside the cost of sending a task, and short beside a time limit


class _Batch(NamedTuple):
    profile: Profile
    rule: str
    options: Mapping[str, Any]
    ranks: bool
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

    The recounts have the result's rule and options, share the time limit, and break ties by lot.

    >>> from consensus.profile import RankedProfile
    >>> landslide = run.rank(RankedProfile.from_orders({("Ash", "Elm"): 90, ("Elm", "Ash"): 10}), "borda")
    >>> stability(landslide, samples=50, top=1).intervals
    {'Ash': (1, 1), 'Elm': (2, 2)}
    """
    profile, ranks = Profile.required(result.profile, "stability"), isinstance(result, Ranking)
    check_sampling(profile, samples, seed, top)
    if top is not None and not ranks:
        raise InputError("a committee has seats, and no top places", "Leave out `top`.")
    options: dict[str, Any] = {k: v for k, v in result.options.items() if k not in ("all_tied", "axioms")}
    options["time_limit"] = time_limit and time_limit * _RECOUNT_SHARE
    whole = _Batch(dataclasses.replace(profile), result.rule, options, ranks, seed, range(samples))
    with Deadline(time_limit) as deadline:
        recounts = _recounts(whole, executor, deadline)
    outcomes = np.array([recount.outcome for recount in recounts if recount.outcome is not None])
    if not len(outcomes):
        raise OutOfTimeError("time ran out before any recount was done. Raise --time-limit.")

    size, intervals = len(profile.candidates), None
    if isinstance(result, Ranking):
        top = top or max(1, min(_USUAL_TOP, size - 1))
        successes = (outcomes <= top).sum(axis=0)
        lows = np.quantile(outcomes, _TAIL, axis=0, method="lower").tolist()
        highs = np.quantile(outcomes, 1 - _TAIL, axis=0, method="higher").tolist()
        intervals = dict(zip(profile.candidates, zip(lows, highs, strict=True), strict=True))
    else:
        top, successes = result.seats, np.bincount(outcomes.ravel(), minlength=size)
    return Stability(
        profile=profile,
        options={
            "samples": samples,
            "seed": seed,
            "time_limit": time_limit,
            **({"top": top} if ranks else {}),
        },
        remarks=tuple(_notes(profile, samples, len(outcomes), recounts)),
        outcome=result,
        samples=len(outcomes),
        top=top,
        successes=dict(zip(profile.candidates, successes.tolist(), strict=True)),
        intervals=intervals,
    )


def check_sampling(profile: Input, samples: int = 1, seed: int = 0, top: int | None = None) -> None:
    if samples < 1 or seed < 0:
        raise InputError(f"cannot draw {samples} samples from seed {seed}", "Give 1 or more, and 0 or more.")
    if top is not None and not 1 <= top <= len(profile.candidates):
        raise InputError(f"there is no top {top}", f"Give --top from 1 to {len(profile.candidates)}.")


def resampled(profile: Profile, random: np.random.Generator) -> Profile:
    """As many voters again, drawn with replacement."""
    size = profile.ballots.size
    if _counts_heads(profile):
        counts = random.multinomial(profile.total, profile.counts / profile.total)
    else:
        draws = np.bincount(random.integers(size, size=size), minlength=size)
        counts = profile.counts.astype(exact_type(int(profile.counts.max()) * size)) * draws
    return profile.reweighted(counts, profile.scale)


def _counts_heads(profile: Profile) -> bool:
    """Whether a ballot's weight is a number of voters, as far as can be told."""
    return profile.scale == 1 and not profile.counts.dtype.hasobject and not profile.are_stakes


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
    options = {**batch.options, "tie_break": f"random:{batch.seed}.{number}"}
    if options.get("threshold") is not None:  # it must stay the same share of the valid votes
        options["threshold"] = Fraction(options["threshold"]) * profile.valid / batch.profile.valid or None
    try:
        if batch.ranks:
            ranking = run.rank(profile, batch.rule, **options)
            return _Recount(np.argsort(ranking.order).astype(np.int32) + 1, ranking.status != "bounded")
        elected = run.elect(profile, batch.rule, **options)
        return _Recount(np.array(profile.roster.numbers(elected.committee)), elected.status != "bounded")
    except OutOfTimeError:
        return _Recount(None, proven=False)
    except InfeasibleError:  # whether the quotas allow an axiom depends on the ballots
        return _Recount(None, proven=True, possible=False)


def _notes(profile: Profile, asked: int, done: int, recounts: list[_Recount]) -> Iterator[Note]:
    if not _counts_heads(profile):
        text = "The weights are not head counts, so each distinct ballot is drawn whole, with its weight."
        yield Note("ballots-resampled", text)
    if impossible := sum(not each.possible for each in recounts):
        text = (
            f"In {counted(impossible, 'sample')}, left out here, no committee met the quotas and the axiom."
        )
        yield Note("samples-impossible", text)
    if done + impossible < asked:
        yield Note("fewer-samples", f"It stopped after {done:,} of {asked:,} samples (see --time-limit).")
    if unproven := sum(each.outcome is not None and not each.proven for each in recounts):
        yield Note(
            "samples-bounded", f"In {counted(unproven, 'sample')}, the search stopped short of a proof."
        )
