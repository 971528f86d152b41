"""Which attributes form groups unasked. A table of candidates also has addresses and dates of birth.

Groups are named in results and on pages, so an attribute that tells people apart counts only if it is named.
"""

import re
from collections.abc import Sequence

from consensus.core.notes import Note, quoted
from consensus.core.options import option
from consensus.core.partition import numbered
from consensus.profile import Election, Input
from consensus.profile.scored import ScoredList

_PERSONAL = re.compile(
    r"\b(?:address|street|e ?mail|(?:tele)?phone|mobile|tel|dob|birth ?da(?:y|te)|date of birth|born|"
    r"post(?:al)? ?code|zip|passport|ssn|iban|(?:first|last|full|given|family) ?name|surname)\b"
)
_DETAIL = re.compile(r"@|\d.{5}|.{5}\d|.{30}")  # an address, a date, a long number or a sentence
_FEW_CANDIDATES = 4  # of so few, even a true attribute may never repeat
_FEW_GROUPS = 8


def group_attributes(profile: Input) -> list[str]:
    """What is protected and measured unasked: every attribute whose values put the candidates in groups."""
    return [name for name in profile.attributes if _forms_groups(profile, name)]


def left_out_notes(profile: Input, used: Sequence[str]) -> tuple[Note, ...]:
    """For when no attributes were named."""
    others = [name for name, values in profile.attributes.items() if name not in used and any(values)]
    if not others:
        return ()
    text = (
        f"Not taken as groups, since they are personal or hardly repeat: {quoted(others)} "
        f"({option('protect')} names the attributes that count)."
    )
    return (Note("not-groups", text),)


def _forms_groups(profile: Input, attribute: str) -> bool:
    if _PERSONAL.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", attribute).casefold()):
        return False
    column = profile.attributes[attribute]
    is_incidental = isinstance(profile, ScoredList) and attribute in profile.incidental
    if not (is_incidental or isinstance(profile, Election)):  # then it was chosen as a group in reading
        return any(column)
    values, labels = numbered(column)
    known = [value for value in values if value]
    holders = len(labels) - (int((labels == values.index("")).sum()) if "" in values else 0)
    if not known or len(known) > max(_FEW_GROUPS, holders // 2):
        return False
    if 4 * len(known) <= 3 * holders:
        return True
    return len(labels) <= _FEW_CANDIDATES and not any(map(_DETAIL.search, known))
