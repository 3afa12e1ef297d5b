"""The benchmarks' inputs: the given data as it is, and recombined to a share of INTERVIEW's size."""

import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import recombining
from benchmarks.harness import command, isolated
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.ingest.reading import Reading
from mediadialog.workspace.outputs import atomic_folder, remove

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# The quickest labeller there is, so that the rest of the `label` stage shows. `labelling` times the default one.
_BAG_OF_WORDS = f"classifiers.default={{model: mlp, base: {SMALL_ENCODER}, epochs: 3}}"
_OUTPUTS = {"parse": "parsed", "validate": "valid", "split": "split", "index": "index"}


@dataclass(frozen=True)
class Inputs:
    transcripts: list[Path]
    articles: list[Path]
    scratch: Path
    base: str
    labeller: Path | None
    steps: int
    tokens_per_step: int
    scales: list[float]

    def episodes(self):
        return list(Reading().episodes(self.transcripts))

    def two_party(self):
        episodes = [episode for episode in self.episodes() if episode.two_party]
        return random.Random(0).sample(episodes, len(episodes))

    def dated_articles(self):
        return [article for article in read_articles(self.articles, Ledger()) if article.date and article.title]

    def recombined(self, scale):
        """A folder with `transcripts`, in the Kaggle layout, and `articles`."""
        folder = self.scratch / f"recombined-{scale:g}"
        if not folder.exists():
            isolated(partial(self._recombine, scale, folder))
        return folder

    def _recombine(self, scale, folder):
        with atomic_folder(folder) as draft:
            recombining.write_release(self.episodes(), scale, draft / "transcripts")
            recombining.write_articles(self.dated_articles(), scale, draft / "articles")

    def new_workspace(self, name, *options):
        folder = self.scratch / name
        remove(folder)
        command("mediadialog", "init", folder, *options)
        return folder

    def sources(self, scale):
        """As options of `init`. A scale of None is the given data."""
        made = scale and self.recombined(scale)
        given = {"transcripts": self.transcripts, "articles": self.articles}
        return [f"--{kind}={path}" for kind in given for path in ([made / kind] if made else given[kind])]

    def workspace(self, scale, *, through=None):
        """Kept between groups. Its raw data is gathered, and its stages have run up to `through`."""
        folder = self.scratch / f"workspace-{scale or 'given'}"
        if not (folder / "data" / "raw" / "articles").exists():
            self.new_workspace(folder.name, *self.sources(scale), "--set", _BAG_OF_WORDS)
            command("dvc", "repro", "scrape", cwd=folder)
        stages = list(_OUTPUTS)
        for stage in stages[: stages.index(through) + 1] if through else ():
            if not (folder / "data" / _OUTPUTS[stage]).exists():
                command("mediadialog", "stage", stage, cwd=folder)
        return folder
