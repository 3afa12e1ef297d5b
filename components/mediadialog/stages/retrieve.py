"""Finds each dialog's candidate documents, under both protocols, and the links that they are measured against."""

from mediadialog.corpus.store import read_episodes
from mediadialog.parameters import Parameters
from mediadialog.retrieval.candidates import retrieve
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.engines import open_index
from mediadialog.retrieval.own_story import read_own_stories
from mediadialog.retrieval.references import write_ceiling, write_control
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    data, config = workspace.data, parameters.retrieval
    dialogs = list(read_episodes(data / "split"))
    documents = Documents(data / "index" / "documents.parquet")
    with open_index(data / "index", documents, config, owner=workspace.root) as index:
        with atomic_folder(data / "retrieved") as folder:
            retrieve(dialogs, index, documents, folder, protocol="causal", config=config)
        with atomic_folder(data / "retrieved-oracle") as folder:
            retrieve(dialogs, index, documents, folder, protocol="oracle", config=config)
    with atomic_folder(data / "own-story") as folder:
        write_ceiling(dialogs, documents, read_own_stories(data / "retrieved-oracle"), folder)
    with atomic_folder(data / "unrelated") as folder:
        write_control(dialogs, documents, data / "retrieved", config.documents, folder)
