"""`mediadialog export`: a generator as a folder that stock Transformers loads, with a model card."""

import shutil
from pathlib import Path

from mediadialog.generation.records import StoredGenerator
from mediadialog.suggestion.model_card import model_card
from mediadialog.suggestion.serving import find_served
from mediadialog.workspace.destinations import destination
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace


def export(folder: Path | str, *, model: str | None = None, workspace: Path | str | None = None) -> Path:
    """Writes a trained generator and its model card to a new folder, and returns that folder.

    Args:
        folder: Where. It must not hold anything yet.
        model: A row of `generators`. By default the served one.
        workspace: By default, the one around the current folder.
    """
    target, served = Path(folder).resolve(), find_served(Workspace.find(workspace), model)
    config = StoredGenerator.read(served.generator).config
    if config.model != "pretrained" or not config.epochs:
        raise InputError(
            f"{served.name} is not a tuned Hugging Face model, so there is nothing to export. Name another row."
        )
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{folder} is not empty. Name a new folder.")
    with destination(target) as draft:
        shutil.copytree(served.generator, draft, copy_function=shutil.copyfile)
        (draft / "README.md").write_text(model_card(served), encoding="utf-8")
    return target
