"""Results as one self-contained page with no scripts."""

import functools
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from consensus.core.version import __version__
from consensus.report.charts.canvas import as_svg
from consensus.report.kinds import Shown, sections, view_of
from consensus.report.layout import BULLET, UNWRAPPED, Section, Table, harmless
from consensus.results import Result
from consensus.results.comparisons import Study

if TYPE_CHECKING:
    import jinja2

_FIRST_LINE = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="consensus'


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
    results = [result, *studies]
    outcome, *details = sections(results, UNWRAPPED)
    method = Section("Method", [[text for each in results for text in view_of(each).method(each)]])
    profile = result.profile if isinstance(result, Result) else None
    options = None if command else {k: v for each in results for k, v in each.to_dict()["options"].items()}
    return _template().render(
        first_line=f'{_FIRST_LINE} {__version__}">',
        kind=view_of(result).title,
        title=harmless((profile and profile.title) or ""),
        sections=[outcome, method, *details],
        command=harmless(command or json.dumps(options, ensure_ascii=False, default=str)),
        is_command=bool(command),
        sha256=result.sha256 if isinstance(result, Study) else profile and profile.sha256,
        pooled=profile is None or len(profile.provenance.checksums) > 1,
        version=__version__,
    )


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
    return environment.get_template("page.html", globals={"as_svg": as_svg, "BULLET": BULLET})
