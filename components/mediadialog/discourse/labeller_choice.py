"""Which labeller a command uses: the one named, the workspace's, or else the shipped one."""

from functools import lru_cache
from pathlib import Path

from mediadialog.discourse.card import CARD
from mediadialog.discourse.config import SHIPPED
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.settings import read_section


def find_labeller(folder: Path | str | None = None) -> Labeller:
    """`shipped` names the shipped one, even in a workspace."""
    if folder is None and (workspace := Workspace.around()):
        folder = trained_labeller(workspace)
    chosen = SHIPPED_FOLDER if folder is None or str(folder) == SHIPPED else Path(folder).resolve()
    if not (chosen / CARD).exists():
        raise InputError(
            f"{folder or chosen} is not a labeller. Name a folder under a workspace's data/models/classifiers, "
            f"or `{SHIPPED}`."
        )
    return _load(chosen, (chosen / CARD).stat().st_mtime_ns)


def trained_labeller(workspace: Workspace) -> Path | None:
    folder = workspace.model("classifiers", read_section(workspace.params, "labeller", str))
    return folder if folder.exists() else None


@lru_cache(maxsize=1)
def _load(folder: Path, _written: int) -> Labeller:
    return Labeller(folder)
