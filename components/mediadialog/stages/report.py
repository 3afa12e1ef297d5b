"""Writes the report and its figures."""

from mediadialog.reporting.report import Rows, write_report
from mediadialog.stages.parameters import Parameters
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    rows = Rows(
        classifiers=list(parameters.classifiers),
        labeller=parameters.labeller,
        role_change=list(parameters.role_change),
        linkers=list(parameters.linkers),
        generators=list(parameters.generators),
        cross_domain=list(parameters.cross_domain),
    )
    write_report(workspace, rows, uses_sample=any(source.path.startswith("data/sample") for source in parameters.sources.values()))
