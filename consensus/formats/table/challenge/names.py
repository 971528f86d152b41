"""Is each name on the ballots a candidate? It may be padding, a second spelling, or a piece of code."""

import dataclasses
import itertools
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Collection

import numpy as np

from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.named import Mentions
from consensus.formats.options import Options
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.ballots.lists import separator, split
from consensus.formats.table.challenge.doubt import Doubt, Settled, refusal, shown
from consensus.formats.table.layout import Layout
from consensus.formats.table.survey import Survey, headings_of
from consensus.formats.write_ins import WRITE_IN
from consensus.profile import Profile

_CODE = re.compile(r'[{}]|":|^\[[^\]]*$|^[^\[]*\]$|^\([^)]*$')  # a piece of JSON, or of a program's list
_NUMBERED = re.compile(r"(.+?) ?[(\[]#?\d+[)\]]")
_WITH_A_MARK = re.compile(r"^\d{1,3}[.):] ?(?=\D)|(?<=\D) ?[:=(/] ?-?[\d.]+\)?$")  # `1. Ash`, `Ash: 5`
_IDLE = re.compile(r"[\u0300-\u036f\x00'\u2019]|(?<!\d)[ .,-]|[ .,-](?!\d)")
_MOST_MENTIONS = 100_000
_ENOUGH_LISTS = 4  # different ones, in which two candidates are hardly always side by side
_MOST_TWINS = 50
_EMPTY_FIELD = re.compile(r"^[,;]|[,;] ?[,;]")


def padding(survey: Survey, layout: Layout) -> Doubt | None:
    """A mark for an unused rank, such as `XXX` or 0, would be a candidate."""
    if layout.form != "ranks" or len(layout.votes) < 2 or layout.is_verbatim:
        return None
    if layout.blanks or survey.options.standing is not None:
        return None
    cells = survey.rows(layout).cells.columns(layout.votes)
    texts = list(cells.uses())
    has_gaps = any(map(words.is_gap, texts))
    suspects = [text for text in texts if text.casefold() in words.LIKELY_GAP or not has_gaps]
    if not suspects:
        return None
    keys = {text.casefold(): number for number, text in enumerate(texts)}
    codes = cells.mapped(
        lambda t: -1 if words.is_gap(t) else keys[t.casefold()], np.min_scalar_type(-len(texts))
    )
    before, after = codes[:, :-1], codes[:, 1:]
    followed = set(np.unique(before[(before != after) & (after >= 0)]).tolist())
    repeated = set(np.unique(before[before == after]).tolist())
    closing = set() if has_gaps else set(np.unique(after).tolist()) - followed

    def pads(key: str) -> bool:
        if key in words.LIKELY_GAP:
            return keys[key] in repeated or keys[key] in closing
        is_marker = key in words.OVERVOTE or WRITE_IN.search(key)
        return keys[key] in repeated and keys[key] in closing and not is_marker

    found = [text for text in suspects if pads(text.casefold())]
    if not found:
        return None
    problem = f"{listed([*map(quoted, found)])} fills the ends of ballots, and would be a candidate"
    remedy = f"If it is one, list the candidates with {option('candidates')}, or say {option('blank', [''])}."
    likeliest = dataclasses.replace(layout, blanks=frozenset(text.casefold() for text in found))
    return Doubt(problem, remedy, likeliest, {"blank": found})


def list_order(survey: Survey, layout: Layout) -> Doubt | Settled | None:
    """`A;B;C` is a ranking if every row lists everyone. Otherwise it may be ticked boxes."""
    if layout.form != "lists":
        return None
    texts = survey.rows(layout).cells.columns(layout.votes).uses()
    mentions = split(texts, layout.blanks, layout.whole_names)
    names, column = mentions.uses(), shown(layout.votes)
    has_places = any(map(_EMPTY_FIELD.search, texts)) and 2 * sum(map(str.isdigit, names)) > len(names)
    if has_places:
        return _no_lists(layout, "a mark for each box, and no names")
    if any(map(_CODE.search, names)):
        return _no_lists(layout, "JSON or other code")
    if all(map(_WITH_A_MARK.search, names)) and len({_WITH_A_MARK.sub("", name) for name in names}) < len(
        names
    ):
        return _no_lists(layout, "a number with each name")
    if survey.options.standing is None and "," in separator(texts) and (halves := _halves(mentions)):
        problem = f"under {column}, {quoted(halves)} may be one name, and would be split at its comma"
        return Doubt(problem, f"List the candidates, with {option('candidates')}.", None)
    if survey.options.kind is not None or separator(texts) == ">":
        return None
    if _each_names_all(mentions):
        changes = option("ballots", "approval")
        text = f"Every list names everyone, so each is a ranking, best first ({changes} changes this)."
        return Settled(layout, Note("direction", text))
    remedy = f"Say {option('ballots', 'ranked')} or {option('ballots', 'approval')}."
    problem = f"the lists under {column} could be rankings or ticked boxes"
    return Doubt(problem, remedy, layout, line=survey.table.line)


def _halves(mentions: Mentions) -> str | None:
    """Two names that only ever come together: in several lists, or with the second in lower case."""
    names = [mentions.texts[entry] for entry in mentions.cast.entries[:_MOST_MENTIONS].tolist()]
    starts, uses = set(mentions.cast.starts.tolist()), Counter(names)
    pairs = Counter(pair for at, pair in enumerate(itertools.pairwise(names), 1) if at not in starts)
    for (first, second), times in pairs.items():
        is_telling = times >= _ENOUGH_LISTS or (first[0].isupper() and second[0].islower())
        if is_telling and uses[first] == uses[second] == times:
            return f"{first}, {second}"
    return None


def single_choice(survey: Survey, layout: Layout) -> Doubt | None:
    """Any column of text could pass for one."""
    if layout.form != "choice":
        return None
    texts = survey[layout.votes[0]].uses
    if any(map(_CODE.search, texts)):
        return _no_lists(layout, "JSON or other code")
    if _are_spaced(texts):
        return _no_lists(layout, "several names with only spaces between them")
    if layout.basis == "options" or survey.options.question is not None or survey.is_form:
        return None
    column, role = shown(layout.votes), f"list={survey.table.reference(layout.votes[0])}"
    remedy = f"If each is a voter's choice, say {option('columns', role)}."
    if len(texts) == texts.total() > 2:
        return Doubt(f"no answer under {column} is given twice, so they may be no votes", remedy, None)
    facts = [other for other in survey.unused(layout) if survey.is_unknown(other) and other.repeats]
    if facts and layout.title not in words.CHOICE:
        problem = (
            f"the cells under {column} may only describe people, like those under {shown(headings_of(facts))}"
        )
        return Doubt(problem, remedy, None)
    return None


def _are_spaced(texts: Collection[str]) -> bool:
    """`Ash Birch` and `Birch Ash` are no two candidates."""
    orders = Counter(tuple(sorted(text.split())) for text in texts)
    return 2 * sum(count for count in orders.values() if count > 1) > len(texts)


def _no_lists(layout: Layout, holds: str) -> Doubt:
    remedy = "Write each ballot as a list of names, such as Ash;Birch, or give each candidate a column."
    return Doubt(f"the cells under {shown(layout.votes)} seem to hold {holds}", remedy, None)


def _each_names_all(mentions: Mentions) -> bool:
    """Blank lists aside."""
    number = {name: number for number, name in enumerate({name.casefold() for name in mentions.uses()})}
    entries = np.array([number.get(text.casefold(), 0) for text in mentions.texts])[mentions.cast.entries]
    lengths = np.diff(mentions.cast.starts)
    pairs = np.sort(np.repeat(np.arange(len(lengths)), lengths) * len(number) + entries)
    named = np.count_nonzero(np.diff(pairs, prepend=-1))
    return len(number) > 1 and bool(named == np.count_nonzero(lengths) * len(number))


def check_candidates(profile: Profile, layout: Layout, options: Options) -> None:
    """The last checks, on the candidates that only the ballots name. A candidates table vouches for them."""
    if options.standing is not None:
        return
    names, column = profile.candidates, shown(layout.votes)
    doubts = []
    if set(names) == {"0", "1"} and layout.basis != "options" and layout.form != "long":
        remedy = f"If they are the candidates' columns, name them with {option('only')}."
        doubts.append(Doubt(f"the only names under {column} are 0 and 1", remedy, None))
    if symbols := [name for name in names if not name.strip(string.punctuation + " ")]:
        problem = f"under {column}, {listed([*map(quoted, symbols)])} would be a candidate"
        remedy = f"If it is one, list the candidates with {option('candidates')}."
        doubts.append(Doubt(problem, remedy, None, {"blank": symbols}))
    if twins := _twins(profile, [old for old, _ in options.aliases]):
        problem = f"{listed([f'{quoted(old)} and {quoted(new)}' for old, new in twins])} may be one candidate"
        remedy = f"If they are two, list the candidates with {option('candidates')}."
        doubts.append(Doubt(problem, remedy, None, {"aliases": [f"{old}={new}" for old, new in twins]}))
    if doubts:
        raise refusal(doubts)


def _twins(profile: Profile, aliased: Collection[str]) -> list[tuple[str, str]]:
    """Names that no ballot has both of, and that differ only in accents, punctuation or a number in brackets.

    In each pair, the name to keep comes second.
    """
    ballots, names = profile.ballots, profile.candidates
    uses = np.bincount(ballots.entries, minlength=len(names)).tolist()
    keys = list(map(_letters, names))
    commonest = {keys[number]: number for number in sorted(range(len(names)), key=uses.__getitem__)}
    pairs = []
    for number, name in enumerate(names):
        match = _NUMBERED.fullmatch(name) if name.endswith((")", "]")) else None
        other = commonest.get(_letters(match[1])) if match else None
        pairs.append((number, commonest[keys[number]] if other is None else other))
    settled = {profile.roster.find(name) for name in aliased}
    pairs = [pair for pair in pairs if pair[0] != pair[1] and settled.isdisjoint(pair)]
    apart = [
        pair for pair in pairs[:_MOST_TWINS] if np.diff(ballots.owners[np.isin(ballots.entries, pair)]).all()
    ]
    return [(names[old], names[new]) for old, new in apart]


def _letters(name: str) -> str:
    """The signs in C++ and 1.5 tell names apart, and those in O'Neil and Jr. do not."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return _IDLE.sub("", unicodedata.normalize("NFKD", name).casefold()) or name
