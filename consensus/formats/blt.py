"""BLT files, the standard for STV, with names as Scottish councils really write them."""

import re
from collections.abc import Iterator

from consensus.core.errors import InputError
from consensus.core.names import tidy, told_apart
from consensus.core.notes import Note, counted, listed
from consensus.core.options import option
from consensus.formats import droop
from consensus.formats.numbered import Dialect, declared_size, scan
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.rendering import ballot_texts, exact, numbers_from_one
from consensus.formats.source import Source, blamed
from consensus.profile import RankedProfile

_BLANKS = r"(?:[\s,]|#.*)*+"
_HEADER = re.compile(
    rf"{_BLANKS}(?P<size>[0-9]+)[\s,]+(?P<seats>[0-9]{{1,9}})(?=[\s,#]|$)"
    # Unlike a ballot of negative weight, a line of withdrawn candidates has no positive number.
    rf"(?P<withdrawn>(?:{_BLANKS}(?:-[0-9]{{1,9}}[ \t,]*+)++(?:0[ \t,]*+)?(?![0-9.]))*)"
)
_CLOSING_ZERO = re.compile(r"^[^#\n]*[0-9-][ \t,]+0(?![0-9.])", re.MULTILINE)
_ZEROS_AND_A_NAME = re.compile(r'\s0\s++0\s++"')
_QUOTED = r'"((?:[^"]|"")*)"'
_NAME_AND_PARTY = re.compile(rf"{_QUOTED}(?:[\s,]+{_QUOTED})?[\s,]*(?:#.*)?")
_LABEL = re.compile(rf"{_QUOTED}|#.*|[^\s,]+")
_PREFLIB_NAME = re.compile(r"#\s*ALTERNATIVE NAME \d+:", re.IGNORECASE)
_TABLE_HEADER = re.compile(r"\s*[0-9]+[,\t] *[0-9]+[,\t] *[1-9]")  # columns 1, 2, 3, ...
# The Scottish archive's CSV form has no end mark, and labels each name.
_CSV_NAME = re.compile(r'^"?Candidate [0-9]+"?,', re.MULTILINE | re.IGNORECASE)


def recognises(source: Source) -> bool:
    head = droop.without_comments(source.head)
    header = _HEADER.match(head)
    if header is None or _TABLE_HEADER.match(head):
        return False
    is_on_one_line = "\n" not in head[header.end("size") : header.start("seats")]
    return is_on_one_line or bool(_ZEROS_AND_A_NAME.search(source.text))  # or it is a column of numbers


def read(source: Source, options: Options) -> Parsed:
    if "Candidate 1" in source.text and (label := _CSV_NAME.search(source.text)):
        names_part = _CSV_NAME.sub("", source.text[label.start() :])
        if not re.search(r"^[ \t]*0[ \t,]*$", source.text, re.MULTILINE):
            source = Source.of_text(f"{source.text[: label.start()]}0\n{names_part}")
    text = droop.without_comments(source.text)
    header = _HEADER.match(text)
    assert header is not None
    text, droop_options, has_droop_ids = droop.plain(text, header.end("seats"))
    profile = _election(source if text is source.text else Source.of_text(text), droop_options)
    if has_droop_ids:
        profile = profile.noting(Note("ballot-ids", "Each ballot id stands for the weight 1, as in Droop."))
    return Parsed(profile)


def _election(source: Source, droop_options: dict[str, list[str]]) -> RankedProfile:
    header = _HEADER.match(source.text)
    assert header is not None
    size = declared_size(header["size"], source.line_at(header.start("size")))
    closing_zero = bool(_CLOSING_ZERO.search(source.text[header.end() : header.end() + 65536]))
    closing_zero = closing_zero or bool(_ZEROS_AND_A_NAME.search(source.text, header.end()))
    scanned = scan(source, header.end(), Dialect(1, size, blt=True, closing_zero=closing_zero))
    with blamed(line=source.line_at(len(source.text.rstrip()))):
        if scanned.rest is None:
            raise InputError("the ballots do not end in a line with a lone 0", "The file may be cut off.")
        labels = _labels(scanned.rest, size)

    names, parties = zip(*map(_name_and_party, labels[:size]), strict=True)
    title = tidy(_name_and_party(labels[size])[0]) if len(labels) > size else None
    names_shown, seats = told_apart(names, range(1, size + 1)), int(header["seats"])
    profile = RankedProfile.from_cast(names_shown, scanned.cast, scanned.weights, seats=seats).with_title(
        title
    )
    if any(parties):
        profile = profile.with_attributes({"party": parties})
    if title is None:
        profile = profile.noting(
            Note("no-title", f"There is no title; '{names[-1]}' was read as a candidate.")
        )
    if extra := len(labels[size + 1 :]):
        profile = profile.noting(Note("extra-lines", f"Ignored after the title: {counted(extra, 'line')}."))

    with blamed(line=source.line_at(header.end())):
        ids = re.findall(r"-(\d+)", re.sub("#.*", "", header["withdrawn"])) + droop_options.get(
            "withdrawn", []
        )
        withdrawn = _named(profile, ids + droop_options.get("undeclared", []), "to withdraw")
        order = _named(profile, droop_options.get("tie", []), "for the ties")
    if order:
        text = f"To follow the file's order for ties, give {option('tie_break', ','.join(order))}."
        profile = profile.noting(Note("tie-order", text))
    if others := sorted(droop_options.keys() - {"withdrawn", "undeclared", "tie", "nick"}):
        profile = profile.noting(Note("unknown-keys", f"Options that are not followed: {listed(others)}."))
    return profile.without(withdrawn) if withdrawn else profile


def _named(profile: RankedProfile, ids: list[str], purpose: str) -> list[str]:
    size = len(profile.candidates)
    for id_ in ids:
        if not re.fullmatch("[0-9]{1,9}", id_) or not 1 <= int(id_) <= size:
            shown = id_ if id_.isdigit() else quoted(id_)
            raise InputError(
                f"there is no candidate {shown} {purpose}", f"The candidates are numbered from 1 to {size}."
            )
    return list(dict.fromkeys(profile.names(int(id_) - 1 for id_ in ids)))


def _labels(rest: str, size: int) -> list[str]:
    """The names and then the title: one a line, or several to a line where there are too few lines."""
    lines = [_PREFLIB_NAME.sub("", line).strip(" \t,") for line in rest.split("\n")]
    labels = [line for line in lines if line and not line.startswith("#")]
    if len(labels) <= size:
        words = [
            word[0] for label in labels for word in _LABEL.finditer(label) if not word[0].startswith("#")
        ]
        are_quoted = all(word.startswith('"') for word in words)
        is_a_stream = len(words) == size + 1 or any(len(_LABEL.findall(label)) > 2 for label in labels)
        if (are_quoted and is_a_stream) or (len(labels) < size and (lines[0] or are_quoted)):
            # A file that is cut off may have a name and a party on each line.
            is_cut_off = len(words) > size + 1 and all(len(_LABEL.findall(line)) == 2 for line in labels)
            labels = labels if is_cut_off else words
    if len(labels) < size:
        problem = f"the header promises {counted(size, 'candidate')} and the file names {len(labels)}"
        raise InputError(problem, "The file may be cut off. After the lone 0, give one name a line.")
    return labels


def _name_and_party(label: str) -> tuple[str, str]:
    """Unquote a label, again if a spreadsheet doubled its quotes."""
    match = _NAME_AND_PARTY.fullmatch(label.strip())
    if not match:
        return label, ""
    name, party = (part.replace('""', '"') for part in match.groups(""))
    return (name, party) if party else _name_and_party(name)


def render(profile: RankedProfile) -> Iterator[str]:
    if profile.seats is None:
        raise InputError(
            "a BLT file says how many seats there are", f"Give the seats, with {option('seats')}."
        )
    yield f"{len(profile.candidates)} {profile.seats_to_fill(None)}"
    for weight, ballot in ballot_texts(profile, numbers_from_one(profile), below=" ", level="="):
        if "/" in (count := exact(weight)):
            raise InputError(
                f"BLT cannot hold the weight {count}", "Write a .csv file, which keeps any weight."
            )
        yield f"{count} {ballot} 0" if ballot else f"{count} 0"
    yield "0"
    for label in (*profile.candidates, tidy(profile.title or "Election")):
        yield '"{}"'.format(label.replace('"', '""'))
