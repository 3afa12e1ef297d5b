"""`mediadialog schedule`: the flows on their schedules."""

from pathlib import Path

from mediadialog.parameters import load_parameters
from mediadialog.workspace.creation import attach
from mediadialog.workspace.paths import Workspace


def schedule(*, workspace: Path | str | None = None) -> None:
    """Serves the refresh, reproduce and quality flows on their schedules, until interrupted.

    Args:
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    config = load_parameters(found).schedule
    attach(found)

    from mediadialog_flows.scheduling import serve_flows

    serve_flows(found, config)
