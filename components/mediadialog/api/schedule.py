"""`mediadialog schedule`: the flows on their schedules."""

from pathlib import Path

from mediadialog.api.attach import attach
from mediadialog.parameters import load_parameters
from mediadialog.workspace.flows import call_flows
from mediadialog.workspace.paths import Workspace


def schedule(*, workspace: Path | str | None = None) -> None:
    """Serves the refresh, reproduce and quality flows on their schedules, until interrupted.

    Args:
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    attach(workspace=found.root)
    load_parameters(found)
    call_flows(found, "schedule")
