"""Results as one self-contained page with no scripts."""

import datetime
import functools
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from consensus.core.version import __version__
from consensus.report.charts.canvas import as_svg
from consensus.report.kinds import Shown, sections, view_of
from consensus.report.layout import BULLET, UNWRAPPED, Section, Table, harmless
from consensus.report.parts import Part
from consensus.results import Result
from consensus.results.comparisons import Study
from consensus.results.meeting import Meeting

if TYPE_CHECKING:
    import jinja2

_FIRST_LINE = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="consensus'


class Repeat(NamedTuple):
    """How to reach a page's result again: by its commands or else its options, from files with these sums."""

    commands: Sequence[str]
    checksums: Mapping[str, str]
    in_folder: bool = False  # the files are published beside the page
    options: str = ""

    @classmethod
    def of(cls, results: Sequence[Shown], command: str | None) -> Self:
        if command:
            return cls([command], _checksums(results[0]))
        options = {key: value for each in results for key, value in _options(each).items()}
        return cls([], _checksums(results[0]), options=json.dumps(options, ensure_ascii=False, default=str))


def as_html(result: Shown, studies: Sequence[Shown] = (), *, command: str | None = None) -> str:
    """The page for a result and any studies of it.

    Args:
        result: Any result.
        studies: Studies of it, such as its stability.
        command: The command that repeats it. Without one, the page gives the options.

    >>> result = cs.borda(RankedProfile.from_orders([["Elm", "Ash"]]))
    >>> "<h1><bdi>Consensus ranking</bdi></h1>" in as_html(result)
    True
    """
    return page_of([result, *studies], Repeat.of([result, *studies], command))


def page_of(
    results: Sequence[Shown], repeat: Repeat, title: str | None = None, date: datetime.date | None = None
) -> str:
    """The page for a result and the studies after it. The title and the date are by default its own."""
    result = results[0]
    outcome, *details = sections(results, UNWRAPPED)
    method = [harmless(text) for each in results for text in view_of(each).method(each)]
    if isinstance(result, Meeting):
        title, date = title or result.title, date or result.date
    elif isinstance(result, Result):
        title = title or result.profile.title
    return _template().render(
        first_line=f'{_FIRST_LINE} {__version__}">',
        kind=view_of(result).title,
        title=harmless(title or ""),
        date=date and f"{date.day} {date:%B} {date.year}",
        sections=[outcome, Section("Method", [method]), *details] if method else [outcome, *details],
        repeat=repeat._replace(
            commands=list(map(harmless, repeat.commands)), options=harmless(repeat.options)
        ),
        version=__version__,
    )


def _options(result: Shown) -> Mapping[str, object]:
    options: Mapping[str, object] = (
        result.options if isinstance(result, Result) else result.to_dict()["options"]
    )
    return options


def _checksums(result: Shown) -> dict[str, str]:
    """By what each is the SHA-256 of."""
    joined = "the input files' own SHA-256 sums, joined"
    sums: dict[str, str | None] = {}
    if isinstance(result, Meeting):
        sums = {f"the input for {harmless(name)}": each.profile.sha256 for name, each in result.contests}
    elif isinstance(result, Study):
        sums = {joined: result.sha256}
    elif isinstance(result, Result):
        sums = {
            joined if result.profile.provenance.checksums[1:] else "the input file": result.profile.sha256
        }
    if len(sums) > 1 and len(set(sums.values())) == 1:
        sums = {"the input file": sums.popitem()[1]}
    return {what: sha256 for what, sha256 in sums.items() if sha256}


def is_page(first_line: str) -> bool:
    """Whether a file starts like one that `as_html` wrote."""
    return first_line.startswith(_FIRST_LINE)


@functools.cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda paragraph: isinstance(paragraph, Table)
    environment.tests["part"] = lambda section: isinstance(section, Part)
    return environment.get_template("page.html", globals={"as_svg": as_svg, "BULLET": BULLET})
