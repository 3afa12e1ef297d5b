"""Making a workspace from the template."""

import shutil
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from dulwich.repo import Repo

from mediadialog.workspace.editing import edit_yaml, one_line_rows, save_yaml
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.installation import link_installation
from mediadialog.workspace.paths import PACKAGE, Workspace, template_folder
from mediadialog.workspace.settings import read_yaml

TEMPLATE_FILES = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    "data/.gitignore",
    "data/labels/README.md",
    "data/none",
    "data/ratings/README.md",
    "data/sample",
    "data/seed-labels",
    "data/speakers.csv",
    "data/validation/README.md",
    "dvc.yaml",
)
_GIT_IGNORES = "/.mediadialog/\n.*.partial\n"


def template_parameters() -> MutableMapping[str, Any]:
    return edit_yaml(template_folder() / "params.yaml")


def preset_changes(name: str) -> Mapping[str, Any]:
    """With its YAML anchors spelled out, so that changing one row later changes no other."""
    return one_line_rows(read_yaml(PACKAGE / "presets" / f"{name}.yaml"))


def create_workspace(root: Path, parameters: Mapping[str, Any]) -> Workspace:
    taken = [name for name in (*TEMPLATE_FILES, "params.yaml") if (root / name).exists()]
    if taken:
        raise InputError(f"{root} already has {taken[-1]}. Choose another folder; nothing was changed.")
    for name in TEMPLATE_FILES:
        source, target = template_folder() / name, root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)
    with (root / ".gitignore").open("a", encoding="utf-8") as ignores:
        ignores.write("\n" * bool(ignores.tell()) + _GIT_IGNORES)
    if not (root / ".git").exists():
        Repo.init(str(root)).close()
    workspace = Workspace(root.resolve())
    save_yaml(workspace.params, parameters)
    shutil.copyfile(root / "dvc.yaml", workspace.given_pipeline)
    link_installation(workspace)
    return workspace
