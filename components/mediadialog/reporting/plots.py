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
# At this size a plot fits a phone whole, and its text is 11 px high there.
_PHONE_WIDTH, _PHONE_POINTS, _LONGEST_NAME = 4.2, 10, 24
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


def change_plot(name: str, changes: Mapping[str, Estimate], label: str) -> Plot:
    """A dot and its interval for each row, against a line at no change."""
    with drawing(_PHONE_WIDTH, 0.9 + 0.26 * len(changes)) as figure:
        axes = figure.subplots()
        for place, (value, low, high) in enumerate(changes.values()):
            if low is not None and high is not None:
                axes.plot([low, high], [place, place], color=COLOURS[0], linewidth=1.2)
            if value is not None:
                axes.plot(value, place, "o", color=COLOURS[0], markersize=4.5)
        axes.axvline(0, color=COLOURS[-1], linewidth=0.8)
        axes.set_ylim(len(changes) - 0.4, -0.6)
        axes.set_yticks(range(len(changes)), [shortened(row, _LONGEST_NAME) for row in changes])
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        axes.grid(axis="x")
        axes.tick_params(labelsize=_PHONE_POINTS)
        axes.tick_params(axis="y", length=0)
        figure.supxlabel(label, fontsize=_PHONE_POINTS)
        return finish(figure, name)


def line_plot(name: str, lines: Mapping[str, Sequence[tuple[float, float]]], x_label: str, y_label: str) -> Plot:
    with drawing(_PHONE_WIDTH, 2.5 + 0.11 * len(lines)) as figure:
        axes = figure.subplots()
        for index, (label, points) in enumerate(lines.items()):
            style: dict[str, Any] = {
                "color": COLOURS[index % len(COLOURS)],
                "marker": MARKERS[(index + index // len(MARKERS)) % len(MARKERS)],
            }
            axes.plot(*zip(*points, strict=True), label=shortened(label, _LONGEST_NAME), markersize=4, **style)
        axes.set_xlabel(x_label, fontsize=_PHONE_POINTS)
        axes.set_ylabel(y_label, fontsize=_PHONE_POINTS)
        axes.tick_params(labelsize=_PHONE_POINTS)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(axis="y")
        figure.legend(loc="outside lower center", ncols=2, fontsize=_PHONE_POINTS, columnspacing=1, handlelength=1.2)
        return finish(figure, name)
