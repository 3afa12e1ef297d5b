"""An analysis as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import cast

from mediadialog.findings.records import LABELS_ALONE, MODEL_READING, Contrast, Share, Trend
from mediadialog.findings.result import Analysis
from mediadialog.findings.review import Interview
from mediadialog.reporting.share_views import MOST_GROUPS, View, analysis_views, views_of

_ANSWERS = {"combative": "Fully answered, by whether combative", "answered": "Followed up, by whether answered"}


def analysis_text(analysis: Analysis) -> str:
    totals = dict(analysis.totals)
    counted = ("episodes", "speakers", "turns", "words", "host_questions")
    blocks = [", ".join(f"{name.replace('_', ' ')}: {totals[name]:,}" for name in counted).capitalize()]
    if analysis.interview:
        blocks += _interview(analysis.interview)
    else:
        rows: list[Sequence[str]] = [
            (row["role"], f"{row['turns']:,}", f"{row['words_per_turn']:.1f}", f"{row['question_rate']:.1%}")
            for row in analysis.roles
        ]
        blocks.append(_columns(("Role", "turns", "words a turn", "ask, by question mark"), rows))
    if analysis.patterns[0]["of"]:
        blocks.append("Patterns: " + ", ".join(f"{row['pattern']} {row['share']:.0%}" for row in analysis.patterns))
    blocks += _basis(analysis)
    checked = analysis.sample is not None
    for view in analysis_views(analysis).values():
        blocks += _view(view, checked=checked)
    for by, view in views_of(analysis.answers).items() if not analysis.interview else ():
        shares = (f"{group} {_share(row[view.attributes[0]], checked)}" for group, row in view.rows.items())
        blocks.append(f"{_ANSWERS[by]}: {', '.join(shares)}")
    if analysis.validation:
        rows = [
            (
                name + " (cross-validated)" * a["cross_validated"],
                str(a["n"]),
                *map(_score, (a["accuracy"], a["f1"], a["kappa"], a["labeller_kappa"])),
            )
            for name, a in analysis.validation.items()
        ]
        blocks.append(_columns(("Model against sample", "rows", "accuracy", "F1", "kappa", "labellers' kappa"), rows))
    return "\n\n".join([*blocks, *(textwrap.fill(caution, 110) for caution in analysis.cautions)])


def _basis(analysis: Analysis) -> Iterator[str]:
    if analysis.sample:
        yield (
            f"Shares in %, with 95% intervals, corrected by {analysis.sample['rows']:,} labelled rows.\n"
            "* few labels, or all alike, taken alone   † no labels: the model's reading"
        )
    elif analysis.labeller and analysis.interview:
        yield "Shares in %, as the model reads them."
    elif analysis.labeller:
        yield (
            "Shares in %. They are the model's reading, and the 95% intervals leave out its errors.\n"
            "To correct them, label a sheet from --draw and give it to --sample."
        )
    elif analysis.estimates:
        yield "Shares in %, with 95% intervals. A turn asks if it holds a question mark."


def _interview(interview: Interview) -> Iterator[str]:
    rows = [
        (f"{row['speaker']} ({row['kind']})", f"{row['share']:.0%}", str(row["turns"]), str(row["questions"]))
        for row in interview["speakers"]
    ]
    yield _columns(("Speaker", "talk share", "turns", "questions"), rows)
    if "answered" in interview["figures"]:
        moments = interview["moments"]
        yield (
            f"Not fully answered: {len(moments['let_go'])} let go, {len(moments['pressed'])} followed up. "
            f"Runs of closed questions: {len(moments['closed_runs'])}. Turns with several questions: "
            f"{len(moments['several'])}. The page (-o) shows where."
        )


def _view(view: View, *, checked: bool) -> Iterator[str]:
    names, heading = view.attributes, "Host turns" if view.by == "all" else f"By {view.heading}"
    if view.trends:
        unit = "decade" if view.slope_years == 10 else "year"
        rows = [
            (line, *(_change(row.get(a), view.slope_years, checked) for a in names))
            for line, row in view.slopes.items()
        ]
        yield _columns((f"Points a {unit}", *names), rows)
    if view.trends and len(view.rows) > MOST_GROUPS:
        yield f"(The {len(view.rows):,} groups by {view.heading} are on the page, and in --json and --tables.)"
    else:
        groups = list(view.shown)[:MOST_GROUPS]
        needs = view.needs_labels
        rows = [
            (
                g,
                f"{view.size(g):,}",
                *(_share(view.rows[g].get(a), checked) for a in names),
                *[str(view.more_labels(g) or "")] * needs,
            )
            for g in groups
        ]
        table = _columns((heading, "questions", *names, *["labels needed"] * needs), rows)
        rest = len(view.rows) - len(groups)
        yield table + f"\n({rest:,} more groups are in --json and --tables.)" * bool(rest)
    if 0 < len(view.differences) <= 3:
        rows = [(pair, *(_change(row.get(a), 1, checked) for a in names)) for pair, row in view.differences.items()]
        yield _columns(("Difference, in points", *names), rows)


def _mark(method: str, checked: bool) -> str:
    return {LABELS_ALONE: "*", MODEL_READING: "†" * checked}.get(method, "")


def _share(row: Share | None, checked: bool) -> str:
    if row is None:
        return "-"
    low, high = row["low"], row["high"]
    interval = "" if low is None or high is None else f" ({100 * low:.0f}-{100 * high:.0f})"
    return f"{100 * row['share']:.0f}{interval}{_mark(row['method'], checked)}"


def _change(row: Contrast | Trend | None, scale: float, checked: bool) -> str:
    if row is None:
        return "-"
    value = cast(float, row.get("slope", row.get("difference")))
    middle, low, high = (100 * scale * (each or 0) for each in (value, row["low"], row["high"]))
    return f"{middle:+.1f} ({low:.1f} to {high:.1f}){_mark(row['method'], checked)}"


def _score(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (headings, *rows))
