"""Drift, by Evidently: new episodes against the training corpus, and generated turns against real ones."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import polars as pl

from mediadialog.corpus.splits import stable_fraction
from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.stored_labels import Labels
from mediadialog.discourse.turn_frame import scan_turns, turn_frame
from mediadialog.drift.config import DriftConfig
from mediadialog.drift.page import sealed
from mediadialog.workspace.outputs import write_text

# Under this, Evidently's tests have too little to go on.
FEWEST_ROWS = 8
_MOST_ROWS = 500
_MOST_QUESTIONS = 300
_TEXT_CHARACTERS = 6000


class ColumnDrift(TypedDict):
    """A score is a p-value, or for text the ROC AUC of a classifier that tells the two sides apart."""

    score: float
    drifted: bool


class DriftVerdict(TypedDict):
    drifted: bool


class Drift(DriftVerdict):
    """`reference` and `current` count the rows on each side."""

    reference: int
    current: int
    tested: bool
    columns: dict[str, ColumnDrift]


def episode_features(corpus: Path, episodes: Sequence[str], labels: Labels) -> pl.DataFrame:
    """One row an episode, since the turns of one episode are too alike to count as separate evidence."""
    chosen = sorted(episodes, key=lambda episode: stable_fraction("drift", episode))[:_MOST_ROWS]
    turns = turn_frame(corpus).filter(pl.col("episode").is_in(chosen))
    host, words = pl.col("role") == "host", pl.col("words")
    features = turns.group_by(pl.col("episode").cast(pl.String)).agg(
        host=pl.col("host").first().cast(pl.String),
        turns=pl.len(),
        words_in_host_turns=words.filter(host).mean(),
        words_in_other_turns=words.filter(~host).mean(),
        question_rate=pl.col("asks").filter(host).mean(),
    )
    texts = (
        scan_turns(corpus)
        .filter(pl.col("episode").is_in(chosen))
        .group_by("episode")
        .agg(pl.col("text").str.join(" ").str.head(_TEXT_CHARACTERS))
    )
    features = features.join(texts.collect(), on="episode")
    if len(questions := exchange_frame(corpus, turns.filter("asks")).bottom_k(_MOST_QUESTIONS, by="id").sort("id")):
        shares = (
            questions.hstack(labels.label(questions))
            .group_by("episode")
            .agg(pl.col(labels.card.kinds).mean().name.suffix("_share"))
        )
        features = features.join(shares, on="episode", how="left")
    return features.sort("episode").drop("episode")


def reply_features(texts: Sequence[str]) -> pl.DataFrame:
    text = pl.col("text")
    asks = pl.when(text.str.contains("?", literal=True)).then(pl.lit("question")).otherwise(pl.lit("statement"))
    return pl.DataFrame({"text": texts[: 4 * _MOST_ROWS]}).with_columns(words=text.str.count_matches(r"\S+"), kind=asks)


def measure_drift(reference: pl.DataFrame, current: pl.DataFrame, config: DriftConfig, page: Path) -> Drift:
    """Writes Evidently's page. `config.significance` is shared among the columns, so it bounds false alarms in all."""
    if min(len(reference), len(current)) < FEWEST_ROWS:
        write_text(
            page,
            f"<!doctype html><title>Drift</title><p>Drift needs {FEWEST_ROWS} rows on each side, "
            "and there are fewer.</p>",
        )
        return Drift(reference=len(reference), current=len(current), tested=False, drifted=False, columns={})
    columns = [
        c for c in reference.columns if c in current and min(reference[c].count(), current[c].count()) >= FEWEST_ROWS
    ]
    categories = [column for column in columns if column != "text" and reference[column].dtype == pl.String]
    numbers = [column for column in columns if reference[column].dtype.is_numeric()]
    level = config.significance / len(columns)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Three seconds that a corpus too small to test need not spend.
        from evidently import DataDefinition, Dataset, Report
        from evidently.presets import DataDriftPreset

        def run(text: bool) -> Any:
            definition = DataDefinition(
                text_columns=["text"] * text, categorical_columns=categories, numerical_columns=numbers
            )
            used = [*["text"] * text, *categories, *numbers]
            data = (
                Dataset.from_pandas(frame.select(used).to_pandas(), data_definition=definition)
                for frame in (current, reference)
            )
            preset = DataDriftPreset(
                drift_share=1 / len(used),
                num_method="ks",
                cat_method="TVD",
                text_method="perc_text_content_drift",
                num_threshold=level,
                cat_threshold=level,
                text_threshold=1 - level,
            )
            return Report([preset], include_tests=True).run(*data)

        try:
            snapshot = run(text=True)
        except ValueError:  # its text classifier found no words, or no current row in one half of its split
            snapshot = run(text=False)
    write_text(page, sealed(snapshot.get_html_str(as_iframe=False)))
    found = _columns(snapshot.dict())
    drifted = any(column["drifted"] for column in found.values())
    return Drift(reference=len(reference), current=len(current), tested=True, drifted=drifted, columns=found)


def _columns(result: Mapping[str, Any]) -> dict[str, ColumnDrift]:
    failed = {test["metric_config"]["metric_id"] for test in result["tests"] if test["status"].value == "FAIL"}
    return {
        metric["config"]["column"]: {"score": float(metric["value"]), "drifted": metric["id"] in failed}
        for metric in result["metrics"]
        if "column" in metric["config"]
    }
