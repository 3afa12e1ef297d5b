"""Chooses the dialogs that models use, and assigns each to train, dev or test."""

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.splits import split_corpus
from mediadialog.parameters import Parameters
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note


def run(workspace: Workspace, parameters: Parameters) -> None:
    with atomic_folder(workspace.data / "split") as folder:
        summary = split_corpus(workspace.data / "valid", folder, parameters.split)
    for split in SPLITS:
        counts = summary[split]
        note(
            f"{split}: {counts['episodes']:,} dialogs, {counts['targets']:,} targets "
            f"({counts['targets_by_paragraph']:,} as the authors' loader counts); "
            f"{counts['station_business']:,} turns of station business are left out"
        )
