"""A row for each game between two candidates: who won, or that they drew."""

import re

import numpy as np

from consensus.core.numbers import Flags, Ints
from consensus.formats.options import Options
from consensus.formats.table import words
from consensus.formats.table.ballots.ranks import named_in
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.cells import Cells
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import mark
from consensus.profile import Profile
from consensus.profile.ballots import Cast
from consensus.profile.reviews import Battles
from consensus.profile.weights import Weights

_LEFT, _RIGHT, _DRAW, _UNKNOWN = range(4)
_A_DRAW = re.compile(r"(?:tie|tied|draw|drawn|both[ _]?(?:bad|good))(?:[\W_].*)?|1/2-1/2")


def is_draw(key: str) -> bool:
    return bool(_A_DRAW.fullmatch(key))


def side_names(left: Heading, right: Heading) -> dict[str, int]:
    """The folded texts that say which side won: `left`, `model_a`, or just its `a` or `1`."""
    names = {"left": _LEFT, "right": _RIGHT, "1-0": _LEFT, "0-1": _RIGHT}
    parts = [set(re.findall(r"\d+|[^\W\d]+", words.plain(heading.text))) for heading in (left, right)]
    for side, heading in enumerate((left, right)):
        own = parts[side] - parts[1 - side]
        names |= dict.fromkeys([*own, heading.text.casefold(), words.plain(heading.text)], side)
    return names


def read_pairs(rows: Rows, layout: Layout, options: Options) -> Profile:
    has_sides = layout.column("left") is not None
    sides = layout.columns("left") + layout.columns("right")
    if not has_sides:
        sides = layout.columns("winner") + layout.columns("loser")
    cells = rows.cells.columns(sides).blanking(layout.blanks)
    names, players, notes = named_in(cells)
    if (missing := players < 0).any():
        raise cells.error(missing, "the name is missing", "Give each row both its candidates.")
    if (same := players[:, :1] == players[:, 1:]).any():
        problem = "a candidate plays themselves" if has_sides else "the winner is also the loser"
        raise cells.error(same, problem, "Correct or delete the row.")

    drawn = np.zeros(len(cells), np.bool_)
    for heading in layout.columns("draw"):
        drawn = _draws(rows.cells.column(heading))
    if has_sides:
        outcomes = _outcomes(rows.cells.columns(layout.columns("winner")), sides, names, players, drawn)
        players = np.where((outcomes == _RIGHT)[:, None], players[:, ::-1], players)
        drawn = outcomes == _DRAW
    elif (tie := cells.mapped(lambda text: text.casefold() in ("tie", "draw"), np.bool_)).any():
        remedy = "Name both candidates, and mark the draw in a column headed 'draw'."
        raise cells.error(tie, "a draw stands in place of a name", remedy)
    weights = rows.weights
    if not rows.are_stakes and weights.scale == 1 and 2 * len(names) ** 2 < len(players):
        players, drawn, weights = _tallied(players, drawn, weights, len(names))
    tiers = np.column_stack([np.zeros_like(drawn), ~drawn]).view(np.uint8).ravel()
    cast = Cast(np.arange(0, players.size + 1, 2), players.ravel(), tiers)
    return Battles.from_cast(names, cast, weights, are_stakes=rows.are_stakes).noting(*notes)


def _tallied(players: Ints, drawn: Flags, weights: Weights, size: int) -> tuple[Ints, Flags, Weights]:
    """Each possible game once, which is far fewer than the rows of a long record."""
    counts = np.zeros((size, size, 2), weights.counts.dtype)
    np.add.at(
        counts.ravel(), (players[:, 0].astype(np.int64) * size + players[:, 1]) * 2 + drawn, weights.counts
    )
    first, second, draw = np.nonzero(counts)
    return np.column_stack([first, second]), draw > 0, Weights(counts[first, second, draw])


def _draws(column: Cells) -> Flags:
    is_flag = column.headings[0].text in words.DRAW
    return column.mapped(lambda t: is_draw(t.casefold()) or (is_flag and mark(t).value == 1), np.bool_)[:, 0]


def _outcomes(winners: Cells, sides: list[Heading], names: list[str], players: Ints, drawn: Flags) -> Ints:
    """A candidate's name outweighs a word for a side or a draw."""
    known, numbers = side_names(*sides), {name.casefold(): number for number, name in enumerate(names)}

    def outcome(text: str) -> int:
        return _DRAW if is_draw(text.casefold()) else known.get(text.casefold(), _UNKNOWN)

    if len(winners.headings) == 2:  # a flag for each side
        left, right = winners.mapped(lambda text: mark(text).value == 1, np.bool_).T
        outcomes: Ints = np.where(left == right, _UNKNOWN, np.where(left, _LEFT, _RIGHT))
    else:
        outcomes = winners.mapped(outcome, np.uint8)[:, 0]
        named = winners.mapped(lambda text: numbers.get(text.casefold(), -1), np.int64)[:, 0]
        for side in (_LEFT, _RIGHT):
            outcomes[named == players[:, side]] = side
    outcomes[drawn] = _DRAW
    if (missing := winners.mapped(words.is_gap, np.bool_) & (outcomes == _UNKNOWN)[:, None]).any():
        raise winners.error(
            missing, "the winner is missing", "Name the winner, write tie, or delete the row."
        )
    if (unknown := outcomes == _UNKNOWN).any():
        remedy = "Write the winner's name, the heading of their column, left, right or tie."
        raise winners.error(unknown[:, None], "the winner is neither of the two", remedy)
    return outcomes
