"""Writes the report and its figures."""

from mediadialog.reporting.report import write_report
from mediadialog.stages.parameters import Parameters
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    write_report(
        workspace,
        generators=list(parameters.generators),
        uses_sample=any(source.path.startswith("data/sample") for source in parameters.sources.values()),
    )
