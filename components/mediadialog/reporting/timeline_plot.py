"""Who speaks when in one interview, and under that each of the host's questions."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from mediadialog.findings.review import Interview
from mediadialog.reporting.plots import COLOURS, Plot, drawing, finish, shortened
from mediadialog.reporting.share_views import title_of

_MOST_LANES = 10
_WORDS_A_MINUTE = 160


def timeline_plot(interview: Interview, attributes: Sequence[str]) -> Plot:
    """A question's dot is filled where it has the attribute."""
    turns, lanes = interview["turns"], speaker_lanes(interview)
    minutes = [turn["start"] / 60 for turn in turns if turn["start"] is not None]
    if timed := len(minutes) == len(turns) and minutes[-1] > minutes[0]:
        edges = [*minutes, minutes[-1] + turns[-1]["words"] / _WORDS_A_MINUTE]
    else:
        edges = [0, *accumulate(turn["words"] for turn in turns)]
    speakers = list(dict.fromkeys(lanes.values()))
    names = [*speakers, *(map(title_of, attributes) if attributes else ["Host questions"])]
    with drawing(7.2, 0.9 + 0.27 * len(names)) as figure:
        axes = figure.subplots()
        for lane, name in enumerate(speakers):
            spans = [
                (edges[i], edges[i + 1] - edges[i]) for i, turn in enumerate(turns) if lanes[turn["speaker"]] == name
            ]
            axes.broken_barh(spans, (lane - 0.3, 0.6), color="#8a949e", linewidth=0.3)
        asked: list[tuple[float, Mapping[str, object]]] = [(edges[i], t) for i, t in enumerate(turns) if t["id"]]
        for index, attribute in enumerate(attributes or ["asks"]):
            colour = COLOURS[index % len(COLOURS)]
            dots = [(place, turn[attribute] in (True, "yes")) for place, turn in asked if turn[attribute] is not None]
            axes.scatter(
                [place for place, _ in dots],
                [len(speakers) + index] * len(dots),
                s=24,
                facecolors=[colour if holds else "white" for _, holds in dots],
                edgecolors=colour,
                linewidths=0.8,
                clip_on=False,
            )
        axes.set_yticks(range(len(names)), [shortened(name, 30) for name in names])
        unit = ("Minutes" if timed else "Words spoken") + (". Dots are the model's reading." if attributes else "")
        axes.set(xlabel=unit, ylim=(len(names) - 0.4, -0.6), xlim=(edges[0], edges[-1]))
        axes.tick_params(axis="y", length=0, pad=8)
        axes.spines["left"].set_visible(False)
        return finish(figure, "timeline")


def speaker_lanes(interview: Interview) -> dict[str, str]:
    """Each speaker's lane. Hosts come first, and in a crowd those who say least share one."""
    ranked = sorted(interview["speakers"], key=lambda row: row["role"] != "host")
    names = list(dict.fromkeys(row["speaker"] for row in ranked))
    own = len(names) if len(names) <= _MOST_LANES else _MOST_LANES - 1
    return {name: name if place < own else f"{len(names) - own} others" for place, name in enumerate(names)}
