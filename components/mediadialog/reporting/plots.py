"""Plots as SVG, sized for a paper's column and in colours that survive colour blindness."""

import base64
import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mediadialog.statistics.bootstrap import Estimate

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
MARKERS = "osD^vP*"
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "font.size": 9,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, which a journal can edit and any script can be written in
    "svg.hashsalt": "mediadialog",  # the same data gives the same file
    "text.parse_math": False,  # a $ in a name stays a $
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Plot(NamedTuple):
    name: str
    svg: str

    @property
    def uri(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"

    def _repr_svg_(self) -> str:
        return self.svg


@contextmanager
def drawing(width: float, height: float, *, fitted: bool = True) -> Iterator[Figure]:
    """Fitting the margins to the text takes longer than drawing, so a plot of many panels sets its own."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained" if fitted else None)


def finish(figure: Figure, name: str) -> Plot:
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return Plot(name, _NOT_XML.sub("\ufffd", stream.getvalue()))


def shortened(name: str, length: int) -> str:
    return name if len(name) <= length else f"{name[: length - 1]}…"


def dot_plot(
    name: str, panels: Mapping[str, Mapping[str, Estimate]], label: str, *, scale: float = 1, from_zero: bool = False
) -> Plot:
    """Panels side by side, each with a dot and its interval for the same rows."""
    rows = list(next(iter(panels.values())))
    with drawing(2.6 + 1.9 * max(len(panels), 1.6), 0.95 + 0.25 * len(rows)) as figure:
        grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for index, (axes, (title, estimates)) in enumerate(zip(grid, panels.items(), strict=True)):
            colour = COLOURS[index % len(COLOURS)]
            for place, (value, low, high) in enumerate(estimates.values()):
                if low is not None and high is not None:
                    axes.plot([low * scale, high * scale], [place, place], color=colour, linewidth=1.2)
                if value is not None:
                    axes.plot(value * scale, place, "o", color=colour, markersize=4.5, clip_on=False)
            axes.set(title=title, xlabel=label, ylim=(len(rows) - 0.4, -0.6))
            axes.set_xlim(left=0 if from_zero else None)
            axes.grid(axis="x")
            axes.tick_params(axis="y", length=0)
        grid[0].set_yticks(range(len(rows)), [shortened(row, 40) for row in rows])
        return finish(figure, name)


def line_plot(name: str, lines: Mapping[str, Sequence[tuple[float, float]]], x_label: str, y_label: str) -> Plot:
    with drawing(5.6, max(2.6, 0.2 * len(lines))) as figure:
        axes = figure.subplots()
        for index, (label, points) in enumerate(lines.items()):
            style: dict[str, Any] = {
                "color": COLOURS[index % len(COLOURS)],
                "marker": MARKERS[(index + index // len(MARKERS)) % len(MARKERS)],
            }
            axes.plot(*zip(*points, strict=True), label=label, markersize=4, linewidth=1.2, **style)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(axis="y")
        figure.legend(loc="outside right upper")
        return finish(figure, name)
