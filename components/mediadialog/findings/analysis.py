"""The discourse analysis of a stored corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.stored_labels import Labels
from mediadialog.discourse.turn_frame import scan_turns, turn_frame, vocabulary_sizes
from mediadialog.findings import figures
from mediadialog.findings.grouping import resolve_column, select_turns, with_speaker_columns
from mediadialog.statistics.classification import confusion
from mediadialog.workspace.errors import InputError

DEFAULT_GROUPS = ("host", "program", "year")
TABLES = ("questions", "roles", "patterns", "shares", "speakers")
_QUOTATIONS = 4


@dataclass(kw_only=True)
class Analysis:
    """Every figure is in `to_dict()`, and every table is a Polars frame in `tables()`."""

    inputs: list[str]
    where: list[str]
    exclusions: list[str]
    totals: dict[str, int]
    roles: list[figures.Record]
    patterns: list[figures.Record]
    shares: list[figures.Record]
    labeller: dict[str, Any] | None = None
    validation: dict[str, dict[str, int]] = field(default_factory=dict)
    quotations: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    interview: dict[str, Any] | None = None
    questions: pl.DataFrame = field(default_factory=pl.DataFrame)

    @property
    def attributes(self) -> list[str]:
        return list(self.labeller["kinds"]) if self.labeller else []

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "questions"}

    def tables(self) -> dict[str, pl.DataFrame]:
        rows = {"roles": self.roles, "patterns": self.patterns, "shares": self.shares}
        rows |= {"speakers": self.interview["speakers"]} if self.interview else {}
        return {"questions": self.questions.drop("row")} | {
            name: pl.DataFrame(records, infer_schema_length=None) for name, records in rows.items() if records
        }


def analyze_corpus(
    folder: Path,
    *,
    inputs: Sequence[str],
    exclusions: Sequence[str] = (),
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    types: Callable[[], Labels] | None = None,
    sample: Sequence[LabelledExchange] = (),
) -> Analysis:
    """`types` is called only once there are questions to label, since it may load or train a model."""
    everything = with_speaker_columns(turn_frame(folder), pl.read_parquet(folder / "speakers.parquet", glob=False))
    groups = [resolve_column(name, everything) for name in by]
    turns = select_turns(everything, where)
    groups = groups or [name for name in DEFAULT_GROUPS if turns[name].drop_nulls().n_unique() > 1]
    vocabulary = vocabulary_sizes(folder, turns)
    questions = exchange_frame(folder, turns.filter("asks"))
    own_columns = [name for name in turns.columns if name.startswith(("host_", "guest_")) and name not in questions]
    questions = questions.join(turns.select("row", *own_columns), on="row", maintain_order="left")
    analysis = Analysis(
        inputs=list(inputs),
        where=list(where),
        exclusions=[*exclusions, *_own_exclusions(everything, turns)],
        totals=figures.totals(turns) | {"vocabulary": vocabulary["all"]},
        roles=figures.role_rows(turns, vocabulary),
        patterns=figures.pattern_rows(turns),
        shares=[],
        questions=questions,
    )
    if types and len(questions):
        labels = types()
        analysis.labeller, columns = labels.card.model_dump(mode="json"), labels.label
        analysis.questions = questions.hstack(columns(questions))
        analysis.validation = _errors(sample, analysis.attributes, columns) if sample else {}
    host_turns = turns.filter(pl.col("role") == "host")
    for group in (None, *dict.fromkeys(groups)):
        analysis.shares += figures.share_rows(host_turns, ["asks"], group)
        if analysis.attributes:
            analysis.shares += figures.share_rows(analysis.questions, analysis.attributes, group, analysis.validation)
    analysis.quotations = _quotations(folder, turns, analysis.questions, analysis.attributes)
    if analysis.totals["episodes"] == 1:
        analysis.interview = _interview(folder, turns, analysis)
    return analysis


def _own_exclusions(everything: pl.DataFrame, turns: pl.DataFrame) -> list[str]:
    counts = {
        "turns outside the conditions": len(everything) - len(turns),
        "episodes with no question marks, whose questions were found by word order": turns.filter(
            ~pl.col("punctuated")
        )["episode"].n_unique(),
    }
    return [f"{what}: {count:,}" for what, count in counts.items() if count]


def _errors(
    sample: Sequence[LabelledExchange], attributes: Sequence[str], columns: Callable[[pl.DataFrame], pl.DataFrame]
) -> dict[str, dict[str, int]]:
    """The labeller's confusion counts on the user's own random sample."""
    predicted = columns(
        pl.DataFrame([(q.history, q.question) for q in sample], schema=["history", "question"], orient="row")
    )
    errors = {}
    for attribute in attributes:
        labels = [question.label(attribute) for question in sample]
        known = np.array([label is not None for label in labels])
        if known.any():
            cells = confusion(np.array(labels)[known].astype(bool), predicted[attribute].to_numpy()[known])
            errors[attribute] = {name: int(cell.sum()) for name, cell in cells.items()}
    if not errors:
        raise InputError(f"The labelled sample has none of the labeller's attributes: {', '.join(attributes)}.")
    return errors


def _quotations(
    folder: Path, turns: pl.DataFrame, questions: pl.DataFrame, attributes: Sequence[str]
) -> dict[str, list[dict[str, str]]]:
    """Examples drawn at random, and not the clearest, so that they show the labeller's errors too."""
    quotations = {}
    for attribute in attributes:
        for name, holds in ((attribute, pl.col(attribute)), (f"not {attribute}", ~pl.col(attribute))):
            drawn = questions.filter(holds).bottom_k(_QUOTATIONS, by="id").sort("id")
            quotations[name] = drawn.select("episode", "host", text="question").to_dicts()
    firsts = (
        turns.select("row", "pattern")
        .drop_nulls()
        .sort(pl.col("row") * 2654435761)
        .group_by("pattern", maintain_order=True)
        .head(2)
    )
    for number, row in firsts.sort("pattern", "row").iter_rows():
        first, reply, follow_up = scan_turns(folder).slice(row, 3).collect().to_dicts()
        quotation = {
            "episode": first["episode"],
            "host": first["speaker"],
            "text": first["text"],
            "reply": reply["text"],
            "follow_up": follow_up["text"],
        }
        quotations.setdefault(figures.PATTERNS[number], []).append(quotation)
    return quotations


def _interview(folder: Path, turns: pl.DataFrame, analysis: Analysis) -> dict[str, Any]:
    episode = turns["episode"][0]
    heading = pl.read_parquet(folder / "episodes.parquet", glob=False).filter(pl.col("episode") == episode)
    texts = scan_turns(folder).filter(pl.col("episode") == episode).select("row", "text").collect()
    labels = analysis.questions.select("row", "id", *analysis.attributes)
    spoken = (
        turns.select("row", "turn", "speaker", "role", "start", "words", "asks")
        .join(texts, on="row")
        .join(labels, on="row", how="left")
    )
    return {
        **heading.select("episode", "title", "program", pl.col("date").cast(pl.String), "roles_from").row(
            0, named=True
        ),
        "speakers": figures.speaker_rows(turns),
        "turns": spoken.sort("turn").drop("row").to_dicts(),
    }
