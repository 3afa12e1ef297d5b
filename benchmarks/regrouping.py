"""How long it takes to estimate a labelled corpus of INTERVIEW's size by another column. The labels are made up.

python -m benchmarks.regrouping
"""

import time

import numpy as np
import polars as pl

from mediadialog.findings.contrasts import contrasts_of
from mediadialog.findings.estimates import estimate_table, fit_shares
from mediadialog.findings.grouping import Columns
from mediadialog.findings.trends import trends_of

EPISODES, HOST_TURNS, LABELS = 100_000, 15, 300


def made_up() -> pl.DataFrame:
    random, rows = np.random.default_rng(0), EPISODES * HOST_TURNS
    episode = np.arange(rows) // HOST_TURNS
    facts = {"program": 8, "host": 1500, "year": 20}
    frame = pl.DataFrame(
        {"episode": episode} | {n: random.integers(k, size=EPISODES)[episode] for n, k in facts.items()}
    )
    frame = frame.with_columns(
        pl.col("episode", "program", "host").cast(pl.String).cast(pl.Categorical),
        year=pl.col("year") + 2000,
        date=pl.date(pl.col("year") + 2000, 1, 1),
        weight=pl.when(pl.lit(random.permutation(rows) < LABELS)).then(1.0),
    )
    for name in ("asks", "polar", "subjective", "combative", "follow_up", "followed_up", "answered"):
        chance = pl.Series(random.beta(0.4, 0.4, rows))
        label = pl.when(pl.col("weight") > 0).then((chance > pl.Series(random.random(rows))).cast(pl.Float64))
        frame = frame.with_columns(**{name: chance > 0.5, f"{name}_probability": chance, f"{name}_label": label})
    return frame.with_columns(
        answered=pl.col("answered").replace_strict({True: "yes", False: "no"}),
        unanswered_probability=1 - pl.col("answered_probability"),
        unanswered_label=1 - pl.col("answered_label"),
    )


def main() -> None:
    checked = made_up()
    columns = Columns(checked.select("program", "host", "year"), ["combative", "answered"])
    for name, exchanges in (("no sample", checked.drop("weight", "^.*_label$")), ("a sample", checked)):
        for by in ("program", "host", "year", "program:year", "combative"):
            grouping, times = columns.grouping(by), []
            for _ in range(3):
                wall, cpu = time.perf_counter(), time.process_time()
                fits = fit_shares(exchanges, grouping)
                estimate_table(fits)
                shares = time.process_time() - cpu
                _ = [*(contrast for fit in fits for contrast in contrasts_of(fit)), *trends_of(exchanges, grouping)]
                times.append((time.perf_counter() - wall, time.process_time() - cpu, shares))
            print(
                f"{name}, by {by}: {{:.2f}} s, {{:.2f}} s of CPU, of which shares {{:.2f}}".format(*np.median(times, 0))
            )


if __name__ == "__main__":
    main()
