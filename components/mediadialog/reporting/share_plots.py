"""The plots of a corpus's shares, a panel an attribute. Shape and fill carry the meaning, so they print in grey."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mediadialog.findings.records import BY_RULE, LABELS_ALONE, MODEL_READING, POWERED, Pattern, Share, Trend
from mediadialog.reporting.plots import COLOURS, MARKERS, Plot, drawing, finish, shortened
from mediadialog.reporting.share_views import MOST_GROUPS, View, title_of

_WIDTH, _COLUMNS = 7.2, 3
_CHARACTER, _LINE = 0.075, 0.17  # inches
_DASHES = ("-", "--", "-.", ":")
_DOTS = {POWERED: ("o", COLOURS[0]), LABELS_ALONE: ("s", "#999999"), BY_RULE: ("o", COLOURS[0])}
_KEYS = {
    POWERED: "● corrected by the sample",
    LABELS_ALONE: "■ few labels, taken alone",
    MODEL_READING: "○ the model's reading",
    BY_RULE: "● by question mark",
}
_UNCHECKED = "The model's reading, not checked against labels. The 95% intervals leave out its errors."


class Panels(NamedTuple):
    figure: Figure
    axes: list[Axes]
    columns: int


@contextmanager
def _panels(titles: Sequence[str], height: float, left: float, footer: Sequence[str]) -> Iterator[Panels]:
    """`height` is a panel's, and `left` the room for the labels of the first in each row."""
    columns = 2 if len(titles) == 4 else min(len(titles), _COLUMNS)
    above, below = 0.14 + _LINE * (1 + titles[0].count("\n")), 0.33
    width = _WIDTH if columns > 1 else 5.6
    total = math.ceil(len(titles) / columns) * (above + height + below) + _LINE * len(footer) + 0.08
    step = (width - left + 0.15) / columns
    with drawing(width, total, fitted=False) as figure:
        axes = []
        for number, title in enumerate(titles):
            row, column = divmod(number, columns)
            bottom = total - (row + 1) * (above + height + below) + below
            axes.append(
                figure.add_axes(((left + column * step) / width, bottom / total, (step - 0.42) / width, height / total))
            )
            axes[-1].set_title(title, y=1, fontsize=9)
        figure.text(0.1 / width, 0.06 / total, "\n".join(footer), fontsize=8, color="#444444", va="bottom")
        yield Panels(figure, axes, columns)


def patterns_plot(patterns: Sequence[Pattern]) -> Plot:
    names = [f"{row['pattern']} ({row['count']:,})" for row in patterns]
    footer = ["Q asks and A does not, by question mark. Lines are 95% intervals."]
    with _panels(["Host–guest–host triplets, %"], 0.22 * len(names), _room_for(names), footer) as (figure, (axes,), _):
        _dots(
            axes,
            [(place, row["share"], row["low"], row["high"]) for place, row in enumerate(patterns)],
            *_DOTS[BY_RULE],
        )
        _frame_rows(axes, names, labelled=True)
        return finish(figure, "patterns")


def shares_plot(view: View) -> Plot:
    groups = sorted(view.shown, key=lambda group: -view.size(group))[:MOST_GROUPS]
    rows = [row for group, row in view.shown.items() if group in groups]
    names = [f"{shortened(group, 28)} ({view.size(group):,})" for group in view.shown if group in groups]
    methods = {share["method"] for row in rows for name, share in row.items() if name in view.attributes}
    titles = [f"{title_of(name)}, %" for name in view.attributes]
    with _panels(titles, 0.1 + 0.21 * len(rows), _room_for(names), _key(methods)) as (figure, grid, columns):
        for number, (axes, attribute) in enumerate(zip(grid, view.attributes, strict=True)):
            _share_dots(axes, [(place, row[attribute]) for place, row in enumerate(rows) if attribute in row])
            _frame_rows(axes, names, labelled=number % columns == 0)
        return finish(figure, _file_name("shares-by", view))


def trend_plot(view: View) -> Plot:
    lines = list(view.slopes)
    attributes = [name for name in view.attributes if any(name in line for line in view.slopes.values())]
    titles = [f"{title_of(name)}, %" for name in attributes]
    if len(lines) == 1:
        titles = [
            f"{title}\n{_slope(view.slopes[lines[0]][a], view)}" for title, a in zip(titles, attributes, strict=True)
        ]
    methods = {trend["method"] for trend in view.trends if trend["attribute"] in attributes}
    footer = [
        "Each circle is a period, by question mark. Bands are 95% intervals." if BY_RULE in methods else _UNCHECKED
    ]
    if POWERED in methods:
        footer = ["Circles are the model's reading of each period. Lines, with 95% bands, are corrected by the sample."]
        footer += ["A thin line has too few labels, and is the model's reading."] * (MODEL_READING in methods)
    footer = [""] * math.ceil(len(lines) / 3) * (len(lines) > 1) + footer
    with _panels(titles, 1.45, 0.42, footer) as (figure, grid, _):
        handles = {}
        for axes, attribute in zip(grid, attributes, strict=True):
            for number, line in enumerate(lines):
                if trend := view.slopes[line].get(attribute):
                    _line(axes, trend, number, thin=POWERED in methods and trend["method"] != POWERED)
                    handles[shortened(line, 30)] = axes.lines[-1]
            axes.set_ylim(0, np.clip(axes.get_ylim()[1] * 1.04, 10, 104))
            axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
            axes.ticklabel_format(useOffset=False)
            axes.grid(axis="y")
        if len(lines) > 1:
            place = (0.005, (_LINE * sum(map(bool, footer)) + 0.02) / figure.get_figheight())
            figure.legend(handles.values(), list(handles), loc=place, ncols=3, fontsize=8)
        return finish(figure, _file_name("trend-by", view))


def _file_name(start: str, view: View) -> str:
    return re.sub(r"\W+", "-", f"{start}-{view.by}")


def _room_for(names: Sequence[str]) -> float:
    return 0.2 + _CHARACTER * max(map(len, names))


def _key(methods: Collection[str]) -> list[str]:
    if set(methods) == {MODEL_READING}:
        return [_UNCHECKED]
    shown = methods if BY_RULE in methods else {*methods, MODEL_READING}
    return [
        ";  ".join(key for method, key in _KEYS.items() if method in shown),
        "Lines are 95% intervals; brackets count questions.",
    ]


def _share_dots(axes: Axes, shares: Sequence[tuple[int, Share]]) -> None:
    for method, style in _DOTS.items():
        _dots(axes, [(at, s["share"], s["low"], s["high"]) for at, s in shares if s["method"] == method], *style)
    read = [
        (at, s["model_share"], *((s["low"], s["high"]) if s["method"] == MODEL_READING else (None, None)))
        for at, s in shares
        if s["method"] != BY_RULE
    ]
    _dots(axes, read, "o", "#333333", face="white")


def _dots(
    axes: Axes, rows: Sequence[Sequence[float | None]], marker: str, colour: str, face: str | None = None
) -> None:
    if rows:
        places, values, lows, highs = np.array(rows, float).T
        gaps = np.full(len(rows), np.nan)
        axes.plot(100 * np.ravel([lows, highs, gaps], "F"), np.repeat(places, 3), color=colour, linewidth=1.1)
        above = 3 if face else 4
        axes.plot(100 * values, places, marker, color=colour, mfc=face or colour, ms=4.5, zorder=above, clip_on=False)


def _frame_rows(axes: Axes, names: Sequence[str], *, labelled: bool) -> None:
    axes.set(ylim=(len(names) - 0.4, -0.6), xlim=(0, np.clip(axes.get_xlim()[1] * 1.05, 10, 100)), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    axes.hlines(range(len(names)), *axes.get_xlim(), color="#eeeeee", linewidth=0.6, zorder=0)
    axes.grid(axis="x")
    for place, name in enumerate(names) if labelled else ():
        axes.annotate(name, (0, place), (-7, 0), textcoords="offset points", ha="right", va="center")


def _slope(trend: Trend, view: View) -> str:
    value, low, high = (100 * view.slope_years * (trend[key] or 0) for key in ("slope", "low", "high"))
    unit = "decade" if view.slope_years == 10 else "year"
    return f"{value:+.1f} a {unit} ({low:.1f} to {high:.1f})".replace("-", "−")


def _line(axes: Axes, trend: Trend, number: int, *, thin: bool) -> None:
    colour = COLOURS[number]
    times, shares, counts = np.array(trend["points"]).T
    # In a few sizes, since an SVG spells out the shape of each.
    sizes = np.ceil(4 * np.sqrt(counts / counts.max()))
    for size in np.unique(sizes):
        at, share = times[sizes == size], 100 * shares[sizes == size]
        axes.plot(at, share, MARKERS[number], color=colour, mfc="none", mew=0.5, ms=1 + 1.2 * size)
    times, values, lows, highs = np.array(trend["line"], float).T
    axes.fill_between(times, 100 * lows, 100 * highs, color=colour, alpha=0.18, linewidth=0)
    axes.plot(times, 100 * values, _DASHES[number % len(_DASHES)], color=colour, linewidth=0.7 if thin else 1.6)
