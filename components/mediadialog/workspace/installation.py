"""Links from a workspace to the installation that runs it, through which plain `dvc` sees what has changed."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, requires
from itertools import chain
from pathlib import Path

from mediadialog.workspace.fingerprints import WORKS_THROUGH, release_of
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.outputs import write_json, write_text
from mediadialog.workspace.paths import PACKAGE, Workspace
from mediadialog.workspace.processes import scripts_folder

# XFS and macOS allow a link 1,024 bytes.
_FOLDERS_A_LINK = 12


def link_installation(workspace: Workspace) -> None:
    records, libraries = _records(), workspace.state / "libraries"
    with exclusive(workspace.state / "attach.lock"):
        _link(workspace.state / "bin", scripts_folder())
        _link(workspace.watched / "code", PACKAGE)
        _link(workspace.watched / "served", ".." / workspace.served.relative_to(workspace.root))
        (workspace.watched / ".gitignore").write_text("*\n")
        write_json(libraries / "releases.json", {name: release_of(name) for name in records})
        # pip removes a release's record when it installs another, and DVC then misses the list.
        _link_through(workspace.watched / libraries.name, list(records.values()), libraries)
    local_config = workspace.root / ".dvc" / "config.local"
    if not (workspace.root / ".git").exists() and not local_config.exists():
        local_config.write_text("[core]\n    no_scm = true\n")  # an unpacked zip has no repository


def _records() -> dict[str, Path]:
    """Each installed library's .dist-info folder, for which importlib has no public name."""
    required = [re.split(r"[^\w.-]", line)[0] for line in requires("mediadialog") or () if "extra ==" not in line]
    records = {}
    for name in sorted({"mediadialog", *required, *chain(*WORKS_THROUGH.values())}):
        with suppress(PackageNotFoundError):
            records[name] = distribution(name)._path  # type: ignore[attr-defined]
    return records


def record_promotion(workspace: Workspace) -> None:
    """DVC takes the promote stage for done until the served folder is deleted."""
    write_text(workspace.served / "receipt", "The promote stage has run.\n")


def postpone_promotion(workspace: Workspace) -> None:
    """DVC's lock file holds the id of the process that has it, so any later run finds the promote stage stale."""
    _link(workspace.served / "receipt", Path(os.path.relpath(workspace.root / ".dvc/tmp/lock", workspace.served)))


def _link_through(link: Path, folders: Sequence[Path], end: Path) -> None:
    """A way to the folder `end` that goes into and out of each of `folders`, and so leads nowhere once one is gone."""
    first, later = folders[:_FOLDERS_A_LINK], folders[_FOLDERS_A_LINK:]
    onward = end.with_name(f"{end.name}-{len(later)}") if later else end
    if later:
        _link_through(onward, later, end)
    stops = [*(folder.resolve() for folder in first), onward]
    _link(link, stops[0].joinpath(*map(os.path.relpath, stops[1:], stops)))


def _link(link: Path, target: Path) -> None:
    if link.is_symlink() and link.readlink() == target:
        return
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(target)
