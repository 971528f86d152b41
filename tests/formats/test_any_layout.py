"""A random election in every layout, under headings of no language: read right or refused, never misread."""

import contextlib
import csv
import io
import random
import re
import shlex
from collections import Counter
from typing import NamedTuple

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.core.options import as_flags
from tests.formats import ballots, read

TREES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch"]


class Written(NamedTuple):
    columns: dict
    roles: dict  # the options that say what the columns are
    meaning: dict  # and those that say what the cells mean
    orders: list
    has_a_row_each: bool = True


def word(rng):
    return "".join(rng.choice("bdfgklmprstvz") + rng.choice("aeiou") for _ in range(4)).title()


def grid(rng, names, orders):
    columns = {name: [order.index(name) + 1 for order in orders] for name in names}
    return Written(columns, {"only": names}, {"best": "low"}, orders)


def stars(rng, names, orders):
    columns = {name: [len(names) + 1 - order.index(name) for order in orders] for name in names}
    return Written(columns, {"only": names}, {"best": "high"}, orders)


def rank_columns(rng, names, orders):
    padding = rng.choice(["XXX", "0", "~", "leer", "NA"])
    orders = orders[:2] + [order[: rng.randint(1, len(names) - 2)] for order in orders[2:]]
    columns = {word(rng): [[*order, *[padding] * 9][rank] for order in orders] for rank in range(len(names))}
    return Written(columns, {"columns": {"rank": list(columns)}, "blank": [padding]}, {}, orders)


def lists(rng, names, orders):
    heading, sign = word(rng), rng.choice([";", " > ", ", "])
    return Written({heading: [sign.join(o) for o in orders]}, {"columns": {"list": heading}}, {}, orders)


def single_choice(rng, names, orders):
    heading, orders = word(rng), [order[:1] for order in orders]
    return Written({heading: [order[0] for order in orders]}, {"columns": {"list": heading}}, {}, orders)


def boxes(rng, names, orders):
    columns = {
        f"{name}({rank + 1})": [int(order[rank] == name) for order in orders]
        for rank in range(3)
        for name in names
    }
    return Written(columns, {}, {}, [order[:3] for order in orders])


def long(rng, names, orders):
    headings = [word(rng) for _ in range(3)]
    rows = [
        (f"v{v}", name, 90 - 7 * place - v)
        for v, order in enumerate(orders)
        for place, name in enumerate(order)
    ]
    columns = dict(zip(headings, zip(*rng.sample(rows, len(rows)), strict=True), strict=True))
    roles = dict(zip(["voter", "item", "value"], headings, strict=True))
    return Written(columns, {"columns": roles}, {"best": "high"}, orders, has_a_row_each=False)


def judges(rng, names, orders):
    item = word(rng)
    scores = {
        word(rng): [60 - 5 * order.index(name) + rng.randint(0, 4) for name in names] for order in orders
    }
    roles = {"columns": {"item": item}, "only": list(scores)}
    return Written({item: names, **scores}, roles, {"best": "high"}, orders, has_a_row_each=False)


def pairs(rng, names, orders):
    orders = [order[:2] for order in orders]
    sides = [rng.sample(order, 2) for order in orders]
    cells = [[side[0] for side in sides], [side[1] for side in sides], [order[0] for order in orders]]
    columns = {word(rng): column for column in cells}
    roles = dict(zip(["left", "right", "winner"], columns, strict=True))
    return Written(columns, {"columns": roles}, {}, orders, has_a_row_each=False)


def strays(rng, size):
    return {
        "index": list(range(1, size + 1)),
        "year": [2026] * size,
        "id": rng.sample(range(10**6, 10**7), size),
        "empty": [""] * size,
        "place": ["Grove"] * size,
    }


def table_of(make, rng):
    """The text, the options that settle it, those that only hint, and the right ballots."""
    names = TREES[: rng.randint(4, 7)]
    orders = [list(order) for order in dict.fromkeys(tuple(rng.sample(names, len(names))) for _ in range(12))]
    columns, roles, meaning, orders, has_a_row_each = make(rng, names, orders)
    weights, added = [1] * len(orders), {}
    if has_a_row_each and len(set(map(tuple, orders))) == len(orders) and rng.random() < 0.4:
        weights, heading = [rng.randint(30, 90) for _ in orders], word(rng)
        added[heading] = weights
        roles = roles | {"columns": roles.get("columns", {}) | {"weight": heading}}
    for cells in rng.sample(list(strays(rng, len(next(iter(columns.values())))).values()), rng.randint(0, 2)):
        added[word(rng)] = cells
    columns = added | columns if rng.random() < 0.5 else columns | added
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    right = Counter()
    for weight, order in zip(weights, orders, strict=True):
        right[">".join(order)] += weight
    return text.getvalue(), roles | meaning, meaning, right


def suggested(error):
    """The options that a refusal ends with, as keywords."""
    words = shlex.split(str(error).partition("add: ")[2])
    keywords = {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        keywords.setdefault(re.sub("^column$", "columns", flag[2:]), []).append(value)
    return keywords


@pytest.mark.parametrize(
    "make", [grid, stars, rank_columns, lists, single_choice, boxes, long, judges, pairs]
)
@settings(max_examples=settings().max_examples // 3)
@given(seed=st.integers(0, 2**32))
def test_right_or_refused_and_right_once_told(make, seed):
    text, roles, meaning, right = table_of(make, random.Random(seed))
    assert ballots(read(text, **roles)) == right
    with contextlib.suppress(cs.InputError):
        assert ballots(read(text)) == right

    options = dict(meaning)
    for _ in range(3):  # doing as the message says gives the right reading, or a further question
        try:
            with as_flags():
                profile = read(text, **options)
        except cs.InputError as error:
            for keyword, values in suggested(error).items():
                options[keyword] = options.get(keyword, []) + values
        else:
            assert ballots(profile) == right
            assert (
                {name for order in right for name in order.split(">")}
                <= set(profile.candidates)
                <= set(TREES)
            )
            break
