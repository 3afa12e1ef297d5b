"""Writes the report and its figures."""

from mediadialog.parameters import Parameters
from mediadialog.reporting.report import Rows, write_report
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
    write_report(workspace, rows, parameters.drift, uses_sample=parameters.uses_sample)
