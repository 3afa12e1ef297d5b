"""The records of an analysis. They are dictionaries, so that they are the same in Python and in JSON."""

from collections.abc import Mapping
from typing import Final, Literal, NotRequired, TypedDict, TypeVar, cast

import polars as pl

Method = Literal["ppi++", "labels alone", "model reading", "question mark"]
POWERED: Final = "ppi++"
LABELS_ALONE: Final = "labels alone"
MODEL_READING: Final = "model reading"
BY_RULE: Final = "question mark"

Record = TypeVar("Record", bound=Mapping[str, object])


def records_of(frame: pl.DataFrame, kind: type[Record]) -> list[Record]:
    return cast(list[Record], frame.select(key for key in kind.__annotations__ if key in frame).to_dicts())


class Totals(TypedDict):
    episodes: int
    two_party_episodes: int
    turns: int
    sentences: int
    words: int
    speakers: int
    host_turns: int
    host_questions: int
    vocabulary: int


class RoleCounts(TypedDict):
    role: str
    speakers: int
    turns: int
    vocabulary: int
    sentences: int
    sentences_per_turn: float
    words: int
    words_per_turn: float
    question_rate: float | None
    question_rate_low: float | None
    question_rate_high: float | None
    interrogative_rate: float | None
    interrogative_rate_low: float | None
    interrogative_rate_high: float | None
    questions: int


class Counted(TypedDict):
    share: float | None
    low: float | None
    high: float | None
    count: int
    of: int
    episodes: int
    design_effect: float | None


class Pattern(Counted):
    pattern: str


class ReadShare(Counted):
    """A share as it was read, with the estimate beside it where a sample gives one."""

    by: str
    group: str
    measure: str
    method: Method
    corrected: NotRequired[float | None]
    corrected_low: NotRequired[float | None]
    corrected_high: NotRequired[float | None]


class Share(TypedDict):
    """The best estimate that there is. `count`, `n` and the `model_` keys are the labeller's reading."""

    attribute: str
    by: str
    group: str
    n: int
    share: float
    low: float | None
    high: float | None
    method: Method
    labelled: int
    more_labels: int | None
    count: int
    model_share: float | None
    model_low: float | None
    model_high: float | None
    episodes: int
    design_effect: float | None


class Contrast(TypedDict):
    """The share in `group` less that in `versus`."""

    attribute: str
    by: str
    group: str
    versus: str
    difference: float | None
    low: float | None
    high: float | None
    method: Method


class Trend(TypedDict):
    """`slope` is the change in a year. `line` has (time, share, low, high), and `points` (time, share as read, n)."""

    attribute: str
    by: str
    group: str
    n: int
    first: float
    last: float
    slope: float | None
    low: float | None
    high: float | None
    method: Method
    line: list[tuple[float, float | None, float | None, float | None]]
    points: list[tuple[float, float, int]]


class Agreement(TypedDict):
    """The model against the sample's majority, and the sample's labellers against each other."""

    n: int
    tp: int
    fp: int
    fn: int
    tn: int
    accuracy: float | None
    f1: float | None
    kappa: float | None
    labeller_pairs: int
    labeller_kappa: float | None
    cross_validated: bool


class SampleSummary(TypedDict):
    rows: int
    labellers: list[str]
    draws: list[str]
    checks_asks: bool


class Quotation(TypedDict):
    episode: str
    host: str | None
    text: str
    reply: NotRequired[str | None]
    follow_up: NotRequired[str]


class CardScores(TypedDict):
    questions: int
    model: dict[str, list[float | None]]
    always_yes: dict[str, list[float | None]]


class LabellerCard(TypedDict):
    """A labeller's card, as JSON."""

    version: str
    config: dict[str, object]
    thresholds: dict[str, float]
    kinds: list[str]
    shipped: list[str]
    questions: dict[str, int]
    labellers: dict[str, int]
    agreement: dict[str, dict[str, float | None]]
    scores: dict[str, CardScores]
    packs: bool
