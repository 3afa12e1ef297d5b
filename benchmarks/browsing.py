"""How long the app takes to search and to regroup a study of INTERVIEW's size. The words and labels are made up.

python -m benchmarks.browsing [--scale 0.1] [--scratch DIR]
"""

import argparse
import json
import os
import resource
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from fastapi.testclient import TestClient

from benchmarks.harness import isolated
from mediadialog.corpus.store import EPISODES, TURNS
from mediadialog.discourse.attributes import ATTRIBUTES, OUTPUTS
from mediadialog.discourse.labeller import Labeller
from mediadialog.findings.queues import validation_queue
from mediadialog.findings.study_folder import StudyFolder
from mediadialog.ingest.parsing import write_findings, write_speakers
from mediadialog.ingest.speakers.table import SpeakerTable
from mediadialog.web.app import create_app
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.site import Site
from mediadialog.workspace.outputs import write_text
from mediadialog.workspace.tables import table_writer, write_table

FULL_EPISODES, TURNS_EACH, LABELS = 105_848, 30, 300
COMMONEST = "the and to of a that in you i is it we for this was on but have they what with so are not be do".split()  # noqa: SIM905
WORDS = np.array([*COMMONEST, *(f"w{number:x}" for number in range(100_000))])
GROUPINGS = ("year", "program", "host", "guest_kind", "decade", "combative", "answered", "program:year")
FILTERS = ("", "year>=2010", "program=p1", "combative=yes")


def zipf(random, count, size):
    chances = 1 / np.arange(1, count + 1)
    return random.choice(count, size, p=chances / chances.sum())


def write_corpus(folder, count):
    """A host says 20 words in a turn and a guest 60, which come to INTERVIEW's 127 M."""
    random = np.random.default_rng(0)
    clauses = pl.Series([" ".join(words) for words in WORDS[zipf(random, len(WORDS), (300_000, 10))].tolist()])
    episodes = pl.DataFrame({"number": np.arange(count), "day": random.integers(10_600, 18_200, count)}).select(
        episode=pl.format("e{}", "number"),
        date=pl.col("day").cast(pl.Date),
        **{
            name: pl.format(f"{name[0]}{{}}", pl.Series(zipf(random, values, count)))
            for name, values in (("program", 8), ("host", 1500), ("guest", 180_000))
        },
        two_party=True,
        metadata=pl.lit([]),
    )
    folder.mkdir(parents=True)
    write_table(folder / "episodes.parquet", filled(episodes, EPISODES))
    with table_writer(folder / "turns.parquet", TURNS) as writer:
        for some in episodes.iter_slices(2000):
            turns = some.join(pl.DataFrame({"turn": np.arange(TURNS_EACH)}), how="cross", maintain_order="left_right")
            said = [pl.lit(clauses.gather(random.integers(len(clauses), size=len(turns)))) for _ in range(6)]
            asked, answered = (pl.concat_str(parts, separator=" ") for parts in (said[:2], said))
            hosts = pl.col("turn") % 2 == 0
            turns = turns.with_columns(
                speaker=pl.when(hosts).then("host").otherwise("guest"),
                role=pl.when(hosts).then(pl.lit("host")).otherwise(pl.lit("guest")),
                text=pl.when(hosts).then(asked + "?").otherwise(answered + "."),
            )
            writer.write_table(filled(turns, TURNS))
    write_speakers(folder, SpeakerTable())
    write_findings(folder / "quarantine.parquet", [])  # as the gate leaves it


def filled(frame, schema):
    table = pl.concat([pl.DataFrame(schema.empty_table()), frame], how="diagonal_relaxed")
    return table.select(schema.names).to_arrow().cast(schema)


class StandIn(Labeller):
    def label(self, exchanges, compute=None):
        random = np.random.default_rng(len(exchanges))
        chances = {name: random.beta(0.4, 0.4, len(exchanges)).round(4) for name in OUTPUTS}
        chances["unanswered"] *= 1 - chances["answered"]
        answered = np.where(chances["answered"] > 0.5, "yes", np.where(chances["unanswered"] > 0.5, "no", "partly"))
        read = {name: chances[name] > 0.5 for name in ATTRIBUTES} | {"answered": answered}
        return pl.DataFrame(read | {f"{name}_probability": values for name, values in chances.items()})

    def label_with_states(self, exchanges):
        return self.label(exchanges), np.zeros((len(exchanges), 1), np.float32)


class StandInStudy(LiveStudy):
    def _labeller(self):
        return StandIn()


def report(title, client, requests):
    times = []
    for path, query in requests:
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(path, params=query).raise_for_status()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    (wall, cpu), (slow_wall, slow_cpu) = np.percentile(times, [50, 95], axis=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    print(
        f"| {title} | {len(times)} | {wall:.2f} | {slow_wall:.2f} | {cpu:.2f} | {slow_cpu:.2f} | {peak:.2f} |",
        flush=True,
    )


def searches(random):
    """Words are drawn as often as they are spoken, so many queries match a large part of the corpus."""
    for form in ("{}", "{} {}", '"{} {}"', "{}*"):
        for where in FILTERS * 3:
            words = WORDS[zipf(random, len(WORDS), 2)]
            yield "/exchanges", {"q": form.format(*words), "where": [where] * bool(where)}


def label(study, random):
    offered = validation_queue(study.opened().whole.exchanges, reserved_only=False)[:LABELS]
    rows = (row | {name: bool(random.random() < 0.6) for name in ATTRIBUTES} for row in offered)
    write_text(study.folder.sample / "labels.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.browsing", description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--scratch", type=Path, help="keeps the corpus, its labels and its index for another run")
    given, random = parser.parse_args(), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        kept = (given.scratch or Path(scratch)) / f"scale-{given.scale}"
        os.environ["MEDIADIALOG_CACHE"] = str(kept / "cache")
        if not (kept / "corpus").exists():
            isolated(partial(write_corpus, kept / "corpus", round(FULL_EPISODES * given.scale)))
        site = Site(None, StandInStudy(StudyFolder.at(Path(scratch) / "study", "made up", [kept / "corpus"])))
        client = TestClient(create_app(site), base_url="http://localhost")
        regroupings = [
            ("/overview", {"by": by, "where": [where] * bool(where)}) for where in FILTERS for by in GROUPINGS
        ]

        print("| work | requests | median, s | 95th percentile, s | CPU median | CPU 95th | peak GB so far |")
        print(f"|{' --- |' * 7}")
        report("Opening", client, [("/api/exchanges", {})])
        report("Indexing", client, [("/api/exchanges", {"q": "w1"})])
        report("Search", client, searches(random))
        report("Regrouping", client, regroupings)
        label(site.study, random)
        report(f"Regrouping with {LABELS} labels", client, regroupings)


if __name__ == "__main__":
    main()
