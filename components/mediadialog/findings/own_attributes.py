"""The attributes that a study's user has added, with their definitions."""

import json
import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from mediadialog.discourse.label_files import read_labels
from mediadialog.judgements.archive import FOLDER
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_stamped_json, write_stamped_json


def own_attributes(root: Path) -> dict[str, str]:
    try:
        return dict(read_stamped_json(_path(root))["attributes"]) if _path(root).exists() else {}
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{_path(root)} is damaged. Delete it and add your attributes again; labels are kept."
        ) from None


def add_attribute(root: Path, title: str, definition: str, taken: Collection[str]) -> str:
    """Returns its name as a column. Adding one again changes its definition."""
    name = re.sub(r"[\s-]+", "_", title.strip().lower())
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or len(name) > 40:
        raise InputError("Name the attribute with up to 40 plain letters, digits and spaces, such as 'about money'.")
    if name in (*taken, "weight", "group", "row", "number") or name.endswith("_label") or not _reads_back(name):
        raise InputError(f"'{title}' is the name of another column. Choose another.")
    write_stamped_json(_path(root), {"attributes": own_attributes(root) | {name: definition.strip()}})
    return name


def _reads_back(name: str) -> bool:
    """A file of labels gives some names to other things, as `reply` to the answer."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch) / "trial.jsonl").write_text(json.dumps({"question": "Why?", "asks": True, name: True}))
        return any(name in row.answers for row in read_labels([path]))


def _path(root: Path) -> Path:
    return root / FOLDER / "attributes.json"
