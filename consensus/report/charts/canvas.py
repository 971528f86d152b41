"""What the charts share: a size that reads on a phone, a palette, and names that stay text."""

import functools
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from consensus.report.layout import Chart, harmless

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, MUTED, FAINT = "#1c2430", "#566070", "#d9dee5"
BLUE, ORANGE, GREY = "#1f5f99", "#c8601a", "#8b95a3"  # told apart in any kind of colour blindness
PALE_BLUE, PALE_GREY = "#8fb8dc", "#cdd3db"
MOST_ROWS = 30  # of a chart with a row for each name, so that it fits one printed page
ROW = 0.24  # inches
_WIDTH = 5.0  # inches: on a phone, 10-point text is still about 10 pixels
_FONT = "DejaVu Sans"  # comes with matplotlib
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": FAINT,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


@contextmanager
def canvas(height: float, names: Sequence[str] = ()) -> Iterator[tuple["Figure", "Axes"]]:
    """A figure so many inches high, with fonts for the `names` on it. It leaves pyplot's state alone."""
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    with _house_style():
        rcParams["font.family"] = _fonts_for("".join(names))
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        yield figure, figure.subplots()


def label(name: str, most: int = 24) -> str:
    """A name in at most so many character cells. It loses its middle, since names often differ at the end.

    >>> label("Department of Computer Science 2", most=16)
    'Department …ce 2'
    """
    name = harmless(name)
    if cell_len(name) <= most:
        return name
    tail = set_cell_size(name[::-1], most // 4)[::-1]
    return f"{set_cell_size(name, most - most // 4 - 1)}…{tail.lstrip()}"


def name_rows(axes: "Axes", labels: Sequence[str], places: Sequence[float] | None = None) -> None:
    """Label the rows from the top down."""
    from matplotlib import rcParams

    # Ticks are made as they are drawn, outside the style, so each is told.
    style = {"parse_math": False, "usetex": False, "family": rcParams["font.family"], "color": INK}
    axes.set_yticks(range(len(labels)) if places is None else places, labels, **style)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    if places is None:
        axes.set_ylim(len(labels) - 0.4, -0.6)


def as_svg(chart: Chart) -> str:
    """The chart as an element of a page. Its text stays text, so the browser finds fonts for any script."""
    from matplotlib import rcParams

    svg = io.StringIO()
    with _house_style(), warnings.catch_warnings():
        rcParams.update({"svg.fonttype": "none", "svg.hashsalt": chart.name})
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        chart.draw().savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    text = svg.getvalue()
    return text[text.index("<svg") :].replace('<g id="', f'<g id="{chart.name}-')


@contextmanager
def _house_style() -> Iterator[None]:
    """Our style on matplotlib's defaults, whatever the user's own. Theirs is back after the block."""
    import matplotlib

    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


def _fonts_for(text: str) -> list[str]:
    """The usual font, and then installed ones for the characters that it lacks."""
    from matplotlib.font_manager import findfont, fontManager

    families, missing = [_FONT], set(map(ord, harmless(text))) - _characters(findfont(_FONT))
    regular = (font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400))
    for font in sorted(regular, key=lambda font: ("Sans" not in font.name, font.name)):
        if missing and not font.name.startswith("Last Resort") and missing & _characters(font.fname):
            families.append(font.name)
            missing -= _characters(font.fname)
    return families


@functools.cache
def _characters(font_file: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(font_file).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives their files
        return frozenset()
