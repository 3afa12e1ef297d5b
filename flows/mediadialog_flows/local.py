"""Running the pipeline once."""

import logging

from mediadialog.workspace.errors import MediaDialogError
from mediadialog.workspace.flows import Outcomes
from mediadialog.workspace.paths import Workspace
from mediadialog_flows.pipeline import reproduce
from mediadialog_flows.server import prefect_api


class _WithoutExpectedTracebacks(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], MediaDialogError))


def hide_expected_tracebacks() -> None:
    """A stage's own message says what went wrong, and where in the flow it surfaced does not."""
    for name in ("prefect.flow_runs", "prefect.task_runs"):
        logging.getLogger(name).addFilter(_WithoutExpectedTracebacks())


def run_flow(workspace: Workspace, stage: str | None) -> Outcomes:
    hide_expected_tracebacks()
    with prefect_api(workspace):
        return reproduce(str(workspace.root), stage)
