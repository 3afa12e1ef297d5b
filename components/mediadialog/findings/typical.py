"""A host's figures in one interview, and what is typical of them in news, political and podcast interviews."""

from pathlib import Path
from typing import TypedDict

import polars as pl

from mediadialog.findings.measures import Event
from mediadialog.workspace.outputs import read_json

TYPICAL_FILE = Path(__file__).with_name("typical.json")


class Genre(TypedDict):
    """`quartiles` has the lower quartile, the median and the upper quartile of each figure, over interviews."""

    source: str
    interviews: int
    quartiles: dict[str, list[float]]


class Typical(TypedDict):
    labeller: str
    genres: dict[str, Genre]


def typical_figures() -> Typical:
    return read_json(TYPICAL_FILE)


def host_figures(turns: pl.DataFrame, questions: pl.DataFrame) -> pl.DataFrame:
    """A row an episode in which the host asks something."""
    words = pl.col("words").cast(pl.Int64)
    talk = turns.group_by("episode").agg(talk_share=words.filter(pl.col("role") == "host").sum() / words.sum())
    lengths = turns.select("row", question_words="words", answer_words=pl.col("words").shift(-1))
    shares = [name for name in ("polar", "subjective", "combative", "follow_up", "answered") if name in questions]
    asked = (
        questions.join(lengths, on="row")
        .group_by("episode")
        .agg(
            pl.col("question_words").median(),
            pl.col("answer_words").filter(pl.col("answer").is_not_null()).median(),
            *(Event(name).holds().mean() for name in shares),
            questions=pl.len(),
        )
    )
    return talk.join(asked, on="episode")
