"""The flow that reproduces the pipeline."""

from pathlib import Path

from prefect import flow

from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.paths import Workspace
from mediadialog_flows.graph import leading_to, named, read_graph
from mediadialog_flows.stages import run_stages


@flow(name="reproduce", persist_result=False)
def reproduce(workspace: str, stage: str | None = None, parallel: int | None = None) -> dict[str, str]:
    """Runs whatever is stale, up to `stage` if one is given."""
    found = Workspace(Path(workspace))
    with exclusive(found.state / "run.lock", waiting_for="another run in this workspace"):
        graph = read_graph(found)
        return run_stages(found, leading_to(graph, named(graph, stage)) if stage else graph, parallel=parallel)
