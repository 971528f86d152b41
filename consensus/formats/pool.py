"""A pool of volunteers, a table of quotas on it, and a lottery over its panels that was saved earlier.

Only ids, and the columns that a quota names, are kept. So no result can hold a name or an address.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded, suggestion
from consensus.core.notes import Note, listed, quoted
from consensus.core.options import option
from consensus.formats.headed import Headed
from consensus.formats.named import alike_groups
from consensus.formats.privacy import NO_NAME
from consensus.formats.source import FilePath, Source, blamed
from consensus.formats.table import words
from consensus.formats.table.header import Heading
from consensus.formats.table.words import Words
from consensus.profile.candidates import Candidates
from consensus.profile.volunteers import Volunteers
from consensus.request.quota import Quota
from consensus.results.lottery import PanelLottery

_PERSONAL = Words(
    "((first|last|full|given|family|your) )?name|surname",
    "(your )?(e mail( address)?|address|(tele)?phone( number)?)",
)
_HOME = Words(".*(address|household|street|post(al)? code|zip).*")
_CONTACT = Words(".*(phone|mobile|birth).*|tel|cell|dob")
# A code has a digit and no space. Nine digits make a telephone number, and three numbers a date.
_CODE = re.compile(r"[^\s\d]*\d\S*")
_TELEPHONE_OR_DATE = re.compile(r"(\W*\d){9,}|\d+[-/.]\d+[-/.]\d+")


def read_pool(table: Headed, quotas: Sequence[Quota], id_column: str | None) -> Volunteers:
    roster = Roster([heading.text for heading in table.headings], "column")
    uses: dict[Heading, list[tuple[Quota, object]]] = {}
    for quota in quotas:
        for name, value in quota.terms.items():
            uses.setdefault(table.headings[roster.number(name)], []).append((quota, value))
    ids, notes = _ids(table, id_column, list(uses))
    attributes = {}
    for heading, used in uses.items():
        values = table.texts(heading)
        if _is_household(heading, values, used):
            values = _numbered_households(values, [quota for quota, _ in used])
            notes.append(
                Note("households", f"Each {heading.text} that volunteers share is shown as a number.")
            )
        elif gaps := [id_ for id_, value in zip(ids, values, strict=True) if not value]:
            notes.append(
                Note("no-group", f"With no {heading.text}, and so in no such group: {listed(gaps)}.")
            )
        attributes[heading.text] = values
    nominees = Candidates.named(ids).with_attributes(attributes)
    notes += [note for values in nominees.attributes.values() for note in alike_groups(dict.fromkeys(values))]
    return Volunteers(nominees=nominees, provenance=table.provenance(*notes))


def _ids(table: Headed, id_column: str | None, in_quotas: list[Heading]) -> tuple[list[str], list[Note]]:
    """From the first column, unless that says who people are, or which group they are in."""
    remedy = f"Give each volunteer one row, or name the column of ids with {option('id_column')}."
    if id_column is not None:
        return table.distinct(table.named([id_column]), remedy), []

    def is_personal(heading: Heading) -> bool:
        return heading.text in _PERSONAL or any(map(NO_NAME.search, table.texts(heading)))

    first = table.headings[0]
    if first.is_id and not is_personal(first):
        return table.distinct(first, remedy), []
    headed = [heading for heading in table.headings if heading.is_id and heading not in in_quotas]
    if len(headed) == 1 and not is_personal(headed[0]):
        return table.distinct(headed[0], remedy), [
            Note("ids", f"The ids are the column '{headed[0].shown}'.")
        ]
    if _holds_codes(first, table.texts(first)) and first not in in_quotas and not is_personal(first):
        return table.distinct(first, remedy), []
    if first.text in words.EMAIL:
        table.distinct(first, "Give each volunteer one row.")
    text = (
        f"The column '{first.shown}' holds no ids that could be published, so the volunteers are numbered "
        f"from 1 in the order of the rows ({option('id_column')} changes this)."
    )
    return [str(number) for number in range(1, len(table.column(first)) + 1)], [Note("ids", text)]


def _holds_codes(heading: Heading, texts: list[str]) -> bool:
    """Whether a column that is not headed as ids has no names, addresses, telephone numbers or dates."""
    if heading.text in _HOME or heading.text in _CONTACT:
        return False
    return all(_CODE.fullmatch(text) and not _TELEPHONE_OR_DATE.fullmatch(text) for text in texts if text)


def _is_household(heading: Heading, values: list[str], used: list[tuple[Quota, object]]) -> bool:
    """Whether a column is only capped, as in `address <= 1`, and may tell who people are."""
    capped = all(value is None and not quota.at_least and quota.at_most for quota, value in used)
    filled = [folded(value) for value in values if value]
    return capped and (heading.text in _HOME or 2 * len(set(filled)) >= len(filled))


def _numbered_households(values: list[str], caps: list[Quota]) -> list[str]:
    """Whoever is alone in theirs cannot break a cap of whole seats, and so is then in none."""
    fewest = 2 if all(isinstance(cap.at_most, int) for cap in caps) else 1
    keys = [folded(value) for value in values]
    shared = [key for key, size in Counter(keys).items() if key and size >= fewest]
    numbers = {key: str(number) for number, key in enumerate(shared, 1)}
    return [numbers.get(key, "") for key in keys]


def read_quotas(table: Headed) -> list[Quota]:
    """A row for each group, as the Sortition Foundation's tools have them under either of their headings."""
    remedy = "A table of quotas has the columns category, feature, min and max."
    category = table.needed("category", Words("category|attribute"), Words("feature"), remedy=remedy)
    names = Words("value|name") if category.text in Words("feature") else Words("feature|value|name")
    columns = [
        table.filled(category),
        table.filled(table.needed("feature", names, remedy=remedy)),
        table.texts(table.needed("min", Words("min|minimum|least"), remedy=remedy)),
        table.texts(table.needed("max", Words("max|maximum|most"), remedy=remedy)),
    ]
    quotas = []
    lines: dict[tuple[str, str], int] = {}
    for row, (attribute, value, least, most) in enumerate(zip(*columns, strict=True)):
        line = table.line(row)
        with blamed(line=line):
            if (first := lines.setdefault((folded(attribute), folded(value)), line)) != line:
                raise InputError(f"{attribute}={value} is also on line {first}", "Give each group one row.")
            quotas.append(Quota({attribute: value}, _amount(least or "0"), _amount(most) if most else None))
    return quotas


def _amount(cell: str) -> int | str:
    text = cell.replace(",", ".").removesuffix(".0")
    if text.endswith("%"):
        return text
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(
            f"'{cell[:40]}' is not a number of seats", "Write a whole number, or a share such as 40%."
        )
    return int(text)


def unmatched(quotas: Sequence[Quota], pool: Volunteers) -> tuple[list[Quota], list[Note]]:
    """The rows of a table of quotas whose groups have no volunteer, and notes on what does not match.

    If a category has both such a row and volunteers with no row, one of the two is misspelt.
    """
    by_attribute: dict[str, dict[str, Quota]] = {}
    for quota in quotas:
        (attribute,), (value,) = quota.attributes(pool), quota.terms.values()
        by_attribute.setdefault(attribute, {})[folded(value)] = quota
    empty, notes = [], []
    for attribute, rows in by_attribute.items():
        values = {folded(value): value for value in pool.attributes[attribute] if value}
        idle = [quota for key, quota in rows.items() if key not in values]
        free = [value for key, value in values.items() if key not in rows]
        if idle and free:
            (value,) = idle[0].terms.values()
            remedy = suggestion(value, free, "Some have {}, for which there is no quota. Spell them alike.")
            raise InputError(f"no volunteer's {attribute} is '{value}'", remedy)
        if free and len(rows) > 1:  # a table that lists a category's groups lists them all
            remedy = "Correct it in the pool, or add a row for it, perhaps with blank bounds."
            raise InputError(f"the quotas have no row for the {attribute} '{free[0]}'", remedy)
        if free:
            notes.append(Note("no-quota", f"There is no quota for the {attribute} {listed(free)}."))
        empty += idle
    if empty:
        notes.append(
            Note("empty-groups", f"No volunteer is in the group of {quoted(list(map(str, empty)))}.")
        )
    return empty, notes


def read_lottery(given: FilePath | Mapping[str, Any]) -> PanelLottery:
    """The `lottery` in the JSON of an earlier result."""
    if isinstance(given, Mapping):
        return _lottery(lambda: given)
    source = Source.load(given)
    with blamed(source.name):
        return _lottery(lambda: json.loads(source.text))


def _lottery(load: Callable[[], Any]) -> PanelLottery:
    try:
        keys = load()["lottery"]
        lottery = PanelLottery(
            tuple(map(tuple, keys["committees"])),
            tuple(keys["chances"]),
            tuple(map(tuple, keys["types"])),
        )
        is_sound = (
            len(lottery.outcomes) == len(lottery.chances)
            and all(len(counts) == len(lottery.types) for counts in lottery.outcomes)
            and all(type(count) is int and 0 <= count < 2**31 for each in lottery.outcomes for count in each)
            and min(lottery.chances) >= 0
            and math.isclose(math.fsum(lottery.chances), 1)
        )
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
        is_sound = False
    if not is_sound:
        raise InputError("this holds no lottery over panels", "Give the JSON of a draw, as it was saved.")
    return lottery
