"""Whether estimates from few labels cover the truth, and how many labels the labeller saves.

    python -m benchmarks.interval_coverage EXCHANGES.jsonl.xz

The file has labelled exchanges with a `source`, an `episode` and a `split`, and only its test split is used. Each trial
resamples episodes into a corpus, labels a random sample of its turns, and estimates as `analyze --by source` does.
"""

import argparse
import lzma
from pathlib import Path

import numpy as np
import polars as pl

from mediadialog.discourse.labeller import Labeller
from mediadialog.findings.contrasts import contrasts_of
from mediadialog.findings.estimates import estimate_table, fit_shares
from mediadialog.findings.grouping import Grouping
from mediadialog.findings.records import MODEL_READING
from mediadialog.findings.trends import trends_of

FLAGS = ("asks", "polar", "subjective", "combative", "follow_up")
COMPARED = ("npr", "prime-ministers")


def population(path: Path) -> pl.DataFrame:
    rows = pl.read_ndjson(lzma.decompress(path.read_bytes())).filter(split="test").sort("episode", "id")
    replies = {"answered_label": pl.col("answered") == "yes", "unanswered_label": pl.col("answered") == "no"}
    truth = rows.select(pl.col(FLAGS).name.suffix("_label"), **replies).cast(pl.Float64)
    # The file has no dates. Any years will do to test a slope, whose truth is that of the whole file.
    year = pl.col("episode").rle_id().cast(pl.Int32) * 7 % 40 + 1980
    facts = rows.select("source", "episode", year=year, date=pl.date(year, 1, 1))
    return pl.concat([facts, truth, Labeller().label(rows)], how="horizontal")


def true_shares(rows: pl.DataFrame) -> pl.DataFrame:
    shares = {name: pl.col(f"{name}_label").mean() for name in (*FLAGS, "answered")}
    both = pl.concat([rows.select(group=pl.lit("all"), **shares), rows.group_by(group="source").agg(**shares)])
    slopes = {
        name: pl.cov(f"{name}_label", "year") / pl.col("year").filter(pl.col(f"{name}_label").is_not_null()).var()
        for name in shares
    }
    by_group = {row.pop("group"): row for row in both.to_dicts()}
    difference = {name: by_group[COMPARED[0]][name] - by_group[COMPARED[1]][name] for name in shares}
    others = [rows.select(group=pl.lit("slope"), **slopes), pl.DataFrame({"group": "difference", **difference})]
    return pl.concat([both, *others]).unpivot(index="group", variable_name="attribute", value_name="truth")


def trial(rows: pl.DataFrame, episodes: list[np.ndarray], labels: int, random: np.random.Generator) -> pl.DataFrame:
    picked = [episodes[each] for each in random.integers(len(episodes), size=len(episodes))]
    numbers = np.repeat(np.arange(len(picked)), list(map(len, picked)))
    drawn = random.permutation(len(numbers)) < labels
    corpus = rows[np.concatenate(picked)].with_columns(episode=numbers, weight=drawn.astype(float))
    # With probabilities that say nothing, lambda is 0 and the same code gives the sample's own interval.
    blind = corpus.with_columns(pl.col("^.*_probability$") * 0 + 0.5)
    by_source = fit_shares(corpus, Grouping(("source",)))
    others = [
        (each["attribute"], "difference", *sorted(sign * each[end] for end in ("low", "high")))
        for fit in by_source
        for each in contrasts_of(fit)
        if (sign := {COMPARED: 1, COMPARED[::-1]: -1}.get((each["group"], each["versus"])))
    ]
    others += [(t["attribute"], "slope", t["low"], t["high"]) for t in trends_of(corpus, Grouping(("year",)))]
    found = pl.concat(
        [
            *map(estimate_table, (fit_shares(corpus, Grouping()), by_source)),
            pl.DataFrame(others, ["attribute", "group", "low", "high"], orient="row"),
        ],
        how="diagonal",
    )
    alone = estimate_table(fit_shares(blind, Grouping())).select("attribute", "group", "share", "low", "high")
    return found.join(alone, on=["attribute", "group"], how="left", suffix="_alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exchanges", type=Path)
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    rows = population(arguments.exchanges)
    episodes = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows["episode"].rle_id())) + 1)
    print(f"{len(rows):,} exchanges in {len(episodes)} episodes, labeller {Labeller().card.version}")
    truth, column = pl.col("truth"), pl.col
    for labels in (100, 300):
        random = np.random.default_rng(labels)
        trials = pl.concat(trial(rows, episodes, labels, random) for _ in range(arguments.trials))
        trials = trials.join(true_shares(rows), on=["attribute", "group"], maintain_order="left")
        # A source that drew no label gets the model's reading, and counts against coverage unless that covers.
        covered = truth.is_between("low", "high").fill_null(False).mean()
        coverage = trials.group_by("attribute", "group", maintain_order=True).agg(covered=100 * covered)
        overall = trials.filter(group="all").group_by("attribute", maintain_order=True).agg(
            width=100 * (column("high") - column("low")).mean(),
            width_alone=100 * (column("high_alone") - column("low_alone")).mean(),
            rmse=100 * ((column("share") - truth) ** 2).mean().sqrt(),
            rmse_alone=100 * ((column("share_alone") - truth) ** 2).mean().sqrt(),
            model_covers=100 * truth.is_between("model_low", "model_high").mean(),
        )  # fmt: skip
        worth = labels * (column("width_alone") / column("width")) ** 2
        print(f"\n{labels} labels; groups with none: {(trials['method'] == MODEL_READING).mean():.2%}")
        with pl.Config(tbl_formatting="MARKDOWN", tbl_hide_column_data_types=True, tbl_cols=-1, float_precision=1):
            print(coverage.pivot("group", index="attribute"), overall.with_columns(worth_labels=worth), sep="\n")


if __name__ == "__main__":
    main()
