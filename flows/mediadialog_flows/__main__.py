"""What `mediadialog run` and `mediadialog schedule` start: ACTION WORKSPACE REPLY [STAGE]."""

import signal
import sys
from pathlib import Path

from mediadialog.workspace.errors import MediaDialogError
from mediadialog.workspace.flows import Ending
from mediadialog.workspace.outputs import write_json
from mediadialog.workspace.paths import Workspace
from mediadialog_flows.local import run_flow
from mediadialog_flows.scheduling import serve_flows


def main(action: str, root: str, reply: str, stage: str | None = None) -> int:
    # A background job inherits SIGINT ignored. Unwinding on either signal lets servers stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        if action == "schedule":
            serve_flows(Workspace(Path(root)))
        else:
            write_json(Path(reply), Ending(outcomes=run_flow(Workspace(Path(root)), stage)))
    except MediaDialogError as error:
        write_json(Path(reply), Ending(error=str(error)))
        return error.status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


sys.exit(main(*sys.argv[1:]))
