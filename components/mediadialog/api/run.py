"""`mediadialog run`: the pipeline as a Prefect flow."""

from pathlib import Path

from mediadialog.api.attach import attach
from mediadialog.parameters import load_parameters
from mediadialog.workspace.flows import Outcomes, call_flows
from mediadialog.workspace.paths import Workspace


def run(stage: str | None = None, *, workspace: Path | str | None = None) -> Outcomes:
    """Runs the pipeline as a Prefect flow, and returns `ran` or `cached` for each stage.

    Args:
        stage: Stop after this stage, such as `validate`, `train` or `train@grounded`.
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    attach(workspace=found.root)
    load_parameters(found)
    return call_flows(found, "run", stage)
