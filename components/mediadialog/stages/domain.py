"""Reads another corpus of conversations, if the user has supplied it."""

from collections import Counter
from dataclasses import replace

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.splits import hashed_split
from mediadialog.corpus.store import write_episodes
from mediadialog.ingest.config import NO_PATH
from mediadialog.ingest.reading import Reading
from mediadialog.parameters import Parameters, row_of
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    path = row_of(parameters.domains, name, "domains").path
    with atomic_folder(workspace.data / "domains" / name) as folder:
        counts: Counter[str | None] = Counter()
        if path != NO_PATH:
            found = Reading().episodes(path)
            episodes = [replace(e, split=e.split or hashed_split(e.id, dev=0.1, test=0.1, seed=0)) for e in found]
            counts.update(episode.split for episode in episodes)
            if empty := [split for split in SPLITS if not counts[split]]:
                raise InputError(f"{path} has no conversation for {' or '.join(empty)}. Give the whole corpus.")
            write_episodes(folder, episodes)
        write_json(folder / "summary.json", counts)
