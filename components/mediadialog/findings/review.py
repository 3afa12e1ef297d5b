"""The review of one interview: who spoke, each question, and the moments worth going back to."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NotRequired, TypedDict, cast

import polars as pl

from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.question_marks import mark_questions
from mediadialog.discourse.turn_frame import scan_turns
from mediadialog.findings.measures import attributes_in
from mediadialog.findings.records import records_of
from mediadialog.findings.typical import host_figures
from mediadialog.workspace.frames import read_frame

CLOSED_RUN = 3
_ANSWERS_SHOWN = 3


class Speaker(TypedDict):
    """`seconds` is the time really spoken, where the transcript says when speech ends."""

    speaker: str
    role: str
    kind: str
    turns: int
    words: int
    questions: int
    seconds: float | None
    share: float


class Mark(TypedDict):
    """One question within a turn's text, and the kinds that it is of."""

    start: int
    end: int
    kinds: list[str]


class ReviewedTurn(TypedDict):
    """A host's question has an `id`, marks, and a key for each attribute, the user's own included."""

    turn: int
    speaker: str
    role: str
    start: float | None
    words: int
    asks: bool
    text: str
    id: str | None
    marks: list[Mark]
    answer_words: int | None
    polar: NotRequired[bool | None]
    subjective: NotRequired[bool | None]
    combative: NotRequired[bool | None]
    follow_up: NotRequired[bool | None]
    answered: NotRequired[str | None]
    followed_up: NotRequired[bool | None]


class Moments(TypedDict):
    """Each holds the numbers of host turns."""

    let_go: list[int]
    pressed: list[int]
    closed_runs: list[list[int]]
    several: list[int]
    longest_answers: list[int]
    shortest_answers: list[int]


class Interview(TypedDict):
    episode: str
    title: str | None
    program: str | None
    date: str | None
    roles_from: str
    speakers: list[Speaker]
    turns: list[ReviewedTurn]
    moments: Moments
    figures: dict[str, float | None]


def review(folder: Path, turns: pl.DataFrame, questions: pl.DataFrame, labeller: Labeller | None) -> Interview:
    """`turns` are those of one episode, and `questions` the exchanges among them that ask."""
    own = pl.col("episode") == turns["episode"][0]
    heading = read_frame(folder / "episodes.parquet").filter(own).row(0, named=True)
    stored = scan_turns(folder).filter(own).collect()
    stored = stored.select("row", "text", seconds="seconds" if "seconds" in stored else None)
    attributes = attributes_in(questions)[1:]
    spoken = (
        turns.select("row", "turn", "speaker", "role", "kind", "start", "words", "asks")
        .join(stored, on="row")
        .join(questions.select("row", "id", *attributes, replied=pl.col("answer").is_not_null()), on="row", how="left")
        .sort("turn")
        .with_columns(
            asks=pl.when(pl.col("role") == "host").then(pl.col("id").is_not_null()).otherwise("asks"),
            answer_words=pl.when("replied").then(pl.col("words").shift(-1)),
        )
    )
    marks = _marks(questions, labeller)
    reviewed = [
        cast(ReviewedTurn, turn | {"marks": marks.get(turn["id"], [])})
        for turn in spoken.drop("row", "kind", "seconds", "replied").to_dicts()
    ]
    figures = host_figures(turns, questions).drop("episode").to_dicts()
    return Interview(
        episode=heading["episode"],
        title=heading["title"],
        program=heading["program"],
        date=heading["date"] and heading["date"].isoformat(),
        roles_from=heading["roles_from"],
        speakers=_speakers(spoken),
        turns=reviewed,
        moments=moments_among([turn for turn in reviewed if turn["id"]]),
        figures=figures[0] if figures else {},
    )


def moments_among(questions: Sequence[ReviewedTurn]) -> Moments:
    short = [turn for turn in questions if turn.get("answered") in ("no", "partly")]
    short.sort(key=lambda turn: turn["answered"] != "no")
    runs = [[turn["turn"] for turn in run] for closed, run in groupby(questions, lambda t: t.get("polar")) if closed]
    by_length = sorted((turn["answer_words"], turn["turn"]) for turn in questions if turn["answer_words"])
    shown = min(_ANSWERS_SHOWN, len(by_length) // 2)
    return Moments(
        let_go=[turn["turn"] for turn in short if not turn["followed_up"]],
        pressed=[turn["turn"] for turn in short if turn["followed_up"]],
        closed_runs=[run for run in runs if len(run) >= CLOSED_RUN],
        several=[turn["turn"] for turn in questions if len(turn["marks"]) > 1],
        longest_answers=[number for _, number in by_length[::-1][:shown]],
        shortest_answers=[number for _, number in by_length[:shown]],
    )


def _marks(questions: pl.DataFrame, labeller: Labeller | None) -> dict[str, list[Mark]]:
    marks: dict[str, list[Mark]] = {}
    if labeller and len(questions):
        for row in mark_questions(labeller, questions).iter_rows(named=True):
            kinds = [kind for kind in labeller.card.kinds if row[kind]]
            marks.setdefault(row["id"], []).append(Mark(start=row["start"], end=row["end"], kinds=kinds))
    return marks


def _speakers(spoken: pl.DataFrame) -> list[Speaker]:
    timed = not spoken["seconds"].has_nulls()
    rows = spoken.group_by(pl.col("speaker", "role", "kind").cast(pl.String)).agg(
        turns=pl.len(),
        words=pl.col("words").sum(),
        questions=pl.col("asks").sum(),
        seconds=pl.col("seconds").sum().round(1) if timed else None,
    )
    rows = rows.with_columns(share=pl.col("words") / pl.col("words").sum())
    return records_of(rows.sort("words", "speaker", descending=[True, False]), Speaker)
