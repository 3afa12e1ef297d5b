"""Measures the typical figures that a review sets a host's beside, and writes them into the package.

python -m benchmarks.typical_interviews --news NPR CBS --political PRIME_MINISTERS --podcast CHANGELOG LENNY
"""

import argparse
from pathlib import Path

import polars as pl

from mediadialog.discourse.labeller import Labeller
from mediadialog.findings.kept_corpus import kept_corpus
from mediadialog.findings.kept_labels import KeptLabelling
from mediadialog.findings.labelled import by_labeller
from mediadialog.findings.study import Study
from mediadialog.findings.typical import TYPICAL_FILE, Genre, Typical, host_figures
from mediadialog.ingest.reading import Reading
from mediadialog.workspace.outputs import write_json

SOURCES = {
    "news": "NPR and CBS broadcasts",
    "political": "interviews with Australian prime ministers",
    "podcast": "episodes of two technology podcasts",
}
FEWEST_QUESTIONS = 5


def interviews_in(path: Path, labeller: Labeller, most: int) -> pl.DataFrame:
    """Those in which the host asks several questions and guests do the answering, which leaves out reported pieces."""
    with kept_corpus(Reading(), path) as folder:
        study = Study.open(folder)
        role, words = pl.col("role"), pl.col("words")
        episodes = study.turns.group_by("episode").agg(
            hosted=(role == "host").sum(),
            asked=(pl.col("asks") & (role == "host")).sum(),
            guests=words.filter(pl.col("kind") == "guest").sum() / words.filter(role != "host").sum(),
        )
        fit = episodes.filter(pl.col("asked") >= FEWEST_QUESTIONS, pl.col("guests").fill_nan(0) >= 0.75)
        shuffled = fit.sort(pl.col("episode").cast(pl.String)).sample(fraction=1, shuffle=True, seed=0)
        chosen = shuffled.filter(pl.col("hosted").cum_sum().shift(fill_value=0) < most)["episode"]
        turns = study.turns.filter(pl.col("episode").is_in(chosen.to_list()))
        exchanges = by_labeller(study, turns, KeptLabelling(labeller)).exchanges
        return host_figures(turns, exchanges.filter("asks")).drop("episode", "questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for genre in SOURCES:
        parser.add_argument(f"--{genre}", type=Path, nargs="+", required=True)
    parser.add_argument("--most", type=int, default=1500, help="host turns to draw from each collection")
    arguments, labeller, genres = parser.parse_args(), Labeller(), {}
    for genre, source in SOURCES.items():
        figures = pl.concat(interviews_in(path, labeller, arguments.most) for path in getattr(arguments, genre))
        quartiles = {each.name: [round(each.quantile(q, "linear"), 3) for q in (0.25, 0.5, 0.75)] for each in figures}
        genres[genre] = Genre(source=source, interviews=len(figures), quartiles=quartiles)
        print(genre, genres[genre])
    write_json(TYPICAL_FILE, Typical(labeller=labeller.card.version, genres=genres))


if __name__ == "__main__":
    main()
