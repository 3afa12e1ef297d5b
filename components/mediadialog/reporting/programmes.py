"""Test figures by programme, since one programme can make up most of a total."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from mediadialog.evaluation.likelihood import LIKELIHOOD, overall
from mediadialog.statistics.paired import Change, paired_change


class Programme(NamedTuple):
    """`figure` is the reference row's, and `changes` are the other rows' from it."""

    dialogs: int
    token_share: float
    figure: float
    changes: dict[str, Change]


def compare_by_programme(
    reference: pa.Table, others: Mapping[str, pa.Table], metric: str, programmes: Mapping[str, str]
) -> dict[str, Programme]:
    """From tables of scores, and each episode's programme. The one with the most tokens comes first."""
    found = {}
    for programme in sorted(set(programmes.values())):
        within = pc.field("episode").isin([episode for episode, its in programmes.items() if its == programme])
        if len(before := reference.filter(within)):
            found[programme] = Programme(
                dialogs=len(before["episode"].unique()),
                token_share=before["tokens"].to_numpy().sum() / reference["tokens"].to_numpy().sum(),
                figure=overall(metric, before),
                changes={
                    name: paired_change(before, scores.filter(within), LIKELIHOOD[metric])
                    for name, scores in others.items()
                },
            )
    return dict(sorted(found.items(), key=lambda item: -item[1].token_share))
