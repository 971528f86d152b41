"""One module for each kind of result that can be published. A stored count names its module."""

import importlib
import pkgutil

from consensus.core.errors import InputError
from consensus.publishing.piece import Piece


def piece_named(kind: object) -> Piece:
    if kind not in _kinds():
        raise InputError(f"it holds a count of the unknown kind {kind!r}", "A later version may read it.")
    piece: Piece = importlib.import_module(f"{__name__}.{kind}").PIECE
    return piece


def kind_of(result: object) -> str:
    for kind in _kinds():
        if type(result) is piece_named(kind).result:
            return kind
    raise InputError("only a decision can be published", "For a page of anything else, write a report.")


def _kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]
