"""Debian's tally sheets: the options, and then a line such as `V: 21-3` with each voter's ranks for them."""

import re
from collections import Counter

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import told_apart
from consensus.core.notes import counted
from consensus.formats.options import Options, Parsed
from consensus.formats.source import Source
from consensus.profile import RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.weights import exact_weights

_OPTION = re.compile(r"^[ \t|/]*Option (\w{1,3})-*>: *(.*)", re.MULTILINE)
_VOTE = re.compile(r"^V: *(\S*)", re.MULTILINE)  # what follows is the voter's name or hash
_RANKS = re.compile(r"[0-9A-Za-z-]*")
_BASE = 36  # after 9 comes A


def recognises(source: Source) -> bool:
    return bool(_OPTION.search(source.head) and _VOTE.search(source.head))


def read(source: Source, options: Options) -> Parsed:
    ids, labels = zip(*_OPTION.findall(source.text), strict=True)
    votes = Counter[str]()
    for match in _VOTE.finditer(source.text):
        if len(match[1]) != len(labels) or not _RANKS.fullmatch(match[1]):
            problem = f"the vote does not have a rank or a dash for each of {counted(len(labels), 'option')}"
            raise InputError(problem, "The file may be cut off.", line=source.line_at(match.start()))
        votes[match[1]] += 1
    ballots = [
        sorted((int(rank, _BASE), number) for number, rank in enumerate(vote) if rank != "-")
        for vote in votes
    ]
    tiers, entries = np.array([pair for ballot in ballots for pair in ballot], np.int64).reshape(-1, 2).T
    cast = Cast(np.cumsum([0, *map(len, ballots)]), entries, tiers)
    weights = exact_weights(votes.values(), len(votes))
    return Parsed(RankedProfile.from_cast(told_apart(labels, ids), cast, weights))
