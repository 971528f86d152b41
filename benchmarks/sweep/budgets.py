"""A city's budget vote, with more voters or with more projects."""

from functools import partial
from pathlib import Path

import numpy as np

import consensus as cs
from benchmarks.sweep.ballots import afresh
from benchmarks.sweep.task import Case, Shape, Task, counting, publishing, views
from consensus.run.catalog import FUNDING_RULES

_CAP = "theme=Sport <= 20%"


def _pabulib(voters: int, projects: int, random: np.random.Generator) -> str:
    costs = random.integers(10, 400, projects) * 500
    themes = random.choice(["Sport", "Streets", "Green"], projects)
    votes = random.choice(projects, (voters, 6), p=random.dirichlet(np.full(projects, 2)))
    lines = [
        "META",
        "key;value",
        f"budget;{costs.sum() // 4}",
        "vote_type;approval",
        "PROJECTS",
        "project_id;cost;name;theme",
        *(f"{number};{costs[number]};Project {number};{themes[number]}" for number in range(projects)),
        "VOTES",
        "voter_id;vote",
        *(f"{voter};{','.join(map(str, set(vote)))}" for voter, vote in enumerate(votes.tolist())),
    ]
    return "\n".join(lines)


def _case(voters: int, projects: int, random: np.random.Generator, folder: Path) -> Case:
    file = folder / "city.pb"
    file.write_text(_pabulib(voters, projects, random))
    profile = cs.read(file)
    fund = partial(afresh, cs.fund, profile)
    shares = ["fund", file, "--rule", "equal-shares", "--completion", "greedy"]
    tasks = [*views("equal-shares", shares, folder), *publishing("equal-shares", shares, folder)]
    for rule in FUNDING_RULES.values():
        searches = rule.optimises or "completion" in rule.settings  # Add1 counts again and again
        tasks.append(counting(rule.name, fund, ["fund", file], searches=searches))
        capped = counting(
            rule.name, partial(fund, caps=_CAP), ["fund", file, "--cap", _CAP], searches=searches
        )
        tasks.append(capped._replace(name=f"{rule.name} with a cap"))
    tasks.append(
        Task(
            "check ejr+",
            partial(fund, rule="greedy", axioms="ejr+"),
            ["fund", file, "--rule", "greedy", "--axiom", "ejr+", "--json"],
        )
    )
    return Case(partial(cs.read, file), tasks)


SHAPES = {
    "budget, many voters": Shape(10_000, lambda voters, *rest: _case(voters, 80, *rest)),
    "budget, many projects": Shape(100, partial(_case, 5_000), grows_in_pairs=True),
}
