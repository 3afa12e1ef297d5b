"""Who says how much, and the patterns of question and answer. These keep to the papers' rule for a question."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import polars as pl

from mediadialog.findings.records import Counted, Pattern, RoleCounts, Totals, records_of
from mediadialog.statistics.proportions import Cells, cluster_counts, clustered_shares, design_effects

PATTERNS = ["-".join(symbols) for symbols in product("AQ", repeat=3)]  # in the order of a turn's `pattern`


def _counted(by_episode: pl.DataFrame, hits: str, items: str) -> Counted:
    if not by_episode[items].sum():
        return Counted(share=None, low=None, high=None, count=0, of=0, episodes=0, design_effect=None)
    places = np.arange(len(by_episode))
    cells = Cells(0 * places, places, *(by_episode[name].to_numpy().astype(float) for name in (hits, items)))
    shares = clustered_shares(cells)
    found = {"share": shares.share, "low": shares.low, "high": shares.high}
    found |= {"count": cells.total(cells.hits), "of": cells.total(cells.items), "episodes": cluster_counts(cells)}
    frame = pl.DataFrame(found | {"design_effect": design_effects(cells, shares)}, nan_to_null=True)
    return records_of(frame.cast(dict.fromkeys(("count", "of", "episodes"), pl.Int64)), Counted)[0]


def totals(turns: pl.DataFrame, *, host_questions: int, vocabulary: int) -> Totals:
    found = turns.select(
        episodes=pl.col("episode").n_unique(),
        two_party_episodes=pl.col("episode").filter("two_party").n_unique(),
        turns=pl.len(),
        sentences=pl.col("sentences").cast(pl.Int64).sum(),
        words=pl.col("words").cast(pl.Int64).sum(),
        speakers=pl.col("speaker").n_unique(),
        host_turns=(pl.col("role") == "host").sum(),
        host_questions=host_questions,
        vocabulary=vocabulary,
    )
    return records_of(found, Totals)[0]


def role_rows(turns: pl.DataFrame, vocabulary: Mapping[str, int]) -> list[RoleCounts]:
    rows = []
    for role in ("host", "guest", "other"):
        own = turns.select("episode", "role", "speaker", "sentences", "words", "asks", "interrogative").filter(
            pl.col("role") == role
        )
        if own.is_empty():
            continue
        counts = own.group_by("episode", maintain_order=True).agg(
            turns=pl.len(), asks=pl.col("asks").sum(), wh=(pl.col("asks") & pl.col("interrogative")).sum()
        )
        sentences, words = (int(own[unit].cast(pl.Int64).sum()) for unit in ("sentences", "words"))
        asking, interrogative = _counted(counts, "asks", "turns"), _counted(counts, "wh", "asks")
        rows.append(
            RoleCounts(
                role=role,
                speakers=own["speaker"].n_unique(),
                turns=len(own),
                vocabulary=vocabulary[role],
                sentences=sentences,
                sentences_per_turn=sentences / len(own),
                words=words,
                words_per_turn=words / len(own),
                question_rate=asking["share"],
                question_rate_low=asking["low"],
                question_rate_high=asking["high"],
                interrogative_rate=interrogative["share"],
                interrogative_rate_low=interrogative["low"],
                interrogative_rate_high=interrogative["high"],
                questions=asking["count"],
            )
        )
    return rows


def pattern_rows(turns: pl.DataFrame) -> list[Pattern]:
    sums = ((pl.col("pattern") == number).sum().alias(name) for number, name in enumerate(PATTERNS))
    triplets = turns.select("episode", "pattern").drop_nulls()
    counts = triplets.group_by("episode", maintain_order=True).agg(*sums, triplets=pl.len())
    return [{"pattern": name, **_counted(counts, name, "triplets")} for name in reversed(PATTERNS)]
