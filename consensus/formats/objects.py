"""Profiles of other libraries, known by their attributes so that none of them is imported."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import told_apart
from consensus.formats import preflib
from consensus.formats.kinds import refuse_top_of_approvals
from consensus.formats.options import Options, Parsed
from consensus.formats.source import Source
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.sheet import ScoreSheet


class _WithCandidates(Protocol):
    """A profile of abcvoting, pref_voting or VoteKit."""

    @property
    def candidates(self) -> Any: ...


class _PrefLibInstance(Protocol):
    @property
    def alternatives_name(self) -> Any: ...


Foreign: TypeAlias = _WithCandidates | _PrefLibInstance


def is_foreign(given: object) -> bool:
    return not hasattr(given, "columns") and any(hasattr(given, name) for name in _READERS)


def read(given: Any, options: Options) -> Parsed:
    reader = next(reader for name, reader in _READERS.items() if hasattr(given, name))
    return Parsed(reader(given, options))


def _abcvoting(profile: Any, options: Options) -> Profile:
    refuse_top_of_approvals(options)
    names = _names(dict(enumerate(profile.cand_names)))
    ballots = [[names[number] for number in voter.approved] for voter in profile]
    weights = [voter.weight for voter in profile]
    return ApprovalProfile.from_sets(ballots, weights=weights, candidates=list(names.values()))


def _pref_voting(profile: Any, options: Options) -> Profile:
    """A `Profile` has lists of candidates, and a `ProfileWithTies` has a rank for each."""
    if not hasattr(profile, "rankings_counts"):
        raise InputError(f"cannot read pref_voting's {type(profile).__name__}", "Give a profile of rankings.")
    names = _names({candidate: profile.cmap[candidate] for candidate in profile.candidates})
    rankings, counts = profile.rankings_counts
    orders = [
        _tiers(ranking.rmap, names) if hasattr(ranking, "rmap") else [names[each] for each in ranking]
        for ranking in rankings
    ]
    # With ties, pref_voting compares an unranked candidate with no one unless it is told to.
    is_last = getattr(profile, "using_extended_strict_preference", True)
    return RankedProfile.from_orders(
        orders,
        weights=list(counts),
        candidates=list(names.values()),
        unranked="last" if is_last else "ignore",
    )


def _tiers(ranks: Mapping[Any, Any], names: Mapping[Any, str]) -> list[list[str]]:
    tiers: dict[Any, list[str]] = {}
    for candidate, rank in ranks.items():
        if rank is not None:
            tiers.setdefault(rank, []).append(names[candidate])
    return [tiers[rank] for rank in sorted(tiers)]


def _votekit(profile: Any, options: Options) -> Profile:
    ballots, names = profile.ballots, list(map(str, profile.candidates))
    weights = [ballot.weight for ballot in ballots]
    if any(getattr(ballot, "scores", None) for ballot in ballots):
        # VoteKit leaves out the scores that are 0.
        scores = [
            [float((ballot.scores or {}).get(name, 0)) for name in profile.candidates] for ballot in ballots
        ]
        return ScoreSheet.from_scores(scores, weights=weights, candidates=names)
    orders = [[list(map(str, tier)) for tier in ballot.ranking or () if tier] for ballot in ballots]
    return RankedProfile.from_orders(orders, weights=weights, candidates=names)


def _preflibtools(instance: Any, options: Options) -> Profile:
    """As the text of its file, so that categories and ties mean what they do there."""
    if not hasattr(instance, "multiplicity"):
        raise InputError("this PrefLib instance holds no ballots", "Give an ordinal or a categorical one.")
    numbers = {id_: number for number, id_ in enumerate(instance.alternatives_name, 1)}
    categories = getattr(instance, "categories_name", None)
    lines = [f"# TITLE: {instance.title}", f"# DATA TYPE: {'toi' if categories is None else 'cat'}"]
    lines += _numbered("ALTERNATIVE NAME", instance.alternatives_name.values())
    lines += _numbered("CATEGORY NAME", (categories or {}).values())
    for order, count in instance.multiplicity.items():
        tiers = (",".join(str(numbers.get(id_, 0)) for id_ in tier) for tier in order)
        lines.append(f"{count}: " + ",".join(f"{{{tier}}}" for tier in tiers))
    text = "\n".join(line.replace("\n", " ") for line in lines)
    return preflib.read(Source.of_text(text), options).profile


def _numbered(key: str, values: Iterable[object]) -> list[str]:
    return [f"# {key} {number}: {value}" for number, value in enumerate(values, 1)]


def _names(names: Mapping[Any, object]) -> dict[Any, str]:
    return dict(zip(names, told_apart(list(map(str, names.values())), names), strict=True))


_READERS = {
    "cmap": _pref_voting,
    "cand_names": _abcvoting,
    "candidates_cast": _votekit,
    "alternatives_name": _preflibtools,
}
