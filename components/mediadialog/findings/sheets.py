"""A random sheet of host turns to label, stratified by the groups that will be compared."""

import hashlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.findings.design import STRATUM, describe_draw
from mediadialog.findings.grouping import UNKNOWN
from mediadialog.findings.measures import BUILT_IN
from mediadialog.findings.sample import Sample
from mediadialog.findings.study import Study, next_exchange
from mediadialog.workspace.errors import InputError

TEXTS = ("history", "question", "answer", "next_turn")
# A group that would get fewer rows shares a stratum with its neighbours.
_FEWEST_ROWS = 10
_CONTEXT_CHARACTERS, _TURN_CHARACTERS = 600, 4000


def draw_sheet(
    study: Study,
    count: int,
    *,
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    seed: int = 0,
    labelled: Sequence[LabelledExchange] = (),
) -> pl.DataFrame:
    """Rows other than those `labelled`, in random order, so that the top of a sheet is a random sample too.

    Attributes are not known before labelling, so they make no strata.
    """
    columns = study.naming([*BUILT_IN, *(name for row in labelled for name in row.answers)])
    selection = columns.selection(where)
    exchanges = study.exchanges(selection.of(study.turns))
    earlier = Sample.match(labelled, exchanges)
    if len(earlier.votes) == len(exchanges):
        raise InputError("There is no host's turn to draw, or none that is not labelled already.")
    by = list(dict.fromkeys(name for text in by for name in columns.grouping(text).facts))
    return draw_from(exchanges, count, by, seed, [text for text, _, _ in selection.conditions], earlier)


def draw_from(
    exchanges: pl.DataFrame,
    count: int,
    by: Sequence[str] = (),
    seed: int = 0,
    where: Sequence[str] = (),
    earlier: Sample | None = None,
) -> pl.DataFrame:
    """`exchanges` are those that meet `where`."""
    earlier = earlier or Sample()
    free = ~pl.col("id").is_in(list(earlier.votes))
    pool = exchanges.with_columns(next_turn=next_exchange(pl.col("question")), stratum=_strata(exchanges, by, count))
    sizes = pool.group_by("stratum").agg(size=pl.len(), free=free.sum()).sort("stratum")
    quotas = sizes.with_columns(quota=_allocate(sizes["size"].to_numpy(), sizes["free"].to_numpy(), count))
    pool = pool.select("id", "episode", *TEXTS, "stratum").filter(free)
    # By hash and not by position, so that a change to one transcript leaves the rest of the sheet as it was.
    drawn = (
        pool.with_columns(lot=_lots(pool["id"], f"draw {seed}"))
        .join(quotas, on="stratum")
        .filter(pl.col("lot").rank("ordinal").over("stratum") <= pl.col("quota"))
    )
    draw = describe_draw(len(drawn), len(exchanges), by, seed, where)
    return drawn.sort(_lots(drawn["id"], f"order {seed}")).select(
        "id",
        "episode",
        _end("history", _CONTEXT_CHARACTERS),
        _end("question", _TURN_CHARACTERS),
        _start("answer", 2 * _CONTEXT_CHARACTERS),
        _end("next_turn", _CONTEXT_CHARACTERS),
        *(
            pl.lit(None, pl.String).alias(name)
            for name in dict.fromkeys((*BUILT_IN, *earlier.attributes, "labeller", "notes"))
        ),
        draw=pl.lit(draw),
        stratum=pl.format(STRATUM, "stratum", "size"),
    )


def _lots(ids: pl.Series, salt: str) -> pl.Series:
    return pl.Series(
        [hashlib.blake2b(f"{salt} {each}".encode(), digest_size=8).hexdigest() for each in ids], dtype=pl.String
    )


def _strata(exchanges: pl.DataFrame, by: Sequence[str], count: int) -> pl.Series:
    """The cross of the columns. A small cell gives up its last column, then the one before."""
    parts = [pl.lit(f"{name}=") + pl.col(name).cast(pl.String).fill_null(UNKNOWN) for name in by]
    strata = exchanges.select(stratum=pl.concat_str(parts, separator=", ") if by else pl.repeat("all", pl.len()))
    for depth in reversed(range(len(by))):
        sizes = strata.group_by("stratum").len()
        small = sizes.filter(count * pl.col("len").sqrt() / pl.col("len").sqrt().sum() < _FEWEST_ROWS)["stratum"]
        pooled = pl.concat_str(*parts[:depth], pl.lit("others"), separator=", ")
        strata = exchanges.select(
            stratum=pl.when(strata["stratum"].is_in(small.implode())).then(pooled).otherwise(strata["stratum"])
        )
    return strata["stratum"]


def _allocate(sizes: np.ndarray, free: np.ndarray, count: int) -> pl.Series:
    """By the square root of a stratum's size, which serves both the whole and the small groups. None goes without."""
    quotas = np.zeros(len(sizes), int)
    for _ in range(min(count, free.sum())):
        claims = np.where(quotas < free, np.sqrt(sizes) / (quotas + 1e-9), 0)
        quotas[claims.argmax()] += 1
    return pl.Series(quotas)


def _end(name: str, length: int) -> pl.Expr:
    text = pl.col(name)
    cut = pl.lit("… ") + text.str.tail(length).str.replace(r"^\S* ", "")
    return pl.when(text.str.len_chars() > length).then(cut).otherwise(text).alias(name)


def _start(name: str, length: int) -> pl.Expr:
    text = pl.col(name)
    cut = text.str.head(length).str.replace(r" \S*$", "") + " …"
    return pl.when(text.str.len_chars() > length).then(cut).otherwise(text).alias(name)
