"""`--by` and `--where`: the columns that turns can be grouped and filtered on."""

import operator
import re
from collections.abc import Sequence

import polars as pl

from mediadialog.ingest.speakers.table import OWN_COLUMNS
from mediadialog.workspace.errors import InputError

BUILT_IN = ("host", "guest", "guest_kind", "program", "year", "date", "episode", "two_party")
_ALIASES = {"programme": "program", "show": "program", "kind": "guest_kind", "speaker": "guest"}
_CONDITION = re.compile(r"\s*([\w -]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def with_speaker_columns(turns: pl.DataFrame, speakers: pl.DataFrame) -> pl.DataFrame:
    """Adds the user's columns of the speaker table twice, as `host_party` and `guest_party`."""
    own = [column for column in speakers.columns if column not in OWN_COLUMNS]
    for side in ("host", "guest") if own else ():
        table = speakers.select(pl.col("speaker").alias(side), pl.col(own).name.prefix(f"{side}_"))
        turns = turns.join(table.cast({side: turns.schema[side]}), on=side, how="left", maintain_order="left")
    return turns


def resolve_column(name: str, turns: pl.DataFrame) -> str:
    """A bare `party` means the guest's, unless only hosts have one."""
    key = re.sub(r"[ -]", "_", name.strip().lower())
    key = _ALIASES.get(key, key)
    available = [*BUILT_IN, *(c for c in turns.columns if c.startswith(("host_", "guest_")) and c not in BUILT_IN)]
    if key in available:
        return key
    if f"guest_{key}" in available:
        return f"guest_{key}" if turns[f"guest_{key}"].is_not_null().any() else f"host_{key}"
    raise InputError(f"There is no column '{name}'. Use {', '.join(available)}, or add it to the speaker file.")


def select_turns(turns: pl.DataFrame, conditions: Sequence[str]) -> pl.DataFrame:
    for condition in conditions:
        match = _CONDITION.fullmatch(condition)
        if not match:
            raise InputError(
                f"Cannot read the condition '{condition}'. Write it as program=Morning Edition, or year>=2015."
            )
        column = resolve_column(match[1], turns)
        kept = turns.filter(_predicate(column, match[2], match[3]))
        if kept.is_empty():
            values = turns[column].drop_nulls().cast(pl.String).value_counts(sort=True)[column][:10]
            raise InputError(
                f"Nothing matches '{condition}'. The values of {column} include: {', '.join(values) or 'none'}."
            )
        turns = kept
    return turns


def _predicate(column: str, comparison: str, value: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.to_lowercase()
    if comparison not in _ORDERINGS:
        matches = text.fill_null("").is_in([option.strip() for option in value.lower().split("|")])
        return ~matches if comparison == "!=" else matches
    if column == "date" and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise InputError(f"Write the date '{value}' as YYYY-MM-DD, or compare the year.")
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return _ORDERINGS[comparison](text.cast(pl.Float64, strict=False), float(value))
    return _ORDERINGS[comparison](text, value.lower())
