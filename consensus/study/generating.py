"""Seeded elections from a model, with attributes that the voters favour as much as is asked."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, Unpack, overload

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.formats.options import Kind
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.weights import exact_weights
from consensus.study.models import BLOCK, MODELS, Drawn, Model, Shape, approval_sizes

_MOST_CANDIDATES = 10**6
_MOST_CELLS = 10**9  # voters × candidates, which take about 10 bytes each on the way
_MOST_BYTES = 2**33  # of an array of elections


class ModelKeywords(TypedDict, total=False):
    phi: float
    alpha: float
    dimensions: int
    parties: int
    noise: float
    reach: float


@overload
def generate(
    model: str = ...,
    *,
    voters: int,
    candidates: int,
    ballots: Kind = ...,
    length: int | None = ...,
    seats: int | None = ...,
    attributes: Mapping[str, Sequence[str]] | None = ...,
    bias: float = ...,
    seed: int = ...,
    **parameter: Unpack[ModelKeywords],
) -> Profile: ...
@overload
def generate(
    model: str = ...,
    *,
    voters: int,
    candidates: int,
    count: int,
    ballots: Kind = ...,
    length: int | None = ...,
    seed: int = ...,
    **parameter: Unpack[ModelKeywords],
) -> Ints: ...
def generate(
    model: str = "impartial",
    *,
    voters: int,
    candidates: int,
    count: int | None = None,
    ballots: Kind = "ranked",
    length: int | None = None,
    seats: int | None = None,
    attributes: Mapping[str, Sequence[str]] | None = None,
    bias: float = 0.0,
    seed: int = 0,
    **parameter: Unpack[ModelKeywords],
) -> Profile | Ints:
    """An election over the candidates C1, C2, …, which the same arguments always give again.

    Args:
        model: How the voters behave, such as "impartial", "mallows", "urn" or "euclidean".
        voters: How many vote.
        candidates: How many stand.
        count: Gives an array of so many elections instead, for `consensus.batch`: elections × voters ×
            places of candidate numbers, or for approvals elections × voters × candidates of booleans.
        ballots: "ranked" or "approval".
        length: How many candidates each voter ranks or approves.
        seats: The seats to record.
        attributes: Each attribute's values, which are dealt out evenly.
        bias: With 0 the voters are blind to the attributes. With 1 they prefer each value to those after it.
        seed: The seed of the draws.
        **parameter: The model's own: `phi`, `alpha`, `dimensions`, `parties`, `noise` or `reach`.

    >>> generate("mallows", voters=5, candidates=3, phi=0).listed()
    [(5, [['C1'], ['C2'], ['C3']])]
    >>> generate("urn", voters=5, candidates=3, count=1000).shape
    (1000, 5, 3)
    """
    name, chosen = _model(model, ballots)
    _check_range("candidates", candidates, 1, _MOST_CANDIDATES)
    _check_range("voters", voters, 1, _MOST_CELLS // (candidates if chosen.ranks else 50))
    _check_range("length", candidates if length is None else length, 1, candidates)
    _check_range("bias", bias, 0, 1)
    _check_range("seed", seed, 0, math.inf)
    if bias and not attributes:
        raise InputError("a bias needs an attribute", f"Give one, with {option('attributes')}.")
    if length is not None and not chosen.ranks:
        raise InputError(f"{name} ballots have lengths of their own", f"Leave out {option('length')}.")
    setting = _setting(name, chosen, parameter, candidates)

    random = np.random.default_rng(seed)

    def draw(shape: Shape) -> Drawn:
        """With the orders cut to their length, or else with how many of each are approved."""
        orders, approved = chosen.draw(random, shape, **setting)
        if length is not None or ballots == "ranked":
            return Drawn(orders[:, :, :length])
        return Drawn(orders, approval_sizes(random, shape) if approved is None else approved)

    if count is not None:
        if attributes or seats is not None:
            remedy = f"Leave out {option('attributes')} and {option('seats')}."
            raise InputError("an array of elections holds only ballots", remedy)
        return _array(draw, (count, voters, candidates), ballots, length)
    cast = _cast(draw((1, voters, candidates)))
    values = _dealt(attributes or {}, candidates)
    if values:
        standing = bias * sum(values.values()) + random.random(candidates)
        cast = cast._replace(entries=_renamed(cast, np.argsort(standing), ballots)[cast.entries])

    settings = "".join(f", {key} {value:g}" for key, value in setting.items())
    if bias:
        settings += f", bias {bias:g}"
    profile = (
        (RankedProfile if ballots == "ranked" else ApprovalProfile)
        .from_cast(
            [f"C{number}" for number in range(1, candidates + 1)],
            cast,
            exact_weights(None, voters),
        )
        .with_title(f"Generated by {name}{settings}, seed {seed}")
    )
    return dataclasses.replace(
        profile, seats=None if seats is None else profile.seats_to_fill(seats)
    ).with_attributes({key: [given[n] for n in values[key]] for key, given in (attributes or {}).items()})


def _cast(drawn: Drawn) -> Cast:
    """The ballots of all the elections, one after another."""
    orders = drawn.orders.reshape(-1, drawn.orders.shape[2])
    if drawn.approved is None:
        return Cast(np.arange(len(orders) + 1) * orders.shape[1], orders.reshape(-1))
    approved = drawn.approved.reshape(-1)
    return Cast(np.r_[0, np.cumsum(approved)], orders[np.arange(orders.shape[1]) < approved[:, None]])


def _array(draw: Callable[[Shape], Drawn], shape: Shape, ballots: Kind, length: int | None) -> Ints:
    """Marks, or orders in the narrowest signed type. A few elections are drawn at a time."""
    count, voters, size = shape
    dtype = np.min_scalar_type(-size) if ballots == "ranked" else np.dtype(np.bool_)
    width = (length or size) if ballots == "ranked" else size
    _check_range("count", count, 1, _MOST_BYTES // (voters * width * dtype.itemsize))
    array = np.zeros((count, voters, width), dtype)
    step = max(1, BLOCK // (8 * voters * size))
    for start in range(0, count, step):
        part = array[start : start + step]
        drawn = draw((len(part), voters, size))
        if ballots == "ranked":
            part[:] = drawn.orders
        else:
            starts, entries, _ = _cast(drawn)
            part.reshape(-1, size)[np.repeat(np.arange(len(starts) - 1), np.diff(starts)), entries] = True
    return array


def _model(typed: str, ballots: str) -> tuple[str, Model]:
    name = folded(typed).replace("_", "-")
    if name not in MODELS:
        raise InputError(f"there is no model '{typed}'", suggestion(typed, MODELS))
    if ballots != "approval" and not (ballots == "ranked" and MODELS[name].ranks):
        raise InputError(f"{name} gives no {ballots} ballots", f"Ask for {option('ballots', 'approval')}.")
    return name, MODELS[name]


def _setting(name: str, model: Model, given: Mapping[str, Any], size: int) -> dict[str, float]:
    if unknown := [key for key in given if key != model.parameter]:
        raise InputError(f"{name} has no parameter '{unknown[0]}'", f"It takes {model.parameter or 'none'}.")
    if model.parameter is None:
        return {}
    most = size if model.parameter == "parties" else model.most
    value = given.get(model.parameter, min(model.default, most))
    _check_range(model.parameter, value, model.least, most)
    return {model.parameter: value}


def _check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        span = f"{least:,} or more" if most == math.inf else f"from {least:,} to {most:,.0f}"
        raise InputError(f"{option(name)} cannot be {value:,}", f"Give a number {span}.")


def _dealt(attributes: Mapping[str, Sequence[str]], size: int) -> dict[str, Ints]:
    """Each candidate's value of each attribute, by number, such that all the cells are about as large."""
    dealt, turns = {}, np.arange(size)
    for name, values in attributes.items():
        if not name.strip() or len(set(map(folded, values)) - {""}) < max(2, len(values)):
            raise InputError(f"'{name}' needs two or more different values", "Write it as gender=M,F.")
        turns, dealt[name] = np.divmod(turns, len(values))
    return dealt


def _renamed(cast: Cast, order: Ints, ballots: Kind) -> Ints:
    """New numbers for the candidates, such that their order of popularity becomes `order`."""
    size, places = (
        len(order),
        np.arange(len(cast.entries)) - np.repeat(cast.starts[:-1], np.diff(cast.starts)),
    )
    points = np.bincount(cast.entries, size - places if ballots == "ranked" else None, size)
    numbers = np.empty(size, np.int32)
    numbers[np.argsort(-points, kind="stable")] = order
    return numbers
