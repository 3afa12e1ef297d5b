"""Which labeller a command uses: the workspace's, or a default trained once from the seed labels."""

import hashlib
from functools import lru_cache
from pathlib import Path

from mediadialog.discourse.config import ClassifierConfig, LabelsConfig
from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.labeller import CARD, Labeller
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.outputs import FORMAT_VERSION
from mediadialog.workspace.paths import Workspace, cache_folder, template_folder
from mediadialog.workspace.progress import note


def find_labeller(folder: Path | str | None = None) -> Labeller:
    if folder is None and (workspace := Workspace.around()) and not (folder := workspace.trained_labeller()):
        note("This workspace has not trained its labeller yet, so the default one is used.")
    chosen = Path(folder or default_labeller()).resolve()
    if not (chosen / CARD).exists():
        raise InputError(f"{folder} is not a labeller. Name a folder under a workspace's data/models/classifiers.")
    return _load(chosen, (chosen / CARD).stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _load(folder: Path, _written: int) -> Labeller:
    return Labeller.load(folder)


def default_labeller() -> Path:
    config, files = ClassifierConfig(), label_files_in(template_folder() / "data" / "seed-labels")
    recipe = hashlib.sha256(
        f"{FORMAT_VERSION}{config.model_dump_json()}".encode() + b"".join(map(Path.read_bytes, files))
    )
    folder = cache_folder() / "labellers" / recipe.hexdigest()[:16]
    if (folder / CARD).exists():
        return folder
    with exclusive(folder.with_suffix(".lock"), waiting_for="the training of the default labeller"):
        if not (folder / CARD).exists():
            from mediadialog.discourse.labeller_training import split_labels, train_labeller

            note(
                "Training the default labeller from the seed labels. This takes some minutes, once; "
                f"it is kept in {folder}."
            )
            parts = split_labels(read_labels(files), LabelsConfig())
            train_labeller(
                parts,
                config,
                ComputeConfig(checkpoint_minutes=2),
                folder,
                checkpoints=folder.with_suffix(".checkpoints"),
            )
    return folder
