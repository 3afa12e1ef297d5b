"""`mediadialog run`: the pipeline as a Prefect flow."""

from pathlib import Path

from mediadialog.parameters import load_parameters
from mediadialog.workspace.creation import attach
from mediadialog.workspace.paths import Workspace


def run(stage: str | None = None, *, workspace: Path | str | None = None) -> dict[str, str]:
    """Runs the pipeline as a Prefect flow, and returns `ran` or `cached` for each stage.

    Args:
        stage: Stop after this stage, such as `validate`, `train` or `train@grounded`.
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    load_parameters(found)
    attach(found)

    from mediadialog_flows.local import run_flow

    return run_flow(found, stage)
