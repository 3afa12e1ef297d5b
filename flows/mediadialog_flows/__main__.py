"""What `mediadialog run` and `mediadialog schedule` start: ACTION WORKSPACE REPLY [STAGE]."""

import atexit
import gc
import signal
import sys
from pathlib import Path

from mediadialog.workspace.errors import MediaDialogError
from mediadialog.workspace.flows import Ending, Outcomes
from mediadialog.workspace.outputs import write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, stage: str | None) -> Outcomes:
    """With nothing to do, only a user's own server is told: starting one would be most of the run."""
    from prefect.settings import PREFECT_API_URL

    from mediadialog_flows.graph import stages_if_current

    current = stages_if_current(workspace, stage)
    if current and not PREFECT_API_URL.value():
        return dict.fromkeys(current, "cached")
    from mediadialog_flows.local import run_flow

    return run_flow(workspace, stage)


def main(action: str, root: str, reply: str, stage: str | None = None) -> int:
    # What Prefect and DVC make as they are imported never dies, and by default the collector keeps revisiting it.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A background job inherits SIGINT ignored. Unwinding on either signal lets servers stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        if action == "schedule":
            from mediadialog_flows.scheduling import serve_flows

            serve_flows(Workspace(Path(root)))
        else:
            write_json(Path(reply), Ending(outcomes=run(Workspace(Path(root)), stage)))
    except MediaDialogError as error:
        write_json(Path(reply), Ending(error=str(error)))
        return error.status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


sys.exit(main(*sys.argv[1:]))
