"""Indexes the documents."""

from mediadialog.parameters import Parameters
from mediadialog.retrieval.engines import build_index
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    data = workspace.data
    with atomic_folder(data / "index") as folder:
        build_index(data / "valid", data / "split", folder, parameters.retrieval, owner=workspace.root)
