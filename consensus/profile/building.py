"""Ballots from Python's lists, sets and dicts, and from numpy arrays."""

import functools
import itertools
from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CELLS
from consensus.core.names import Roster, tidy
from consensus.core.numbers import Flags, Ints, index_type
from consensus.profile.ballots import Ballots, Cast
from consensus.profile.candidates import Candidates, check_size
from consensus.profile.weights import Weights, exact_weights

# Names, or how many there are of candidates that go by the numbers from 0.
Named: TypeAlias = Iterable[object] | int | None

GROUPS = (list, tuple, set, frozenset, np.ndarray)
_PLAIN_BALLOTS = {list, tuple}
_PLAIN_SETS = {list, tuple, set, frozenset}
_INT = {int}
_FEW = 64  # voters, and candidates
_NO_PLACES: Ints = np.frombuffer(b"", np.uint16)


def weighed(
    ballots: Iterable[Any], weights: Iterable[object] | None, *, ordered: bool = False
) -> tuple[Collection[Any], Weights]:
    """The ballots and their weights, which a dict of ballots holds as its values."""
    if type(ballots) is not list and isinstance(ballots, Mapping):
        if weights is not None:
            raise InputError("a dict of ballots already has weights", "Leave out `weights`.")
        weights = ballots.values()
    if not isinstance(ballots, np.ndarray):
        ballots = list(ballots)
    for kind in kinds_of(ballots) - _PLAIN_BALLOTS:
        if issubclass(kind, str) or not issubclass(kind, Collection):
            raise InputError("a ballot must be a collection of candidates", "Write ['Ash'] for 'Ash'.")
        if ordered and issubclass(kind, Set | Mapping):
            raise InputError("a set or a dict has no order", "Give lists, or use from_ranks.")
    return ballots, exact_weights(weights, len(ballots))


def few_numbered_sets(given: Iterable[Any], size: int) -> tuple[Ballots, Ints] | None:
    """The distinct ballots and their counts, if these are a few clean sets of numbers below `size`.

    For so few, Python's own sets merge them in a third of the time that setting up `merge` takes.
    """
    is_few = type(given) is list and max(len(given), size) <= _FEW
    if not (is_few and _PLAIN_SETS.issuperset(map(type, given))):
        return None
    counts: dict[frozenset[Any], int] = {}
    for ballot in given:
        approved = frozenset(ballot)
        if len(approved) < len(ballot):
            return None
        counts[approved] = counts.get(approved, 0) + 1
    named = frozenset().union(*counts)
    if not (named and named <= _numbers(size) and _INT.issuperset(map(type, named))):
        return None
    starts = [0]
    entries: list[int] = []
    for approved in counts:
        entries += sorted(approved)
        starts.append(len(entries))
    ballots = Ballots(_fixed(starts, np.uint32), _fixed(entries, np.uint16), _NO_PLACES)
    return ballots, _fixed(counts.values(), np.int64)


def _fixed(values: Iterable[int], dtype: type[np.integer]) -> Ints:
    fixed = np.fromiter(values, dtype)
    fixed.setflags(write=False)
    return fixed


@functools.cache
def _numbers(size: int) -> frozenset[int]:
    return frozenset(range(size))


@functools.lru_cache(16)
def numbered_candidates(size: int) -> Candidates:
    """Candidates who go by the numbers from 0. A simulation's many elections share them."""
    return Candidates.named(given_names(size))


def kinds_of(values: Collection[Any]) -> set[type]:
    is_uniform = isinstance(values, np.ndarray) and not values.dtype.hasobject
    return set(map(type, itertools.islice(values, 1) if is_uniform else values))


def given_names(candidates: Iterable[object] | int) -> list[str]:
    if isinstance(candidates, (int, np.integer)):
        check_size(int(candidates))
        return list(map(str, range(candidates)))
    return [tidy(name) for name in candidates]


def flattened(ballots: Collection[Any]) -> tuple[Ints, Ints | list[Any]]:
    """Where each ballot starts, and all their items."""
    if isinstance(ballots, np.ndarray) and ballots.ndim == 2 and ballots.dtype.kind in "iu":
        return np.arange(len(ballots) + 1) * ballots.shape[1], ballots.ravel()
    starts = np.fromiter(itertools.accumulate(map(len, ballots), initial=0), np.int64, len(ballots) + 1)
    return starts, list(itertools.chain.from_iterable(ballots))


def numbered(items: Ints | list[Any], candidates: Named) -> tuple[list[str], Ints]:
    """The candidates' names, and each item as a position among them.

    Candidates that only the ballots name are sorted, so that no voter sets the tie-break order.
    """
    if isinstance(items, np.ndarray):
        lowest, highest = int(items.min(initial=0)), int(items.max(initial=-1))
        names = given_names(highest + 1 if candidates is None else candidates)
        if lowest < 0 or highest >= len(names):
            stray = lowest if lowest < 0 else highest
            raise InputError(f"there is no candidate {stray}", f"Number them from 0 to {len(names) - 1}.")
        return names, items
    distinct = set(items)
    kinds, size = set(map(type, distinct)), len(distinct) if candidates is None else candidates
    if kinds == {int} and type(size) is int and 0 <= min(distinct) <= max(distinct) < size:
        return given_names(size), np.fromiter(items, index_type(size), len(items))  # each is its own position
    all_integers = all(issubclass(kind, int | np.integer) for kind in kinds)
    if candidates is None:
        names = given_names(sorted(distinct)) if all_integers else sorted(set(given_names(distinct)))
    else:
        names = given_names(candidates)
        if all_integers and not any(name.isdigit() for name in names):
            return numbered(np.array(items, np.int64), names)
    roster = Roster(names)
    number = {item: roster.number(item) for item in sorted(distinct, key=str)}
    return names, np.fromiter(map(number.__getitem__, items), np.uint32, len(items))


def table_of(rows: Iterable[Any], candidates: Named) -> tuple[list[str], Ints]:
    """Rows of numbers, or dicts of them by name, as a voters × candidates table with NaN in its gaps."""
    rows = rows if isinstance(rows, np.ndarray) else list(rows)
    if not isinstance(rows, np.ndarray) and all(isinstance(row, Mapping) for row in rows):
        starts, keys = flattened(rows)
        names, columns = numbered(keys, candidates)
        if len(rows) * len(names) > MOST_CELLS:
            raise InputError(f"the table would have over {MOST_CELLS:,} cells", "Give orders or sets.")
        table = np.full((len(rows), len(names)), None)
        table[np.repeat(np.arange(len(rows)), np.diff(starts)), columns] = [
            v for r in rows for v in r.values()
        ]
        rows = table
    else:
        names = None
    try:
        table = np.asarray(rows)
        table = table if table.dtype.kind in "biuf" else table.astype(float)
        width = np.size(table, 1)
    except (ValueError, TypeError, IndexError):
        raise InputError("the ballots are not a table of numbers", "Give each voter a full row.") from None
    names = names or given_names(width if candidates is None else candidates)
    if table.shape[1:] != (len(names),):
        raise InputError(f"the table has {width} columns for {len(names)} candidates", "Give one for each.")
    return names, table


def marked(marks: Flags) -> Cast:
    """The ballots that list each row's marked columns."""
    return Cast(np.r_[0, np.cumsum(marks.sum(axis=1))], np.nonzero(marks)[1])
