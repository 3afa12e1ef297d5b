"""The default linker by round, under the oracle protocol: python -m benchmarks.linking_rounds EPISODES HEADLINES.

It runs the stages index, retrieve and link on every dev episode that has its own story among the headlines, two-party
or not, and on some training episodes. No test episode is read.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from mediadialog.corpus.splits import hashed_split, stable_fraction
from mediadialog.corpus.store import write_articles, write_episodes
from mediadialog.corpus.stories import story_key
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.ingest.reading import Reading
from mediadialog.parameters import parse_parameters
from mediadialog.stages import index, link, retrieve
from mediadialog.workspace.outputs import read_json, to_json
from mediadialog.workspace.paths import Workspace, template_folder
from mediadialog.workspace.settings import read_yaml


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episodes", type=Path)
    parser.add_argument("headlines", type=Path)
    parser.add_argument("--train", type=int, default=120, help="How many training episodes.")
    given = parser.parse_args()
    articles = [article for article in read_articles([given.headlines], Ledger()) if article.title and article.date]
    stories = {story_key(article.url) for article in articles} - {None}
    episodes = sorted(Reading().episodes(given.episodes), key=lambda episode: stable_fraction("rounds", episode.id))
    episodes = [replace(episode, split=hashed_split(episode.id, dev=0.1, test=0.1, seed=0)) for episode in episodes]
    train, dev = ([e for e in episodes if e.split == s and story_key(e.url) in stories] for s in ("train", "dev"))
    values = read_yaml(template_folder() / "params.yaml")
    values["linkers"]["oracle"] = {"links": "retrieved-oracle"}
    parameters = parse_parameters(values)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        for name in ("valid", "split"):
            (workspace.data / name).mkdir(parents=True)
        write_articles(workspace.data / "valid" / "articles.parquet", articles)
        write_episodes(workspace.data / "split", [*train[: given.train], *dev])
        index.run(workspace, parameters)
        retrieve.run(workspace, parameters)
        for name in ("retrieved", "retrieved-oracle"):
            print(read_json(workspace.data / name / "summary.json"), flush=True)
        start = time.process_time()
        link.run(workspace, parameters, "oracle")
        summary = read_json(workspace.result("linkers", "oracle", "summary.json"))
    print(to_json({key: summary[key] for key in ("rounds", "best_round", "own_story")}))
    print(f"Linking took {time.process_time() - start:.0f} s of CPU.")


if __name__ == "__main__":
    main()
