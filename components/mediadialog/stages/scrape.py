"""Gathers one source's raw material."""

from mediadialog.ingest.scraper.crawl import crawl
from mediadialog.ingest.sources import copy_local, fetch_kaggle
from mediadialog.parameters import Parameters, row_of
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    source = row_of(parameters.sources, name, "sources")
    with atomic_folder(workspace.data / "raw" / name) as folder:
        if source.npr:
            crawl(source.npr, workspace.state / "crawls" / f"{name}.sqlite", folder)
        elif source.kaggle:
            fetch_kaggle(source.kaggle, folder / "transcripts")
        else:
            copy_local(workspace.root / source.path, folder / source.holds)
