"""How firm an outcome is: the same request, run again on samples of its input."""

import dataclasses
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from fractions import Fraction

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.profile import Input, Profile
from consensus.profile.scored import ScoredList
from consensus.results import Committee, Decision, Ranking
from consensus.results.shortlist import Shortlist
from consensus.results.studies import Stability
from consensus.study.draws import Draws
from consensus.study.jobs import Listing, Ordering, Selecting, winners_of
from consensus.study.recounts import Job, Tally, recounts

_USUAL_TOP = 3
_RECOUNT_SHARE = 0.05  # of the time limit, so that even a hard search gets a score of samples


def stability(
    result: Decision,
    *,
    samples: int = 1000,
    seed: int = 0,
    top: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
) -> Stability:
    """Each candidate's chance of winning; or, in a ranking, their 95% interval and chance of the `top`.

    Voters, judges or games are drawn again with repeats, and "adjusted-mean" draws from its fitted model.
    On a scored list with criteria, their weights vary. Each recount has the result's rule and options, and
    breaks ties by lot.

    Args:
        result: A ranking, a committee or a shortlist.
        samples: How many times to count again.
        seed: The seed of the draws.
        top: For a ranking, how many first places to give the chance of; by default, 3.
        time_limit: The recounts stop after this many seconds. One recount may use a twentieth of that.
        executor: Where to count, such as `workers(4)`; by default, in this process.

    >>> landslide = cs.rank(RankedProfile.from_orders({("Ash", "Elm"): 90, ("Elm", "Ash"): 10}), "borda")
    >>> stability(landslide, samples=50, top=1).intervals
    {'Ash': (1, 1), 'Elm': (2, 2)}
    """
    check_sampling(result.profile, samples, seed, top)
    if top is not None and not isinstance(result, Ranking):
        raise InputError("only a ranking has top places to choose", f"Leave out {option('top')}.")
    recorded: dict[str, object] = {"samples": samples, "seed": seed, "time_limit": time_limit}
    seconds = time_limit and time_limit * _RECOUNT_SHARE
    if isinstance(result, Shortlist) and isinstance(result.profile, ScoredList):
        from consensus.study.weighting import over_weights

        with Deadline(time_limit) as deadline:
            return dataclasses.replace(
                over_weights(result, samples, seed, seconds, deadline), recorded=recorded
            )

    profile = Profile.required(result.profile, "stability")
    counted = result.basis if isinstance(result, Shortlist) else result
    if not isinstance(counted, Decision):
        raise InputError("no rule made the ranking under this shortlist", "So it cannot be counted again.")
    draws = Draws.of(profile, dataclasses.replace(counted.request, axioms=()).within(seconds))
    if isinstance(result, Ranking):
        top = recorded["top"] = top or max(1, min(_USUAL_TOP, len(profile.candidates) - 1))
    chosen = result.ranking[:top] if isinstance(result, Ranking) else winners_of(result)
    tally = Tally(len(profile.candidates), samples)
    with Deadline(time_limit) as deadline:
        for recount in recounts(_job(result, draws, len(chosen), seconds), seed, samples, executor, deadline):
            tally.add(recount)
    tally.check()

    names = profile.candidates
    wins = tally.wins.tolist()
    shares = {count: Fraction(count, tally.done) for count in set(wins)}
    places = dict(zip(names, tally.places.intervals(), strict=True)) if tally.places else None
    scores = None
    if tally.scores:
        ranges = zip(names, tally.scores.intervals(), strict=True)
        scores = {name: (low, high) for name, (low, high) in ranges if not math.isnan(low + high)}
    return Stability(
        profile=profile,
        recorded=recorded,
        remarks=(*_notes(draws), *tally.notes()),
        outcome=result,
        varied=draws.varied,
        samples=tally.done,
        seed=seed,
        top=result.seats if isinstance(result, Committee) else len(chosen),
        chosen=chosen,
        chances=dict(zip(names, map(shares.__getitem__, wins), strict=True)),
        intervals=places,
        score_intervals=scores,
    )


def check_sampling(profile: Input | None, samples: int = 1, seed: int = 0, top: int | None = None) -> None:
    if samples < 1 or seed < 0:
        raise InputError(f"cannot draw {samples} samples from seed {seed}", "Give 1 or more, and 0 or more.")
    if top is not None and profile is not None and not 1 <= top <= len(profile.candidates):
        raise InputError(
            f"there is no top {top}", f"Give {option('top')} from 1 to {len(profile.candidates)}."
        )


def _job(result: Decision, draws: Draws, top: int, seconds: float | None) -> Job:
    if isinstance(result, Shortlist):
        return Listing.of(result, draws, seconds)
    return Ordering(draws, top) if isinstance(result, Ranking) else Selecting(draws)


def _notes(draws: Draws) -> Iterator[Note]:
    if draws.profile.are_stakes:
        yield Note("ballots-resampled", "Each voter is drawn with their whole stake.")
    if draws.varied == "judge-weights":
        text = "A candidate with few reviews varies little here, so the doubt about them is understated."
        yield Note("few-reviews", text)
