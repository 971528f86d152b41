"""Inputs as plain lists and arrays, which both environments can build: the models need only numpy."""

import re
from collections import Counter

import numpy as np

from benchmarks.job import corpus
from consensus.study import models

LODZ, MEATH = "approval/Poland_Lodz_2022.pb", "preflib/00001-00000003.soi"


def noisy_orders(voters: int, candidates: int, noise: float = 1.0, seed: int = 0) -> np.ndarray:
    return models.thurstone(np.random.default_rng(seed), (1, voters, candidates), noise).orders[0]


def clustered_approvals(voters: int, candidates: int, seed: int = 0) -> list[list[int]]:
    (picks,), (lengths,) = models.nearby(np.random.default_rng(seed), (1, voters, candidates), reach=0.05)
    return [row[:length] for row, length in zip(picks.tolist(), lengths.tolist(), strict=True)]


def preflib_orders(path: str) -> tuple[int, list[tuple[int, list[int]]]]:
    """A strict PrefLib file, or the first category of a cat file, as its size and (weight, candidates)."""
    text = corpus(path).read_text("utf-8")
    lines = re.findall(
        r"^(\d+): *(\{[^}]*\}|\d+)" if path.endswith(".cat") else r"^(\d+):(.*)", text, re.MULTILINE
    )
    ballots = [(int(weight), [int(id_) - 1 for id_ in re.findall(r"\d+", ids)]) for weight, ids in lines]
    return int(re.search(r"NUMBER ALTERNATIVES: (\d+)", text)[1]), ballots


def pabulib_votes(path: str) -> tuple[int, Counter]:
    projects, votes = corpus(path).read_text("utf-8").split("\nPROJECTS\n")[1].split("\nVOTES\n")
    number = {line.split(";")[0]: index for index, line in enumerate(projects.splitlines()[1:])}
    cells = (line.split(";")[1].split(",") for line in votes.splitlines()[1:])
    return len(number), Counter(tuple(sorted(number[id_] for id_ in cell)) for cell in cells)


def pair_matrix(size: int, ballots: list[tuple[int, list[int]]]) -> np.ndarray:
    pairs = np.zeros((size, size), np.int64)
    for weight, order in ballots:
        places = np.full(size, size)
        places[order] = np.arange(len(order))
        pairs += weight * (places[:, None] < places)
    return pairs
