"""Several files, such as precincts or shards, as one election."""

import dataclasses
import math
import os
from collections import Counter
from collections.abc import Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.core.numbers import exact_type
from consensus.core.options import option
from consensus.formats.named import spelled
from consensus.formats.options import Parsed
from consensus.formats.source import blamed
from consensus.profile import Profile, Provenance, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.base import Rows
from consensus.profile.provenance import Turnout
from consensus.profile.reviews import Battles
from consensus.profile.sheet import ScoreSheet
from consensus.profile.weights import Weights


def pooled(profiles: Sequence[Profile], names: Sequence[str]) -> Profile:
    """The first profile with the ballots of them all, over `names`, which must include their candidates."""
    roster, scale = Roster(names), math.lcm(*(profile.scale for profile in profiles))
    dtype = exact_type(scale * max(1, sum(profile.total for profile in profiles)))
    counts = np.concatenate([p.counts.astype(dtype) * (scale // p.scale) for p in profiles])
    cast = Cast(
        np.cumsum(np.concatenate([[0], *(p.ballots.lengths for p in profiles)])),
        np.concatenate([np.array(roster.numbers(p.candidates), "u4")[p.ballots.entries] for p in profiles]),
    )
    if any(len(profile.ballots.places) for profile in profiles):
        cast = cast._replace(tiers=np.concatenate([p.ballots.tiers for p in profiles]))
    rows = None
    if any(profile.rows or profile.are_stakes for profile in profiles):
        offsets = np.cumsum([0, *(p.ballots.size for p in profiles[:-1])])
        rows = Rows(
            np.concatenate(
                [p.unmerged.ballots + offset for p, offset in zip(profiles, offsets, strict=True)]
            ),
            np.concatenate([p.unmerged.counts.astype(dtype) * (scale // p.scale) for p in profiles]),
        )
    first = profiles[0]
    if isinstance(first, Battles) and not all(isinstance(profile, Battles) for profile in profiles):
        first = RankedProfile(
            **{field.name: getattr(first, field.name) for field in dataclasses.fields(RankedProfile)}
        )
    weighed = dataclasses.replace(
        first,
        counts=Weights.fitted(counts, scale).counts,
        scale=scale,
        are_stakes=any(profile.are_stakes for profile in profiles),
        rows=rows,
    )
    nominees = dataclasses.replace(weighed.nominees, names=tuple(names), attributes={}, costs=None)
    whole = weighed.recast(cast, nominees).with_attributes(
        {
            attribute: dict(zip(profile.candidates, values, strict=True))
            for profile in reversed(profiles)
            for attribute, values in profile.attributes.items()
        }
    )
    sheets = [profile for profile in profiles if isinstance(profile, ScoreSheet)]
    return (
        ScoreSheet.pooled(RankedProfile.required(whole, "scores"), sheets)
        if len(sheets) == len(profiles)
        else whole
    )


def same_ballots(one: Profile, other: Profile) -> bool:
    """Whether two profiles differ at most in the order of their candidates and ballots."""
    if (one.kind, set(one.candidates), one.voters) != (other.kind, set(other.candidates), other.voters):
        return False
    both = pooled([one, other], one.candidates)
    return np.array_equal(both.counts, one.counts.astype(both.counts.dtype) * (2 * both.scale // one.scale))


def one_election(files: Sequence[tuple[str, Parsed]]) -> Parsed:
    if len(files) == 1:
        return files[0][1]
    _check_no_twins(files)
    files = sorted(files, key=lambda file: not file[1].declared)
    (first_name, first), profiles = files[0], [parsed.profile for _, parsed in files]
    for name, parsed in files[1:]:
        with blamed(name):
            _check_alike(parsed, first, first_name)
    uses = Counter(name for profile in profiles for name in profile.candidates)
    names, _, spelling_notes = spelled(uses, first.profile.candidates if first.declared else ())
    checksums = [checksum for profile in profiles for checksum in profile.provenance.checksums]
    provenance = Provenance(
        title=first.profile.title if len({profile.title for profile in profiles}) == 1 else None,
        checksums=tuple(checksums) if all(profile.sha256 for profile in profiles) else (),
        notes=(*_notes(files), *spelling_notes),
        form=first.profile.provenance.form if len({p.provenance.form for p in profiles}) == 1 else None,
        question=first.profile.provenance.question,
        recorded={key: value for p in reversed(profiles) for key, value in p.provenance.recorded.items()},
        turnout=_turnout([profile.provenance.turnout for profile in profiles]),
        abstained=sum(profile.provenance.abstained for profile in profiles),
        pooled=any(profile.provenance.pooled for profile in profiles),
        file_names=tuple(os.path.basename(name) for name, _ in files),
    )
    election = dataclasses.replace(pooled(profiles, names), seats=_seats(files), provenance=provenance)
    return Parsed(election, first.declared)


def _check_no_twins(files: Sequence[tuple[str, Parsed]]) -> None:
    """PrefLib has many elections twice: as cast, and in a .toc with the unranked tied last."""
    known = {
        each: name
        for name, parsed in files
        for each in (name, os.path.basename(name), parsed.file_name)
        if each
    }
    for name, parsed in files:
        stem, suffix = os.path.splitext(name)
        sources = [parsed.made_from, f"{stem}.soi", f"{stem}.toi"] if suffix == ".toc" else [parsed.made_from]
        for twin in (known[source] for source in sources if known.get(source, name) != name):
            raise InputError(
                f"this is the election in {twin} again", "Give only one, or it counts double.", name
            )


def _check_alike(parsed: Parsed, first: Parsed, first_name: str) -> None:
    mine, theirs = parsed.profile, first.profile
    if mine.kind != theirs.kind:
        problem = f"these are {mine.kind} ballots, and {first_name} has {theirs.kind} ballots"
        raise InputError(problem, f"Read them all one way, with {option('ballots')}.")
    if getattr(mine, "unranked", None) != getattr(theirs, "unranked", None):
        problem = f"this file and {first_name} treat a candidate left off a ballot differently"
        raise InputError(problem, f"Choose for both, with {option('unranked')}.")
    if mine.nominees.terms != theirs.nominees.terms:
        problem = f"this file and {first_name} give different budgets, rules or caps"
        raise InputError(problem, "Count them one at a time, or use `consensus compare` for a row on each.")
    for one, other in [(parsed, first), (first, parsed)]:
        strangers = [repr(name) for name in one.profile.candidates if other.profile.roster.find(name) is None]
        if strangers and other.declared:
            raise InputError(
                f"only {'this file' if one is parsed else first_name} has {listed(strangers)}",
                "The files of one election must have the same candidates.",
            )


def _turnout(each: Sequence[Turnout | None]) -> Turnout | None:
    known = [turnout for turnout in each if turnout is not None]
    if len(known) < len(each):
        return None
    received, not_on_roll, superseded, counted = map(sum, zip(*(t[:4] for t in known), strict=True))
    return Turnout(received, not_on_roll, superseded, counted, known[0].roll)


def _seats(files: Sequence[tuple[str, Parsed]]) -> int | None:
    seats = {parsed.profile.seats: name for name, parsed in files if parsed.profile.seats}
    if len(seats) > 1:
        each = listed([f"{number} in {name}" for number, name in seats.items()])
        raise InputError(f"the files give different seats ({each})", "Check that they are one election.")
    return next(iter(seats), None)


def _notes(files: Sequence[tuple[str, Parsed]]) -> list[Note]:
    names = [os.path.basename(name) for name, _ in files]
    notes = [Note("files", f"{len(files)} files were read as one election: {listed(names)}.")]
    copies = Counter(parsed.profile.sha256 for _, parsed in files if parsed.profile.sha256)
    if twins := [
        name for name, (_, p) in zip(names, files, strict=True) if copies[p.profile.sha256 or ""] > 1
    ]:
        notes.append(Note("identical-files", f"Some are identical, and each is counted: {listed(twins)}."))
    origins: dict[Note, list[str]] = {}
    for name, (_, parsed) in zip(names, files, strict=True):
        for note in parsed.profile.notes:
            origins.setdefault(note, []).append(name)
    for note, where in origins.items():
        if len(where) == len(files):
            place = "each file"
        else:
            place = f"each of {listed(where)}" if len(where) > 1 else where[0]
        notes.append(Note(note.code, f"In {place}: {note.text}"))
    return notes
