"""`mediadialog attach`: a workspace on this installation."""

from pathlib import Path

from mediadialog.workspace.installation import link_installation
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note
from mediadialog.workspace.upgrade import upgrade


def attach(*, workspace: Path | str | None = None) -> list[str]:
    """Points a workspace at this installation and upgrades it if need be. Returns a line for each change.

    Args:
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    changes = upgrade(found)
    link_installation(found)
    for change in changes:
        note(change)
    return changes
