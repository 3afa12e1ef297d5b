"""The figures of an analysis, as tidy rows."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import polars as pl

from mediadialog.statistics.proportions import Share, clustered_share, corrected_share

PATTERNS = ["-".join(symbols) for symbols in product("AQ", repeat=3)]  # in the order of a turn's `pattern`
UNKNOWN = "(unknown)"

Record = dict[str, Any]


def _share(counts: pl.DataFrame, hits: str, items: str) -> Share:
    return clustered_share(counts[hits].to_numpy().astype(float), counts[items].to_numpy().astype(float))


def _fields(share: Share) -> Record:
    return {
        "share": share.share,
        "low": share.low,
        "high": share.high,
        "count": share.hits,
        "of": share.items,
        "episodes": share.clusters,
        "design_effect": share.design_effect,
    }


def totals(turns: pl.DataFrame) -> Record:
    return turns.select(
        episodes=pl.col("episode").n_unique(),
        two_party_episodes=pl.col("episode").filter("two_party").n_unique(),
        turns=pl.len(),
        sentences=pl.col("sentences").cast(pl.Int64).sum(),
        words=pl.col("words").cast(pl.Int64).sum(),
        speakers=pl.col("speaker").n_unique(),
        host_questions=(pl.col("asks") & (pl.col("role") == "host")).sum(),
    ).row(0, named=True)


def role_rows(turns: pl.DataFrame, vocabulary: Mapping[str, int]) -> list[Record]:
    rows = []
    for role in ("host", "guest", "other"):
        own = turns.select("episode", "role", "speaker", "sentences", "words", "asks", "interrogative").filter(
            pl.col("role") == role
        )
        if own.is_empty():
            continue
        counts = own.group_by("episode").agg(
            turns=pl.len(), asks=pl.col("asks").sum(), wh=(pl.col("asks") & pl.col("interrogative")).sum()
        )
        row: Record = {
            "role": role,
            "speakers": own["speaker"].n_unique(),
            "turns": len(own),
            "vocabulary": vocabulary[role],
        }
        for unit in ("sentences", "words"):
            total = int(own[unit].cast(pl.Int64).sum())
            row |= {unit: total, f"{unit}_per_turn": total / len(own)}
        for name, share in (
            ("question_rate", _share(counts, "asks", "turns")),
            ("interrogative_rate", _share(counts, "wh", "asks")),
        ):
            row |= {name: share.share, f"{name}_low": share.low, f"{name}_high": share.high}
        rows.append(row | {"questions": int(own["asks"].sum())})
    return rows


def speaker_rows(turns: pl.DataFrame) -> list[Record]:
    """Talk share. Seconds are given where the transcript says when every turn starts and ends."""
    timed = turns.select(pl.col("start").is_not_null().all() & pl.col("end").is_not_null().all()).item()
    rows = turns.group_by(pl.col("speaker", "role", "kind").cast(pl.String)).agg(
        turns=pl.len(),
        words=pl.col("words").sum(),
        questions=pl.col("asks").sum(),
        seconds=(pl.col("end") - pl.col("start")).sum().round(1) if timed else None,
    )
    return (
        rows.with_columns(share=pl.col("words") / pl.col("words").sum())
        .sort("words", "speaker", descending=[True, False])
        .to_dicts()
    )


def pattern_rows(turns: pl.DataFrame) -> list[Record]:
    sums = ((pl.col("pattern") == number).sum().alias(name) for number, name in enumerate(PATTERNS))
    counts = turns.select("episode", "pattern").drop_nulls().group_by("episode").agg(*sums, triplets=pl.len())
    return [{"pattern": name, **_fields(_share(counts, name, "triplets"))} for name in reversed(PATTERNS)]


def share_rows(
    items: pl.DataFrame, measures: Sequence[str], by: str | None, errors: Mapping[str, Mapping[str, int]] | None = None
) -> list[Record]:
    """For each group of `items`, largest first or in order of time, the share for which each measure holds."""
    group = pl.col(by).cast(pl.String).fill_null(UNKNOWN) if by else pl.lit("all")
    counts = (
        items.with_columns(group=group)
        .group_by("group", cluster="episode")
        .agg(pl.col(*measures).sum(), items=pl.len())
    )
    groups = counts.sort(pl.col("cluster").cast(pl.String)).partition_by("group", as_dict=True)
    in_time = by in ("year", "date")
    rows = []
    for key in sorted(groups, key=lambda key: (key == (UNKNOWN,), 0 if in_time else -groups[key]["items"].sum(), key)):
        for measure in measures:
            share = _share(groups[key], measure, "items")
            row = {"by": by or "all", "group": key[0], "measure": measure, **_fields(share)}
            if errors and measure in errors:
                row |= dict(
                    zip(
                        ("corrected", "corrected_low", "corrected_high"),
                        corrected_share(share, errors[measure]),
                        strict=True,
                    )
                )
            rows.append(row)
    return rows
