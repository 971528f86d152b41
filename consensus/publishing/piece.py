"""What a command supplies so that its results can be published and checked."""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from consensus.results import Result

INPUT = "input"  # the role of the file that a command takes as its argument


class File(NamedTuple):
    name: str
    text: str


class Dossier(NamedTuple):
    """All that is needed to reach a result again, and nothing private.

    Attributes:
        files: By role: `INPUT`, or the keyword of the option that names the file, such as "candidates".
        options: The other keywords, as JSON. Leave out those that have their defaults.
    """

    files: Mapping[str, File]
    options: Mapping[str, Any]


class Piece(NamedTuple):
    """How one kind of result is published. Each module of `publishing.pieces` has one, called `PIECE`.

    What is published is the `recount` from the `dossier`, and never the first result, so nothing private can
    reach the folder by way of a result.

    Attributes:
        command: The command that takes the dossier's files and options.
        result: The class of its results.
        dossier: Makes the public form of a result's input and request.
        recount: Gives the result from the files' paths, by role, and the options.
        keywords: The options that a stored count may have. They may come from a stranger, so none of them
            may name a file or a function.
        outcome: The keys of the JSON that say what was decided.
        differences: Given the stored JSON and the recount, says in sentences what is wrong. By default every
            stored key is compared.
    """

    command: str
    result: type[Result]
    dossier: Callable[[Any], Dossier]
    recount: Callable[[Mapping[str, Path], dict[str, Any]], Result]
    keywords: Collection[str]
    outcome: tuple[str, ...]
    differences: Callable[[Mapping[str, Any], Any], Iterable[str]] | None = None
