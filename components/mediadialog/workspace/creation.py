"""Making a workspace from the template, and tying one to this installation."""

import shutil
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from mediadialog.workspace.errors import InputError, ParameterError
from mediadialog.workspace.paths import PACKAGE, Workspace, template_folder
from mediadialog.workspace.processes import scripts_folder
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
_GIT_IGNORES = "/.mediadialog/\n/components/\n.*.partial\n"


def _yaml() -> YAML:
    """Keeps the comments, which are the parameters' documentation."""
    yaml = YAML()
    yaml.width = 400
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def template_parameters() -> MutableMapping[str, Any]:
    return _yaml().load(template_folder() / "params.yaml")


def preset_changes(name: str) -> Mapping[str, Any]:
    """With its YAML anchors spelled out, so that changing one row later changes no other."""
    return _flowing(read_yaml(PACKAGE / "presets" / f"{name}.yaml"))


def _flowing(values: Mapping[str, Any]) -> CommentedMap:
    """A copy in which each row is written on one line."""
    copy = CommentedMap(
        {key: _flowing(value) if isinstance(value, Mapping) else value for key, value in values.items()}
    )
    if not any(isinstance(value, Mapping) for value in values.values()):
        copy.fa.set_flow_style()
    return copy


def parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not (key and equals):
        raise ParameterError(f"--set {assignment}: write KEY=VALUE, such as retrieval.scoring=tfidf.")
    try:
        return key.strip(), _yaml().load(value)
    except YAMLError:
        raise ParameterError(f"--set {assignment}: the value is not valid YAML. Quote it.") from None


def set_parameter(parameters: MutableMapping[str, Any], key: str, value: Any) -> None:
    *sections, leaf = key.split(".")
    for section in sections:
        parameters = parameters.setdefault(section, {})
        if not isinstance(parameters, MutableMapping):
            raise ParameterError(f"Cannot set {key}: '{section}' is a value, not a section.")
    if value is None and isinstance(parameters.get(leaf), Mapping):
        del parameters[leaf]  # how a row is dropped
    else:
        parameters[leaf] = value


def create_workspace(root: Path, parameters: Mapping[str, Any]) -> Workspace:
    from dulwich.repo import Repo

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
    _yaml().dump(parameters, workspace.params)
    attach(workspace)
    return workspace


def attach(workspace: Workspace) -> None:
    """Points the workspace at this installation, so that plain `dvc repro` finds its code."""
    _link(workspace.state / "bin", scripts_folder())
    code = workspace.root / "components" / "mediadialog"
    if code.is_symlink() or not code.exists():
        _link(code, PACKAGE)
    local_config = workspace.root / ".dvc" / "config.local"
    if not (workspace.root / ".git").exists() and not local_config.exists():
        local_config.write_text("[core]\n    no_scm = true\n")  # an unpacked zip has no repository


def _link(link: Path, target: Path) -> None:
    if link.is_symlink() and link.readlink() == target:
        return
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(target, target_is_directory=True)
