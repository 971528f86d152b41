"""A meeting's file to start from, written from a form's export."""

import json
import os
import textwrap
from pathlib import Path

from consensus.core.errors import InputError
from consensus.core.options import as_flags
from consensus.formats import questions, read
from consensus.formats.source import FilePath
from consensus.profile import Election, Input
from consensus.run.motions import is_motion


def starter(form: FilePath) -> str:
    """The text of a meeting's file, with a contest for each question of the form."""
    whole = _glance(form, None)
    if isinstance(whole, Input) and whole.provenance.form is None:  # not a table, and so one election
        found: dict[str, Input | InputError] = {"": whole}
    else:
        found = {question.title: _glance(form, question.title) for question in questions(form)}
    if not found:
        raise InputError("no questions were found", "`consensus info` shows how it is read.", os.fspath(form))
    lines = [
        f"title = {_quoted(Path(form).stem)}",
        "# date = 2027-03-01",
        f"file = {_quoted(os.fspath(form))}",
    ]
    if any(isinstance(each, Input) and each.provenance.turnout for each in found.values()):
        lines.append('# roll = "members.csv"    # who may vote')
        lines.append('repeats = "last"          # which of one voter\'s ballots counts')
    lines.append("# quorum = 20             # the fewest ballots that can decide")
    for question, ballots in found.items():
        contest = ["[[contest]]", *_contest(question, ballots)]
        if _is_personal(ballots):
            contest = [
                f"# {line}"
                for line in ["No two answers are the same, so this seems to be no vote.", *contest]
            ]
        lines += ["", *contest]
    return "\n".join(lines)


def _is_personal(ballots: Input | InputError) -> bool:
    """Whether each voter gave an answer of their own, such as a surname, which must not be published."""
    return (
        isinstance(ballots, Input)
        and ballots.provenance.single_choice
        and 2 < ballots.voters <= len(ballots.candidates)
    )


def _contest(question: str, ballots: Input | InputError) -> list[str]:
    lines = [f"question = {_quoted(question)}"] if question else []
    if isinstance(ballots, Input) and is_motion(ballots):
        return [*lines, 'motion = "majority"       # or a share, such as "2/3"']
    seats = ballots.seats if isinstance(ballots, Election) else None
    lines.append(f"{f'seats = {seats or 1}':26}# how many to elect")
    if isinstance(ballots, InputError):
        doubt = "".join(
            filter(str.isprintable, f"To settle: {ballots.problem}. {ballots.remedy}".replace("\n", " "))
        )
        lines += textwrap.wrap(doubt, 100, initial_indent="# ", subsequent_indent="# ")
    return lines


def _glance(form: FilePath, question: str | None) -> Input | InputError:
    """The ballots of one question, or why they cannot be read yet."""
    try:
        with as_flags(False):
            return read(form) if question is None else read(form, question=question or None, repeats="all")
    except InputError as error:
        return error


def _quoted(text: str) -> str:
    """A TOML string. JSON's escapes are TOML's too."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
