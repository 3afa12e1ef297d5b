"""A stored corpus as one frame of turns, with what each does and who is talking to whom."""

from pathlib import Path

import polars as pl

from mediadialog.corpus.questions import INTERROGATIVE, INTERROGATIVE_BY_WORD_ORDER, QUESTION_BY_WORD_ORDER
from mediadialog.corpus.sentences import ABBREVIATION, SENTENCE_BREAK
from mediadialog.workspace.frames import read_frame, scan_frame
from mediadialog.workspace.tables import open_table

_TEXT, _ROLE = pl.col("text"), pl.col("role")


def _quick(pattern: str) -> str:
    """Unicode word boundaries send Polars to a far slower engine, and these patterns' words are ASCII."""
    return pattern.replace(r"\b", r"(?-u:\b)")


def near(column: pl.Expr, offset: int) -> pl.Expr:
    """The value `offset` turns later in the same episode."""
    return pl.when(pl.col("turn").shift(-offset) == pl.col("turn") + offset).then(column.shift(-offset))


def scan_turns(folder: Path) -> pl.LazyFrame:
    return scan_frame(folder / "turns.parquet").with_row_index("row")


def turn_frame(folder: Path) -> pl.DataFrame:
    """The text stays on disk. `row` finds it again."""
    turns = scan_turns(folder).select(
        "row",
        "turn",
        "start",
        "end",
        pl.col("episode", "speaker", "role", "kind").cast(pl.Categorical),
        words=_TEXT.str.count_matches(" ", literal=True) + 1 - _TEXT.str.count_matches(" - ", literal=True),
        sentences=_TEXT.str.count_matches(SENTENCE_BREAK) + 1 - _TEXT.str.count_matches(_quick(ABBREVIATION)),
        asks=_TEXT.str.contains("?", literal=True),
        interrogative=_TEXT.str.contains(_quick(INTERROGATIVE)),
    ).collect(engine="streaming")  # fmt: skip
    turns = turns.with_columns(punctuated=pl.col("asks").any().over("episode"))
    if unmarked := turns.filter(~pl.col("punctuated"))["row"].to_list():
        asking = (
            scan_turns(folder)
            .filter(pl.col("row").is_in(unmarked))
            .filter(_TEXT.str.contains(_quick(QUESTION_BY_WORD_ORDER)))
        )
        found = asking.select("row", wh=_TEXT.str.contains(_quick(INTERROGATIVE_BY_WORD_ORDER))).collect(
            engine="streaming"
        )
        turns = turns.with_columns(
            asks=pl.col("asks") | pl.col("row").is_in(found["row"].to_list()),
            interrogative=pl.col("interrogative") | pl.col("row").is_in(found.filter("wh")["row"].to_list()),
        )
    return _with_context(turns, folder)


def _with_context(turns: pl.DataFrame, folder: Path) -> pl.DataFrame:
    asks = pl.col("asks").cast(pl.UInt8)
    is_triplet = (_ROLE == "host") & (near(_ROLE, 1) == "guest") & (near(_ROLE, 2) == "host")

    def nearest(role: str, column: str, first: str, second: str) -> pl.Expr:
        values = pl.when(role == _ROLE).then(pl.col(column))
        return values.fill_null(strategy=first).fill_null(strategy=second).over("episode")  # type: ignore[arg-type]

    episodes = read_frame(folder / "episodes.parquet").select(
        "date", "two_party", pl.col("episode", "program").cast(pl.Categorical), year=pl.col("date").dt.year()
    )
    # A host speaks to the guest who answers next, and a guest to the host who spoke last.
    return (
        turns.with_columns(kind=pl.col("kind").fill_null(_ROLE))
        .with_columns(
            pattern=pl.when(is_triplet).then(4 * asks + 2 * near(asks, 1) + near(asks, 2)),
            host=nearest("host", "speaker", "forward", "backward"),
            guest=nearest("guest", "speaker", "backward", "forward"),
            guest_kind=nearest("guest", "kind", "backward", "forward"),
        )
        .join(episodes, on="episode", how="left", maintain_order="left")
    )


def vocabulary_sizes(folder: Path, turns: pl.DataFrame) -> dict[str, int]:
    """Distinct words in lower case, by role and for `all`."""
    texts = scan_turns(folder)
    if len(turns) < open_table(folder / "turns.parquet").metadata.num_rows:
        texts = texts.filter(pl.col("row").is_in(turns["row"].implode()))
    # Tidying only the distinct tokens is many times quicker than tidying the text.
    sizes, everyone = {}, []
    for role in turns["role"].unique().cast(pl.String).sort():
        tokens = (
            texts.filter(role == _ROLE)
            .select(word=_TEXT.str.split(" "))
            .explode("word")
            .unique()
            .collect(engine="streaming")
        )
        words = tokens["word"].str.to_lowercase().str.extract_all(r"\w+(?:['’]\w+)*").explode().drop_nulls().unique()
        sizes[role] = len(words)
        everyone.append(words)
    return sizes | {"all": pl.concat(everyone).n_unique()}
