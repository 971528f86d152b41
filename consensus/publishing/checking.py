"""Counting a published folder again. It may come from a stranger, so nothing in it is trusted."""

import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from consensus.core.errors import InfeasibleError, InputError
from consensus.core.limits import MOST_BYTES
from consensus.formats.source import FilePath, blamed, digest
from consensus.publishing.differences import differences
from consensus.publishing.pieces import piece_named
from consensus.publishing.recipe import FORMAT, PAGE, RECORD, Recipe, inside
from consensus.results import Decision, Result
from consensus.results.meeting import Contest
from consensus.results.recount import Recount

_MOST_DIFFERENCES = 10  # that are told of one contest; one changed ballot can change every figure
# How far a search got in its time depends on the machine, and so do these keys.
_OF_THE_SEARCH = (
    "status",
    "bound",
    "tied",
    "ties",
    "truncated",
    "committees",
    "rankings",
    "quotas",
    "fairness",
)


def check_published(folder: FilePath, *, time_limit: float | None = None) -> Recount:
    """Count a published folder again, and compare. Nothing outside the folder is read or run.

    Args:
        folder: As `publish` wrote it.
        time_limit: The seconds for each count; by default, as many as the published count had.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = cs.publish(cs.elect("elections/club.blt"), folder)
    ...     check_published(folder).agrees
    True
    """
    folder = Path(folder)
    with blamed(str(folder / RECORD)):
        record = _bytes(inside(folder, RECORD))
        if record is None:
            raise InputError("there is no such file", "Name a folder in which a count was published.")
        try:
            return _checked(folder, json.loads(record), digest(record), time_limit)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
            problem = f"this is not a published result ({type(error).__name__}: {str(error)[:80]})"
            raise InputError(problem, "Ask for the folder as it was published.") from None


def _checked(folder: Path, stored: Mapping[str, Any], sha256: str, time_limit: float | None) -> Recount:
    if stored["format"] != FORMAT:
        raise InputError(f"it has format {stored['format']!r}", "A later version of consensus may read it.")
    counts = stored.get("contests", [stored])
    recipes = [Recipe.of_stored(count["repeat"]) for count in counts]
    used = [PAGE, *(name for recipe in recipes for name in recipe.files.values())]
    names = dict.fromkeys([*stored["files"], *used])
    changes = {name: text for name in names if (text := _change(folder, name, stored["files"].get(name)))}
    found = [*changes.values(), *_about_the_meeting(stored)]
    found += [f"{name} was published, and no count uses it." for name in names if name not in used]
    doubts: list[str] = []
    contests = []
    for count, recipe in zip(counts, recipes, strict=True):
        question = str(count.get("question", ""))
        lead = f"{question}: " if question else ""
        try:
            result = recipe.recount(folder, time_limit)
        except (InputError, InfeasibleError) as error:
            if isinstance(error, InputError) and changes.keys().isdisjoint(recipe.files.values()):
                raise
            found.append(f"{lead}It cannot be counted again: {error}")
            continue
        contests.append(Contest(question, result))
        stopped_early = isinstance(result, Decision) and result.status == "bounded"
        (doubts if stopped_early else found).extend(
            lead + text for text in _differences(count, recipe, result)
        )
    return Recount(tuple(contests), tuple(found), tuple(doubts), sha256)


def _differences(stored: Mapping[str, Any], recipe: Recipe, result: Result) -> Iterator[str]:
    piece = piece_named(recipe.kind)
    if piece.differences:
        return itertools.islice(piece.differences(stored, result), _MOST_DIFFERENCES)
    if isinstance(result, Decision) and result.proof and "bounded" in (stored.get("status"), result.status):
        stored = {key: value for key, value in stored.items() if key not in _OF_THE_SEARCH}
    return itertools.islice(differences(stored, result.to_dict(), piece.outcome), _MOST_DIFFERENCES)


def _change(folder: Path, name: str, checksum: object) -> str | None:
    data = _bytes(inside(folder, name))
    if data is None:
        return f"{name} is missing."
    return None if digest(data) == checksum else f"{name} has been changed since it was published."


def _about_the_meeting(stored: Mapping[str, Any]) -> Iterator[str]:
    """The turnout cannot be counted again, but it must fit the contests and the quorum."""
    if "contests" not in stored:
        return
    turnout, contests = stored["turnout"], stored["contests"]
    own = [contest["turnout"] for contest in contests if "turnout" in contest]
    if turnout["received"] != turnout["not_on_roll"] + turnout["superseded"] + turnout["counted"]:
        yield "The turnout does not add up."
    elif contests and turnout not in own and all(turnout["counted"] != c["voters"] for c in contests):
        yield "The meeting's turnout is not that of any contest."
    quorate = turnout["counted"] >= (stored["quorum"] or 0)
    if stored["quorate"] != quorate or bool(contests) != quorate:
        yield "The contests that were decided do not fit the turnout and the quorum."


def _bytes(path: Path) -> bytes | None:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is over {MOST_BYTES >> 30} GiB", "No published file is so large.")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror})", "Check the folder.") from None
