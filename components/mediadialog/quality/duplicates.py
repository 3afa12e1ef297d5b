"""Near-duplicate text, found by the long sentences that two texts share."""

import polars as pl

_SHORTEST_SENTENCE = 35


def sentence_prints(texts: pl.DataFrame) -> pl.DataFrame:
    """From rows of (owner, text), the distinct (owner, print) pairs. Case and punctuation do not count."""
    letters = pl.col("text").str.to_lowercase().str.replace_many(list(",;:-—–\"'’“” \n"), [""])
    sentences = letters.str.replace_many(["?", "!"], ["."]).str.split(".")
    return (
        texts.lazy()
        .select("owner", sentence=sentences)
        .explode("sentence")
        .filter(pl.col("sentence").str.len_bytes() >= _SHORTEST_SENTENCE)
        .select("owner", print=pl.col("sentence").hash())
        .unique()
        .collect()
    )


def near_duplicates(prints: pl.DataFrame) -> pl.DataFrame:
    """Rows of (owner, original), where the original is the lowest-numbered owner with the same text.

    Each sentence is credited to its first owner alone, which keeps the work linear when a sign-off
    appears in every episode.
    """
    prints = prints.unique()
    sizes = prints.group_by("owner").agg(size=pl.len())
    shared = (
        prints.with_columns(original=pl.col("owner").min().over("print"))
        .filter(pl.col("owner") != pl.col("original"))
        .group_by("owner", "original")
        .agg(shared=pl.len())
        .join(sizes, on="owner")
        .join(sizes.rename({"owner": "original", "size": "original_size"}), on="original")
    )
    smaller, larger = pl.min_horizontal("size", "original_size"), pl.max_horizontal("size", "original_size")
    count = pl.col("shared")
    alike = ((count >= 5) & (count >= 0.5 * smaller)) | ((count >= 2) & (count >= 0.75 * larger))
    return shared.filter(alike).group_by("owner").agg(pl.col("original").min()).sort("owner")
