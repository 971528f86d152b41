"""PrefLib files: soc, soi, toc and toi hold orders, and cat holds categories such as Yes and No."""

import os
import re
from collections.abc import Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CANDIDATES
from consensus.core.names import tidy, told_apart
from consensus.core.notes import Note, figure, listed
from consensus.core.numbers import Number, ratio
from consensus.core.options import option
from consensus.formats.combining import same_ballots
from consensus.formats.named import taken
from consensus.formats.numbered import Dialect, Scanned, declared_size, scan
from consensus.formats.options import Options, Parsed
from consensus.formats.preflib_header import Header, is_old
from consensus.formats.rendering import ballot_texts, numbers_from_one, whole
from consensus.formats.source import Source, blamed, filled_lines
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.weights import over_one_scale, parse_weight

_BALLOT = re.compile(r"[-+\d.]+[ \t]*:[ \t]*[\d{][ \t\d,{}]*$", re.MULTILINE)
_STAKES = re.compile(r"[\d{][ \t\d,{}]*:[ \t]*\d")
_HEAD_OF_STAKES = 2**16
_KEYS = ("DATA TYPE", "NUMBER ALTERNATIVES", "ALTERNATIVE NAME 1")
_OTHER_DATA = {"wmd": "a weighted matching graph", "dat": "extra data, such as weights"}


def recognises(source: Source) -> bool:
    if is_old(source.head):
        return True
    header = Header(source.head)
    return any(key in header.values for key in _KEYS) or bool(_BALLOT.match(source.head, header.end))


def read(source: Source, options: Options, stakes: Source | None = None) -> Parsed:
    header = Header(source.text)
    kind = header.values.get("DATA TYPE", "").lower() or _undeclared_kind(source, header)
    if kind not in ("soc", "soi", "toc", "toi", "cat"):
        holds = _OTHER_DATA.get(kind, f"data of type '{kind}'")
        remedy = f"Use a soc, soi, toc, toi or cat file. Weights go beside one, with {option('weights')}."
        raise InputError(f"the file holds {holds}, not ballots", remedy, line=header.lines["DATA TYPE"])

    named = header.numbered("ALTERNATIVE NAME")
    first_id = 0 if 0 in named else 1
    size = _size(header, named, first_id)
    dialect = Dialect(first_id, first_id + (size or MOST_CANDIDATES) - 1, colon=not header.is_old)
    scanned = scan(source, header.end, dialect)
    ids = range(first_id, first_id + (size or int(scanned.cast.entries.max(initial=0)) + 1))
    names = told_apart([named.get(id_, "") for id_ in ids], ids)
    _check_total(header, scanned)
    if kind in ("soc", "toc"):
        _check_complete(scanned, len(names), kind)

    def election(ballots: Scanned, *, are_stakes: bool = False) -> Profile:
        if kind == "cat" and options.ballots != "ranked":
            return _approvals(header, names, ballots, options.approve_top, are_stakes=are_stakes)
        return RankedProfile.from_cast(names, ballots.cast, ballots.weights, are_stakes=are_stakes)

    profile = election(scanned)
    if stakes is not None:
        with blamed(stakes.name):
            heads, weighed = _stakes(stakes, Dialect(first_id, ids[-1], colon=True))
            if not same_ballots(profile, election(heads)):
                problem = f"the weights do not match the voters of {source.name}"
                raise InputError(problem, "Give each of its ballots a line, with one weight for each voter.")
        text = f"The {figure(profile.voters)} voters are weighted by {stakes.name} (SHA-256 {stakes.sha256})."
        profile = election(weighed, are_stakes=True).noting(Note("weights", text))
    elif not options.counts_heads:
        profile = profile.noting(*_unweighted(source, header))
    profile = profile.with_title(tidy(header.values.get("TITLE", "")) or None)
    is_imbued = kind == "toc" and header.values.get("RELATES TO", "").endswith((".soi", ".toi"))
    return Parsed(
        profile, True, header.values.get("FILE NAME", ""), header.values["RELATES TO"] if is_imbued else ""
    )


def _unweighted(source: Source, header: Header) -> list[Note]:
    """Head counts are another election than the one that the stakes decided."""
    related = re.findall(r"[^\s,]+\.dat\b", header.values.get("RELATED FILES", ""))
    for name in related:
        path = os.path.join(os.path.dirname(source.name), os.path.basename(name))
        if _holds_stakes(path):
            remedy = (
                f"Say {option('weights', path)} to count them, or {option('weights', 'none')} to count heads."
            )
            raise InputError(f"the voters' stakes are in {name}", remedy, line=header.lines["RELATED FILES"])
    if not related:
        return []
    text = f"Each voter counts once. If {related[0]} holds their weights, give it with {option('weights')}."
    return [Note("head-counts", text)]


def _holds_stakes(path: str) -> bool:
    """Other .dat files hold facts about the candidates, in no fixed form."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        head = file.read(_HEAD_OF_STAKES)
    return bool(_STAKES.match(head, Header(head).end))


def _stakes(source: Source, dialect: Dialect) -> tuple[Scanned, Scanned]:
    """The lines `ballot: weight, weight` of a .dat file, by head count and with a row for each voter."""
    lines, stakes, starts = [""] * (source.text.count("\n") + 1), list[Number](), [0]
    for line, text in filled_lines(source.text):
        if not text.startswith("#"):
            ballot, colon, weights = text.partition(":")
            with blamed(line=line):
                if not colon:
                    raise InputError("there is no colon after the ballot", "Write '{1, 2}: 500, 70'.")
                values = [parse_weight(weight) for weight in weights.rstrip(",").split(",")]
            lines[line - 1] = f"{len(values)}: {ballot.partition('#')[0]}"
            stakes += values
            starts.append(len(stakes))
    heads = scan(Source.of_text("\n".join(lines)), 0, dialect)
    rows = taken(heads.cast, np.repeat(np.arange(len(starts) - 1), np.diff(starts)))
    return heads, heads._replace(cast=rows, weights=over_one_scale(stakes))


def _undeclared_kind(source: Source, header: Header) -> str:
    has_categories = "NUMBER CATEGORIES" in header.values or source.name.lower().endswith(".cat")
    return "cat" if has_categories else "toi"


def _size(header: Header, named: dict[int, str], first_id: int) -> int | None:
    key = "NUMBER ALTERNATIVES"
    last_named = max(named, default=0) + 1 - first_id
    if not header.values.get(key):
        return declared_size(str(last_named), None) if named else None
    size = declared_size(header.values[key], header.lines[key])
    if last_named > size:
        problem = f"the header promises {size} candidates and names number {max(named)}"
        raise InputError(problem, f"Correct {key}.", line=header.lines[key])
    return size


def _check_total(header: Header, scanned: Scanned) -> None:
    key = "NUMBER VOTERS"
    if not header.values.get(key):
        return
    with blamed(line=header.lines[key]):
        promised, held = (
            parse_weight(header.values[key]),
            ratio(int(scanned.weights.counts.sum()), scanned.weights.scale),
        )
        if promised != held:
            raise InputError(
                f"the header promises {figure(promised)} voters and the ballots add up to {figure(held)}",
                "The file may be cut off: fetch it again, or correct the header.",
            )


def _check_complete(scanned: Scanned, size: int, kind: str) -> None:
    lengths = np.diff(scanned.cast.starts)
    for ballot in np.flatnonzero(lengths < size)[:1]:
        raise InputError(
            f"the ballot ranks {lengths[ballot]} of {size} candidates, and a {kind} file ranks them all",
            f"The file may be cut off. If ballots may be short, make its DATA TYPE {kind[:2]}i.",
            line=scanned.line_of(ballot),
        )


def _approvals(
    header: Header, names: list[str], scanned: Scanned, approve_top: int | None, *, are_stakes: bool
) -> Profile:
    labels = header.numbered("CATEGORY NAME")
    count = max(len(labels), int(scanned.cast.tiers.max(initial=0)) + 1)
    cut = 1 if approve_top is None else approve_top
    if not 1 <= cut <= count:
        raise InputError(
            f"cannot approve the top {cut} of {count} categories",
            f"Give {option('approve_top')} 1 to {count}.",
        )
    cast = scanned.cast.keeping(scanned.cast.tiers < cut)
    profile = ApprovalProfile.from_cast(names, cast, scanned.weights, are_stakes=are_stakes)
    if count <= 2 and cut == 1:
        return profile
    approving = listed([f"'{labels.get(number, number)}'" for number in range(1, cut + 1)])
    text = (
        f"Of {count} categories, only {approving} counted as approval ({option('approve_top')} changes this)."
    )
    return profile.noting(Note("categories", text))


def render(kind: str, profile: Profile, stem: str) -> Iterator[str]:
    """PrefLib wants every key, though it may be empty, and the narrowest type that holds the ballots."""
    size = len(profile.candidates)
    if isinstance(profile, RankedProfile):
        _check_holds(kind, profile)
        kind = narrowest_type(profile)
    ballots = ballot_texts(profile, numbers_from_one(profile), below=",", level=",", around_ties="{}")
    nobody = "{}" if kind == "cat" else ""
    lines = [f"{whole(weight, 'PrefLib')}: {ballot or nobody}" for weight, ballot in ballots]
    keys = {
        "FILE NAME": f"{tidy(stem)}.{kind}",
        "TITLE": tidy(profile.title or ""),
        "DESCRIPTION": "",
        "DATA TYPE": kind,
        "MODIFICATION TYPE": "original",
        # No dates, so that one election always gives the same bytes.
        **dict.fromkeys(["RELATES TO", "RELATED FILES", "PUBLICATION DATE", "MODIFICATION DATE"], ""),
        "NUMBER ALTERNATIVES": size,
        "NUMBER VOTERS": profile.voters,
        f"NUMBER UNIQUE {'PREFERENCES' if kind == 'cat' else 'ORDERS'}": len(lines),
        **({"NUMBER CATEGORIES": 1, "CATEGORY NAME 1": "Approved"} if kind == "cat" else {}),
        **{f"ALTERNATIVE NAME {number}": name for number, name in enumerate(profile.candidates, 1)},
    }
    yield from (f"# {key}: {value}" for key, value in keys.items())
    yield from lines


def narrowest_type(profile: RankedProfile) -> str:
    short = bool((profile.ballots.lengths < len(profile.candidates)).any())
    return f"{'t' if profile.has_ties else 's'}o{'i' if short else 'c'}"


def _check_holds(kind: str, profile: RankedProfile) -> None:
    needed = narrowest_type(profile)
    remedy = f"Write a .{needed} file."
    if needed.startswith("t") and kind.startswith("s"):
        raise InputError(f"some ballots have ties, which {kind} cannot hold", remedy)
    if needed.endswith("i") and kind.endswith("c"):
        raise InputError(f"some ballots leave candidates out, which {kind} cannot hold", remedy)
