"""abcvoting's .abc.yaml files: approval ballots over candidates numbered from 0."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CANDIDATES, most_cells
from consensus.core.names import folded, tidy
from consensus.core.notes import Note, listed
from consensus.formats.kinds import refuse_top_of_approvals
from consensus.formats.numbered import declared_size
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, blamed, error_at
from consensus.profile import ApprovalProfile, building
from consensus.profile.ballots import Cast
from consensus.profile.weights import exact_weights, parse_weight

_PROFILE = re.compile(r"^(?:profile\s*:\s*[\[#-]|(?:num_cand|committeesize)\s*:)", re.MULTILINE)
_KEYS = ("profile", "voter_weights", "num_cand", "committeesize", "description", "compute", "filename")
_NULLS = ("", "null", "~")
_DEEPEST = 100

# A line and a value. Unlike PyYAML's values, these keep their lines, and decimals as they are written.
_Node: TypeAlias = tuple[int, "str | list[_Node]"]


class _Mapping(list[_Node]):
    """Keys and values, in turn."""


def recognises(source: Source) -> bool:
    return source.name.lower().endswith(".abc.yaml") or bool(_PROFILE.search(source.head))


def read(source: Source, options: Options) -> Parsed:
    refuse_top_of_approvals(options)
    nodes = _document(source)
    if "profile" not in nodes:
        raise InputError("there is no 'profile'", "List the ballots as 'profile: [[0, 2], [1]]'.")
    size = declared_size(_text(node), _line(node)) if (node := nodes.get("num_cand")) else None
    ballots = _items(nodes["profile"])
    _check_mentions(ballots, source)
    starts, items = building.flattened(list(map(_items, ballots)))
    number: dict[str, int] = {}
    for item in items:
        if _text(item) not in number:
            number[_text(item)] = _number(item, size or MOST_CANDIDATES, "candidate")
    entries = np.array([number[text] for _, text in items], np.int64)
    weights = exact_weights(None, len(ballots))
    if node := nodes.get("voter_weights"):
        values = [_weight(item) for item in _items(node)]
        with blamed(line=_line(node)):
            weights = exact_weights(values, len(ballots))

    names, numbers = building.numbered(entries, size)
    seats = _number(node, len(names) + 1, "committee size") if (node := nodes.get("committeesize")) else None
    title = tidy(_text(node)) if (node := nodes.get("description")) else None
    profile = ApprovalProfile.from_cast(names, Cast(starts, numbers), weights, seats=seats).with_title(title)
    if unknown := [quoted(key) for key in nodes if key not in _KEYS]:
        return Parsed(profile.noting(Note("unknown-keys", f"Ignored as unknown: {listed(unknown)}.")))
    return Parsed(profile)


def _check_mentions(ballots: list[_Node], source: Source) -> None:
    """An alias repeats a list of any length in a few bytes."""
    if (mentions := sum(len(_items(ballot)) for ballot in ballots)) > most_cells(source.size):
        problem = f"with their aliases the ballots name {mentions:,} candidates"
        raise InputError(problem, "List each ballot once, and give it its voter_weights.")


def _document(source: Source) -> dict[str, _Node]:
    import yaml

    try:
        root = _composed(yaml.parse(source.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"this is not valid YAML ({getattr(error, 'problem', 'an unreadable character')})"
        line = mark and min(mark.line, source.line_count) + 1
        raise InputError(problem, "The file may be cut off.", line=line) from None
    nodes: dict[str, _Node] = {}
    for key, node in zip(root[::2], root[1::2], strict=True):
        if node[1] not in _NULLS and nodes.setdefault(folded(_text(key)), node) is not node:
            raise InputError(f"{quoted(_text(key))} is given twice", "Keep one.", line=_line(key))
    return nodes


def _composed(events: Iterable[Any]) -> list[_Node]:
    """The top mapping's keys and values, in turn. libyaml's own composer crashes on deep nesting."""
    import yaml

    documents: list[_Node] = []
    unclosed, anchors = [documents], dict[str, _Node]()
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            unclosed.pop()
        elif isinstance(event, yaml.NodeEvent):
            line, parent = getattr(event.start_mark, "line", 0) + 1, unclosed[-1]
            if isinstance(event, yaml.ScalarEvent):
                node: _Node | None = line, event.value
            elif isinstance(event, yaml.AliasEvent):
                node = anchors.get(event.anchor or "")
            else:
                unclosed.append([] if isinstance(event, yaml.SequenceStartEvent) else _Mapping())
                node = line, unclosed[-1]
            if node is None or len(unclosed) > _DEEPEST:
                raise InputError("an alias is unknown, or lists nest too deep", "Correct it.", line=line)
            if event.anchor:
                anchors[event.anchor] = node
            parent.append(node)
    if len(documents) > 1:
        raise InputError("there is a second document", "Keep one in a file.", line=_line(documents[1]))
    return next((value for _, value in documents if isinstance(value, _Mapping)), [])


def _line(node: _Node) -> int:
    return node[0]


def _items(node: _Node) -> list[_Node]:
    line, value = node
    if isinstance(value, _Mapping) and all(node[1] in _NULLS for node in value[1::2]):
        return value[::2]  # a set, which YAML takes for keys without values
    if type(value) is not list:
        raise InputError("a list should be here", "Write one as [0, 2].", line=line)
    return value


def _text(node: _Node) -> str:
    line, value = node
    if not isinstance(value, str):
        raise InputError("a single value should be here", "Check the brackets.", line=line)
    return value


def _number(node: _Node, stop: int, noun: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text := _text(node)) or int(text) >= stop:
        remedy = f"Give a whole number from 0 to {stop - 1}."
        raise InputError(f"there is no {noun} {quoted(text)}", remedy, line=_line(node))
    return int(text)


def _weight(node: _Node) -> object:
    try:
        return parse_weight(_text(node))
    except InputError as error:
        raise error_at(error, _line(node)) from None
