"""Tables of ballots in each layout, and the form of a meeting."""

from functools import partial
from pathlib import Path

import numpy as np

import consensus as cs
from benchmarks.sweep.task import Case, Shape, Task, named, publishing, table, views

_NAMES = np.array(["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple"])
_AGENDA = """file = "form.csv"
roll = "roll.csv"
repeats = "last"

[[contest]]
question = "Chair"
seats = 1

[[contest]]
question = "Board"
seats = 3

[[contest]]
question = "Motion 1"
motion = "2/3"
"""


def _orders(voters: int, random: np.random.Generator) -> np.ndarray:
    return random.normal(np.linspace(0, 1, len(_NAMES)), size=(voters, len(_NAMES))).argsort()


def _grid(orders: np.ndarray) -> dict[str, object]:
    return {f"Board [{name}]": ranks + 1 for name, ranks in zip(_NAMES, orders.argsort().T, strict=True)}


def _choices(orders: np.ndarray) -> dict[str, object]:
    return {f"Choice {place}": _NAMES[chosen] for place, chosen in enumerate(orders.T, 1)}


def _ticks(orders: np.ndarray) -> dict[str, object]:
    marks = np.where(orders.argsort() < 3, "x", "")
    return dict(zip(_NAMES.tolist(), marks.T, strict=True))


def _lists(orders: np.ndarray) -> dict[str, object]:
    return {"Whom do you approve?": [", ".join(names) for names in _NAMES[np.sort(orders[:, :3])]]}


def _long(orders: np.ndarray) -> dict[str, object]:
    voters, places = np.indices(orders.shape).reshape(2, -1)
    return {"voter": named("Voter", voters), "candidate": _NAMES[orders.ravel()], "rank": places + 1}


def _layouts(voters: int, random: np.random.Generator, folder: Path) -> Case:
    orders = _orders(voters, random)
    tasks = []
    for name, columns, kind in [
        ("grid", _grid, "ranked"),
        ("choices", _choices, "ranked"),
        ("long", _long, "ranked"),
        ("ticks", _ticks, "approval"),
        ("lists", _lists, "approval"),
    ]:
        file = table(folder / f"{name}.csv", columns(orders))
        tasks.append(Task(name, partial(cs.read, file, ballots=kind), ["info", file, "--ballots", kind]))
    return Case(partial(cs.read, folder / "grid.csv"), tasks)


def _meeting(voters: int, random: np.random.Generator, folder: Path) -> Case:
    members = np.array([f"member{number}@example.org" for number in range(voters)])
    table(folder / "roll.csv", {"email": members})
    form = table(
        folder / "form.csv",
        {
            "Timestamp": np.datetime64("2027-03-01T19:00:00") + np.arange(voters),
            "Email Address": random.choice(members, voters),
            "Chair": random.choice(["Oak", "Pine", "Yew"], voters),
            **_grid(_orders(voters, random)),
            "Motion 1": random.choice(["For", "Against", "Abstain"], voters),
        },
    )
    agenda = folder / "meeting.toml"
    agenda.write_text(_AGENDA)
    tasks = [
        Task("meeting", partial(cs.meeting, agenda), ["meeting", agenda, "--json"]),
        Task("agenda to start from", None, ["meeting", form]),
        *views("meeting", ["meeting", agenda], folder),
        *publishing("meeting", ["meeting", agenda], folder),
    ]
    return Case(partial(cs.read, form, question="Board", repeats="last"), tasks)


SHAPES = {"tables": Shape(5_000, _layouts), "meeting": Shape(3_000, _meeting)}
