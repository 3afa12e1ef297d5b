"""Reads the raw material into tables."""

import os
from pathlib import Path

from mediadialog.ingest.parsing import parse_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.parameters import Parameters
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note


def run(workspace: Workspace, parameters: Parameters) -> None:
    def held(what: str) -> list[Path]:
        folders = [workspace.data / "raw" / source / what for source in parameters.sources]
        # Relative, so that the stored names do not depend on where the workspace is.
        return [Path(os.path.relpath(folder)) for folder in folders if folder.exists()]

    reading = Reading(**parameters.corpus.options(workspace.root))
    with atomic_folder(workspace.data / "parsed") as folder:
        parse_corpus(reading, held("transcripts"), held("articles"), folder)
    for line in reading.ledger.summary():
        note(line)
