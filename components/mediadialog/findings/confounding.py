"""Groups that are mostly one person, whose differences may be that person's."""

from collections.abc import Iterator, Sequence

import polars as pl

from mediadialog.findings.grouping import TIMES, Grouping

_MOST = 0.5
_CONFINED = 0.95
_NOT_PEOPLE = (*TIMES, "decade", "episode")
_SHOWN = 3


def dominated_groups(questions: pl.DataFrame, groupings: Sequence[Grouping]) -> Iterator[str]:
    """Looks among guests, hosts and the other columns asked for, for a value that is most of one group alone."""
    asked = [name for name in dict.fromkeys(c for each in groupings for c in each.facts) if name not in _NOT_PEOPLE]
    for column in (name for name in asked if name not in ("guest", "host")):
        if not 1 < questions[column].drop_nulls().n_unique() <= 12:
            continue
        for other in (name for name in dict.fromkeys((*asked, "guest", "host")) if name != column):
            pairs = questions.group_by(group=column, value=other).len()
            pairs = pairs.with_columns(
                part=pl.col("len") / pl.col("len").sum().over("group"),
                confined=pl.col("len") / pl.col("len").sum().over("value"),
            ).drop_nulls()
            found = pairs.filter(pl.col("part") > _MOST, pl.col("part") < _CONFINED, pl.col("confined") >= _CONFINED)
            for group, value, _, part, _ in found.sort("len", descending=True).head(_SHOWN).iter_rows():
                yield (
                    f"{value} ({other}) accounts for {part:.0%} of the questions where {column} is {group}, so a "
                    f"difference by {column} may be one by {other}."
                )
            if len(found):
                break
