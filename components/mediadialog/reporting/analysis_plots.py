"""The plots of a discourse analysis."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from mediadialog.reporting.plots import COLOURS, Plot, dot_plot, drawing, finish
from mediadialog.statistics.bootstrap import Estimate

_MOST_SPEAKERS = 8


def measure_title(measure: str) -> str:
    return "Host turns that ask" if measure == "asks" else measure.replace("_", " ").capitalize()


def estimate_of(row: Mapping[str, Any]) -> Estimate:
    return Estimate(row["share"], row["low"], row["high"])


def patterns_plot(patterns: Sequence[Mapping[str, Any]]) -> Plot:
    rows = {f"{row['pattern']} ({row['count']:,})": estimate_of(row) for row in patterns}
    return dot_plot("patterns", {"": rows}, "Share of host–guest–host triplets (%)", scale=100, from_zero=True)


def shares_plot(by: str, groups: Mapping[str, Mapping[str, Mapping[str, Any]]], measures: Sequence[str]) -> Plot:
    """`groups` holds each group's row for each measure. A group with no questions has only `asks`."""
    names = {group: f"{group[:30]} ({rows['asks']['count']:,})" for group, rows in groups.items()}
    panels = {
        measure_title(measure): {
            names[group]: estimate_of(rows[measure]) if measure in rows else Estimate(None)
            for group, rows in groups.items()
        }
        for measure in measures
    }
    return dot_plot(f"questions-by-{by}", panels, "%", scale=100, from_zero=True)


def timeline_plot(interview: Mapping[str, Any], attributes: Sequence[str]) -> Plot:
    """Who speaks when, and under that each host question by type: filled where it has the attribute."""
    turns = interview["turns"]
    timed = all(turn["start"] is not None for turn in turns) and turns[-1]["start"] > turns[0]["start"]
    if timed:
        edges = [turn["start"] / 60 for turn in turns]
        edges.append(edges[-1] + turns[-1]["words"] / 160)
    else:
        edges = [0, *accumulate(turn["words"] for turn in turns)]
    speakers = [row["speaker"] for row in interview["speakers"][:_MOST_SPEAKERS]]
    lanes = [*speakers, *(map(measure_title, attributes) if attributes else ["Host questions"])]
    with drawing(8, 0.8 + 0.3 * len(lanes)) as figure:
        axes = figure.subplots()
        for lane, speaker in enumerate(speakers):
            spans = [(edges[i], edges[i + 1] - edges[i]) for i, turn in enumerate(turns) if turn["speaker"] == speaker]
            axes.broken_barh(spans, (lane - 0.3, 0.6), color="#8a949e", linewidth=0.3)
        asked = [(edges[i], turn) for i, turn in enumerate(turns) if turn["id"]]
        for index, attribute in enumerate(attributes or ["asks"]):
            colour, lane = COLOURS[index % len(COLOURS)], len(speakers) + index
            faces = [colour if turn[attribute] else "white" for _, turn in asked]
            axes.scatter(
                [place for place, _ in asked],
                [lane] * len(asked),
                s=26,
                facecolors=faces,
                edgecolors=colour,
                linewidths=0.8,
                clip_on=False,
            )
        axes.set_yticks(range(len(lanes)), [lane[:30] for lane in lanes])
        axes.set(
            xlabel="Minutes" if timed else "Words spoken", ylim=(len(lanes) - 0.4, -0.6), xlim=(edges[0], edges[-1])
        )
        axes.tick_params(axis="y", length=0, pad=8)
        axes.spines["left"].set_visible(False)
        return finish(figure, "timeline")
