"""What a recommender offered to its users, or what they chose before."""

from typing import NamedTuple

from consensus.core.numbers import Floats, Ints


class Pairs(NamedTuple):
    """A user's number and an item's, row by row. An error is the predicted rating less the true one."""

    users: Ints
    items: Ints
    errors: Floats | None = None
