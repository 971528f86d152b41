"""Finding the layouts whose cells hold names: ranks, boxes, pairs, lists and single choices."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats.table import words
from consensus.formats.table.ballots.lists import separator, shielded, split
from consensus.formats.table.ballots.pairs import is_draw, side_names
from consensus.formats.table.header import Heading, common_start, grouped
from consensus.formats.table.layout import Basis, Layout, Role
from consensus.formats.table.marks import VOTES
from consensus.formats.table.shape import Column, differ_within_rows, share_names
from consensus.formats.table.survey import Survey, headings_of

_NUMBER = re.compile(r"([0-9]{1,6})(?:[^\W\d]{1,4}\b)?")  # with an ending, such as that of 1er or 2e
_BARE_NUMBER = re.compile(r"#?([0-9]{1,6})\.?(?: ?[-–(:=] ?[^\W\d].*)?")
_ORDINAL = re.compile(r"[0-9]+(?:\.|[^\W\d]{1,4}) \w+$")  # `2. Wahl`, `2de keuze`
_LONGEST_NAME = 60
_TOO_FEW_TO_RECUR = 4  # rows
_SIDES = ("left right", "a b", "1 2", "x y", "home away", "white black", "first second", "one two")


def given(survey: Survey) -> Iterator[Layout]:
    if survey.given("rank") and survey.given("list"):
        raise InputError("there are roles for ranks and for a list", "Give one or the other.")
    if ranks := survey.given("rank"):
        yield ranks_in(headings_of(ranks), "options")
    else:
        yield _lists_in(survey, survey.given("list")[0], "options")


def ranks_in(headings: Sequence[Heading], basis: Basis, title: str = "") -> Layout:
    title = headings[0].question or title or headings[0].text
    return Layout("ranks", dict.fromkeys(headings, "rank"), title, basis)


def ranks(survey: Survey) -> Iterator[Layout]:
    if survey.options.header == "none" and survey.free:
        yield ranks_in(headings_of(survey.free), "headings")
        return
    yield from (layout for layout in _under_ordinals(survey) if len(layout.roles) > 1)


def lone_ranks(survey: Survey) -> Iterator[Layout]:
    """Beside other ballots, one such column is more likely to ask 'Why is that your first choice?'"""
    return (layout for layout in _under_ordinals(survey) if len(layout.roles) == 1)


def _under_ordinals(survey: Survey) -> Iterator[Layout]:
    """Headings such as `Mayor 2nd Choice` and `rank3`."""
    found = {column.heading: rank for column in survey.free if (rank := column.heading.rank)}
    # Under headings 1, 2, 3, only the cells can tell ranks from candidates who go by numbers.
    numbered = [c for c in survey.free if c.heading not in found and _BARE_NUMBER.fullmatch(c.heading.label)]
    if not any(column.forms & {*VOTES, "tick"} and not column.is_worded for column in numbered):
        found |= {h: (_number(h), h.question or "") for h in headings_of(numbered)}

    # Each contest has a first rank, so different numbers throughout are one contest, however worded.
    is_one = len({number for number, _ in found.values()}) == len(found)
    in_series = {heading for layout in series(survey) for heading in layout.roles} if found else set()
    for group in grouped(found, lambda heading: (heading.question or "") if is_one else found[heading][1]):
        group.sort(key=lambda heading: found[heading][0])
        numbers = [found[heading][0] for heading in group]
        if (numbers[0] > 1 and len(group) == 1) or in_series > set(group):
            continue
        if len(set(numbers)) < len(numbers):
            remedy = f"Rename one, or leave it out with {option('ignore')}."
            raise InputError("two columns are headed by the same rank", remedy, line=survey.table.line)
        shared, rest = _shared_start(group), found[group[0]][1]
        yield ranks_in(group, "headings", shared if words.plain(shared) == rest else rest)


def series(survey: Survey) -> Iterator[Layout]:
    """Headings that differ only in a number that runs 1, 2, 3, over columns that share their names."""
    numbered = [column.heading for column in survey.unknown if _NUMBER.search(column.heading.label)]
    for group in grouped(numbered, _stem):
        if len(group) < 2 or all(heading.rank for heading in group):
            continue
        group.sort(key=_number)
        first, *others = survey.of(group)
        if [*map(_number, group)] != [*range(1, len(group) + 1)] or not first.is_worded:
            continue
        is_motion = first.uses.keys() <= words.ANSWERS
        are_ranks = share_names(first, others) or _ORDINAL.match(group[1].label)
        if are_ranks and differ_within_rows(first, others[0]) and not is_motion:
            are_sides = len(group) == 2 and _NUMBER.sub("", group[0].label) in words.CONTESTANT
            yield ranks_in(group, "shape" if are_sides else "headings", _shared_start(group))


def _stem(heading: Heading) -> str:
    *_, last = _NUMBER.finditer(heading.label)
    return f"{heading.question} {heading.label[: last.start()]}#{heading.label[last.end() :]}"


def _number(heading: Heading) -> int:
    match = _BARE_NUMBER.fullmatch(heading.label)
    return int(match[1] if match else _NUMBER.findall(heading.label)[-1])


def _shared_start(group: Sequence[Heading]) -> str:
    return common_start([heading.text for heading in group]).strip(" -:[(")


def boxes(survey: Survey) -> Iterator[Layout]:
    """A column of 0 and 1 for every candidate at every rank."""
    found = {column.heading: box for column in survey.free if (box := column.heading.box)}
    for group in grouped(found, lambda heading: found[heading].contest):
        names = {found[heading].name for heading in group}
        places = {found[heading].rank for heading in group}
        is_whole = len(group) == len(names) * len(places) and places == set(range(1, len(places) + 1))
        if not is_whole or len(names) < 2 or (len(places) < 2 and not found[group[0]].contest):
            continue
        if all(
            "word" not in c.forms and np.isin(c.numbers, (0, 1)).sum() == c.uses.total()
            for c in survey.of(group)
        ):
            yield Layout("boxes", dict.fromkeys(group, "box"), found[group[0]].contest, "question")


def pairs(survey: Survey) -> Iterator[Layout]:
    # Of `winner_id` and `winner_name`, the name.
    winners = survey.given("winner") or sorted(survey.headed(words.WINNER), key=lambda c: c.heading.is_id)
    losers = survey.given("loser") or sorted(survey.headed(words.LOSER), key=lambda c: c.heading.is_id)
    basis: Basis = "options" if survey.given("left", "right", "winner", "loser") else "headings"
    if winners and losers and not survey.given("left", "right"):
        roles: dict[Heading, Role] = {winners[0].heading: "winner", losers[0].heading: "loser"}
        found = [Layout("pairs", roles, winners[0].heading.text, basis)]
    else:
        outcomes = winners or survey.headed(words.OUTCOME)
        found = [pairs_in(*sides, winner, basis) for winner in outcomes if (sides := _sides(survey, winner))]
        found = found or list(_with_a_flag_each(survey))
    if basis == "options" and not found:
        remedy = f"With {option('columns')}, give the roles winner and loser, or left, right and winner."
        raise InputError("the columns of the pairs are not all known", remedy)
    for layout in found[:1]:
        draws = [c for c in survey.unused(layout) if c.heading.text in words.DRAW]
        draws += [c for c in survey.unused(layout) if len(c.uses) < 6 and any(map(is_draw, c.uses))]
        yield layout.giving("draw", headings_of(draws[:1]))


def _with_a_flag_each(survey: Survey) -> Iterator[Layout]:
    """`model_a` and `model_b`, with a 1 under `winner_model_a` or `winner_model_b`."""
    flags = {
        c.heading.text.casefold()[7:]: c.heading
        for c in survey.free
        if c.heading.text[:6].lower() == "winner"
    }
    sides = [column.heading for column in survey.free if column.heading.text.casefold() in flags]
    if len(sides) == 2:
        layout = Layout("pairs", {sides[0]: "left", sides[1]: "right"}, "winner")
        yield layout.giving("winner", [flags[side.text.casefold()] for side in sides])


def pairs_in(left: Column, right: Column, winner: Column, basis: Basis) -> Layout:
    roles: dict[Heading, Role] = {left.heading: "left", right.heading: "right", winner.heading: "winner"}
    return Layout("pairs", roles, winner.heading.text, basis)


def _sides(survey: Survey, winner: Column) -> tuple[Column, Column] | None:
    """Two columns such as `model_a` and `model_b`, of which the winner's column names one."""
    lefts, rights = survey.given("left"), survey.given("right")
    if lefts and rights:
        return lefts[0], rights[0]
    spelt = {
        words.plain(re.sub(r"(\d+)", r" \1", c.heading.text)): c for c in [*survey.free, *lefts, *rights]
    }
    found = []
    for one, other in map(str.split, _SIDES):
        for text, left in spelt.items():
            right = spelt.get(" ".join(other if word == one else word for word in text.split()), left)
            if right is not left and names_a_side(winner, left, right):
                found.append((left, right))
    return min(found, key=lambda sides: not sides[0].is_worded, default=None)


def names_a_side(winner: Column, left: Column, right: Column) -> bool:
    """Whether most cells say which of the two won, or that they drew."""
    known = side_names(left.heading, right.heading)
    rows = zip(winner.names, left.names, right.names, strict=True)
    fitting = sum(bool(won) and (won in (a, b) or won in known or is_draw(won)) for won, a, b in rows)
    return 2 * fitting > len(winner.names)


def plain_lists(survey: Survey) -> Iterator[Layout]:
    """Lists with a separator that prose does not use."""
    columns = [column for column in survey.unknown if re.search("[;>]", "".join(column.uses))]
    return (_lists_in(survey, column, "headings") for column in columns if _recurs(column))


def lists(survey: Survey) -> Iterator[Layout]:
    """Columns of lists whose names recur, as the phrases of free text do not. Failing that, a lone column."""
    columns = _answers(survey)
    return (
        _lists_in(survey, column, "headings") for column in columns if len(columns) == 1 or _recurs(column)
    )


def choices(survey: Survey) -> Iterator[Layout]:
    """Columns whose answers recur, and any later ones that all answered. One that is asked for always is."""
    wanted = survey.options.question
    has_begun = survey.is_form and survey.size < _TOO_FEW_TO_RECUR
    for column in _answers(survey):
        recurs = len(column.uses) < column.uses.total() and not column.is_numeric
        is_short = column.is_worded and column.is_full and max(map(len, column.uses)) <= _LONGEST_NAME
        is_asked = wanted is not None and wanted.casefold() in column.heading.text.casefold()
        has_begun |= recurs
        if recurs or is_asked or column.heading.text in words.MOTION or (is_short and has_begun):
            yield _lists_in(survey, column, "headings")


def _answers(survey: Survey) -> list[Column]:
    columns = [column for column in survey.unknown if any(column.texts) and not column.is_private]
    columns = [
        column for column in columns if column.forms != {"tick"} or column.uses.keys() <= words.ANSWERS
    ]
    return [column for column in columns if column.heading.text not in words.NO_ANSWER]


def _lists_in(survey: Survey, column: Column, basis: Basis) -> Layout:
    texts = [text for text in survey.table.cells([column.heading]).uses() if not words.is_gap(text)]
    texts = list(shielded(texts, survey.whole_names))
    sign = separator(texts)
    is_choice = not any(sign in text for text in texts)
    if "," in sign and survey.options.kind is None and len(texts) > 1:
        # Such as `Lind, Ada` and `Marsh, Bo`: every cell has a comma, and no two share a part.
        is_choice |= all(text.count(",") == 1 for text in texts) and max(split(texts).uses().values()) == 1
    return Layout("choice" if is_choice else "lists", {column.heading: "list"}, column.heading.text, basis)


def _recurs(column: Column) -> bool:
    if column.is_private or not column.uses:
        return False
    mentions = split(column.uses)
    lengths, times = np.diff(mentions.cast.starts), np.array(list(column.uses.values()))
    return bool(lengths @ times > max(len(mentions.uses()), times[lengths > 0].sum()))
