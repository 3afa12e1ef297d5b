"""A study's cast across its episodes."""

from typing import NamedTuple, Self

import polars as pl

from mediadialog.findings.study import Study
from mediadialog.workspace.frames import read_frame, scan_frame

DOUBTFUL = 0.3


class People(NamedTuple):
    """Both have the doubtful first. `parts` has a row for each person in each episode."""

    table: pl.DataFrame
    parts: pl.DataFrame

    @classmethod
    def of(cls, study: Study) -> Self:
        live = pl.col("kind").filter(pl.col("kind") != "clip").first()
        parts = (
            study.turns.group_by("episode", "speaker", maintain_order=True)
            .agg(pl.col("date").first(), role=live.fill_null("clip"), turns=pl.len())
            .with_columns(pl.col(pl.Categorical).cast(pl.String))
            .join(_reasons(study), on=("episode", "speaker"), how="left", maintain_order="left")
            .with_columns(pl.col("doubt").fill_null(0))
            .sort("doubt", descending=True, maintain_order=True)
        )
        roles = parts.group_by("speaker", "role").len().sort("len", "role", descending=True)
        listed = roles.group_by("speaker").agg(roles=pl.col("role").str.join(", "))
        described = read_frame(study.folder / "speakers.parquet", ["speaker", "spellings", "description"])
        table = (
            parts.group_by("speaker")
            .agg(
                pl.col("doubt", "reason").first(),
                pl.col("turns").sum(),
                episodes=pl.len(),
                doubted_episodes=(pl.col("doubt") >= DOUBTFUL).sum(),
            )
            .join(listed, on="speaker")
            .join(described, on="speaker", how="left")
            .sort(pl.col("doubted_episodes") > 0, "turns", "speaker", descending=(True, True, False))
        )
        columns = ("speaker", "roles", "episodes", "turns", "spellings", "description")
        return cls(table.select(*columns, "doubted_episodes", "doubt", "reason"), parts)

    def matching(self, query: str) -> pl.DataFrame:
        names = pl.concat_str("speaker", "spellings", separator="\n", ignore_nulls=True).str.to_lowercase()
        return self.table.filter(names.str.contains(query.strip().lower(), literal=True))


def _reasons(study: Study) -> pl.DataFrame:
    """Format 1 stored no casts."""
    episodes = scan_frame(study.folder / "episodes.parquet")
    if "cast" not in episodes.collect_schema():
        return pl.DataFrame(schema=dict.fromkeys(("episode", "speaker", "reason"), pl.String) | {"doubt": pl.Float64})
    members = episodes.select("episode", "cast").explode("cast").unnest("cast")
    return members.select("episode", "speaker", "reason", "doubt").collect()
