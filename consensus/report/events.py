"""What happened at a stage of an STV count, in words."""

from collections.abc import Iterable

from consensus.core.notes import counted, figure, listed
from consensus.results.stages import Ground, Stages

_MOST_NAMED = 40
_ELECTED: dict[Ground, str] = {
    "threshold": "Elected",
    "active-vote": "Elected, since the votes still in play cannot displace them",
    "last-standing": "Elected as the last standing",
    "lot": "Elected by the tie-break, from the last two",
}


def event(stages: Stages, numbers: range) -> str:
    """One stage in full, or several in sum. They count from 0."""
    steps = [stages.steps[number] for number in numbers]
    texts = [_move(stages, numbers[0]) if len(steps) == 1 else _moves(stages, numbers)]
    for ground, label in _ELECTED.items():
        if winners := [winner for step in steps for winner, why in step.elected.items() if why == ground]:
            texts.append(f"{label}: {_named(stages, winners)}.")
    return " ".join(texts)


def _move(stages: Stages, number: int) -> str:
    step = stages.steps[number]
    if step.action == "first-preferences":
        return "First preferences."
    names, several = _named(stages, step.candidates), len(step.candidates) > 1
    value = "" if step.value is None else f" at {figure(step.value, 8)}"
    if step.action == "surplus":
        subject = f"The surpluses of {names} are" if several else f"The surplus of {names} is"
        return f"{subject} transferred{value}."
    if stages.steps[number - 1].candidates == step.candidates:
        return f"Their papers{value} are transferred."
    text = f"{names} {'are' if several else 'is'} excluded"
    if step.action == "doomed":
        text += ", since the quotas leave no seat for them"
    if value and step.tallies[step.candidates].any():
        text += f", and their papers{value} are transferred"
    return f"{text}."


def _moves(stages: Stages, numbers: range) -> str:
    steps = [stages.steps[number] for number in numbers]
    excluded = {candidate for step in steps if step.excludes for candidate in step.candidates}
    winners = [candidate for step in steps if step.action == "surplus" for candidate in step.candidates]
    texts = []
    if winners:
        texts.append(f"Surpluses transferred: {_named(stages, winners)}.")
    if excluded:
        texts.append(f"Excluded: {counted(len(excluded), 'candidate')}.")
    return " ".join(texts)


def _named(stages: Stages, candidates: Iterable[int]) -> str:
    return listed([stages.names[candidate] for candidate in candidates], _MOST_NAMED)
