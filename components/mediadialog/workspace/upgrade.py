"""Bringing a workspace's pipeline up to this installation's, and keeping what its user changed or added."""

import re
import shutil
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from mediadialog.workspace.editing import edit_yaml, save_yaml, set_parameter
from mediadialog.workspace.paths import Workspace, template_folder
from mediadialog.workspace.releases import FIRST_CODE_LINK, given_pipeline, is_outdated

_ABSENT = object()


def upgrade(workspace: Workspace) -> list[str]:
    """Returns a line for each change. A kill part of the way leaves the rest to the next call."""
    if not is_outdated(workspace):
        return []
    template, path = template_folder() / "dvc.yaml", workspace.root / "dvc.yaml"
    given, own, pipeline = edit_yaml(given_pipeline(workspace)), edit_yaml(path), edit_yaml(template)
    before, ours = set(own["stages"]), set(pipeline["stages"])
    changes = list(_free_stage_names(given["stages"], own["stages"], pipeline["stages"]))
    _merge(given, own, pipeline)
    after = set(pipeline["stages"])
    stages = {"added": (after - before) & ours, "removed": before - after, "kept your own": after - ours}
    changes.append("dvc.yaml: brought the stages up to date.")
    changes += [f"dvc.yaml: {what} {', '.join(sorted(names))}." for what, names in stages.items() if names]

    backup = workspace.state / "before-upgrade"
    backup.mkdir(parents=True, exist_ok=True)
    for file in (path, workspace.params):
        shutil.copyfile(file, backup / file.name)
    changes += _add_parameters(workspace, template.read_text(encoding="utf-8"))
    save_yaml(path, pipeline)
    changes += _drop_first_code_link(workspace, path.read_text(encoding="utf-8"))
    shutil.copyfile(template, workspace.given_pipeline)
    return [*changes, f"The earlier files are in {backup}. Stages whose code has changed will run again."]


def _free_stage_names(given: Mapping[str, Any], own: MutableMapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for name in [name for name in own if name in new and name not in given and own[name] != new[name]]:
        own[f"{name}-own"] = own.pop(name)
        yield f"dvc.yaml: renamed your stage {name} to {name}-own, since the pipeline has one of that name."


def _merge(given: Any, own: Any, new: Any) -> Any:
    """`new` with what the user did to `given`. Where both changed one value, `new` wins."""
    if own == given:
        return new
    if new == given:
        return own
    if isinstance(own, Mapping) and isinstance(new, MutableMapping):
        given = given if isinstance(given, Mapping) else {}
        for key in dict.fromkeys([*new, *own]):
            value = _merge(*(values.get(key, _ABSENT) for values in (given, own, new)))
            if value is _ABSENT:
                new.pop(key, None)
            else:
                new[key] = value
    elif isinstance(own, list) and isinstance(new, list):
        new.extend(item for item in own if item not in new and item not in (given if isinstance(given, list) else ()))
    return new


def _add_parameters(workspace: Workspace, pipeline: str) -> list[str]:
    """Only sections, and the keys that dvc.yaml reads. Any other key has its default."""
    parameters, defaults = edit_yaml(workspace.params), edit_yaml(template_folder() / "params.yaml")
    added = {section: values for section, values in defaults.items() if section not in parameters}
    for section, key in re.findall(r"\$\{(\w+)\.(\w+)\}", pipeline):
        if section in defaults and section in parameters and key not in parameters[section]:
            added[f"{section}.{key}"] = defaults[section][key]
    for key, value in added.items():
        set_parameter(parameters, key, value)
    if added:
        save_yaml(workspace.params, parameters)
    return [f"params.yaml: added {key}." for key in added]


def _drop_first_code_link(workspace: Workspace, pipeline: str) -> list[str]:
    link = workspace.root / FIRST_CODE_LINK
    if not link.is_symlink():
        return []
    link.unlink()
    if FIRST_CODE_LINK in pipeline:  # a stage of the user's own depends on it
        link.symlink_to(Path("..", workspace.watched.name, "code"))
        return []
    if not any(link.parent.iterdir()):
        link.parent.rmdir()
    return [f"Removed the link {FIRST_CODE_LINK}, whose work {workspace.watched.name}/code does."]
