"""Writes the report and its figures."""

from mediadialog.parameters import Parameters
from mediadialog.reporting.report import write_report
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    write_report(workspace, parameters)
