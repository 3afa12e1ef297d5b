"""How often transcripts are read right: python -m benchmarks.reading_accuracy FOLDER.

FOLDER holds NAME.zip and NAME.truth.csv, with the columns file, hosts (parted by |), speakers, turns and date. A blank
cell is not scored, and a file that was not read is wrong on every count.
"""

import csv
import sys
import tempfile
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.labels import name_words


def _surnames(names):
    return sorted(name_words(name)[-1] for name in names)


MEASURES = {
    "file": lambda episode, _: True,
    "hosts": lambda episode, hosts: (
        _surnames(member.speaker for member in episode.cast if member.role == "host") == _surnames(hosts.split("|"))
    ),
    "speakers": lambda episode, count: len(episode.cast) == int(count),
    "turns": lambda episode, count: abs(len(episode.turns) / int(count) - 1) <= 0.03,
    "date": lambda episode, date: str(episode.date) == date,
}


def score(archive, truths):
    with tempfile.TemporaryDirectory() as folder, ZipFile(archive) as files:
        files.extractall(folder, [truth["file"] for truth in truths])
        episodes = {str(Path(episode.source).relative_to(folder)): episode for episode in Reading().episodes(folder)}
    known, right = Counter(), Counter()
    for truth in truths:
        episode = episodes.get(truth["file"])
        for name in filter(truth.get, MEASURES):
            known[name] += 1
            right[name] += bool(episode) and MEASURES[name](episode, truth[name])
    return [f"{right[name]} of {known[name]}" if known[name] else "" for name in MEASURES]


def main(folder):
    print("| collection | read | hosts right | cast right | turns within 3% | date right |\n" + "| --- " * 6 + "|")
    for table in sorted(folder.glob("*.truth.csv")):
        name = table.name.removesuffix(".truth.csv")
        truths = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
        print("|", " | ".join([name, *score(folder / f"{name}.zip", truths)]), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
