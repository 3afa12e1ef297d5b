"""Which exchange of a corpus each row of a labelled sheet is."""

from collections.abc import Sequence

import polars as pl

from mediadialog.discourse.label_files import LabelledExchange

# A sheet may hold only the end of a long turn.
_LETTERS = 120
_KEYS = (("episode", "question", "history"), ("episode", "question"), ("question", "history"), ("question",))


def match_rows(sheet: Sequence[LabelledExchange], exchanges: pl.DataFrame) -> list[str | None]:
    """Each row's id in `exchanges`: its own, or else that of the one exchange with its words."""
    rows = pl.DataFrame(
        [(row.id, row.episode, row.history, row.question) for row in sheet],
        dict.fromkeys(("id", "episode", "history", "question"), pl.String),
        orient="row",
    )
    found = rows.select(pl.when(pl.col("id").is_in(exchanges["id"].implode())).then("id"))["id"]
    if found.has_nulls():
        rows, candidates = _by_letters(rows).drop("id"), _by_letters(exchanges)
        candidates = candidates.filter(pl.col("question").is_in(rows["question"].implode()))
        for key in _KEYS:
            alone = candidates.unique(key, keep="none").select(*key, "id")
            found = found.fill_null(rows.join(alone, on=key, how="left", maintain_order="left")["id"])
    return found.to_list()


def _by_letters(frame: pl.DataFrame) -> pl.DataFrame:
    """Spreadsheets and editors change spaces, quotes and case."""
    ends = pl.col("history", "question").str.tail(3 * _LETTERS).str.to_lowercase()
    return frame.select("id", pl.col("episode").cast(pl.String), ends.str.replace_all(r"\W+", "").str.tail(_LETTERS))
