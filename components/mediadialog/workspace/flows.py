"""The flows run as a program of their own, so the library never imports them, or Prefect."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypedDict

from mediadialog.workspace.errors import SERVICE_FAILED, TRY_AGAIN, InputError, ServiceError
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process

Outcomes = dict[str, Literal["ran", "cached"]]

_UNWINDING_SECONDS = 45


class Ending(TypedDict, total=False):
    """What that program leaves for its caller."""

    outcomes: Outcomes
    error: str


class Decision(TypedDict):
    """Whether the refresh flow retrains. `drift` holds the comparison's figures, which the flows only show."""

    retrain: bool
    reason: str
    new_episodes: int
    drift: Mapping[str, object]


def call_flows(workspace: Workspace, action: Literal["run", "schedule"], stage: str | None = None) -> Outcomes:
    with tempfile.TemporaryDirectory() as scratch:
        reply = Path(scratch) / "ending.json"
        command = [sys.executable, "-P", "-m", "mediadialog_flows", action, str(workspace.root), str(reply)]
        with child_process([*command, *filter(None, [stage])]) as flows:
            try:
                status = flows.wait()
            finally:  # after Ctrl-C it stops its stages, and tells Prefect's server how the run ended
                flows.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    flows.wait(_UNWINDING_SECONDS)
        ending: Ending = read_json(reply) if reply.exists() else {}
    if not status:
        return ending.get("outcomes", {})
    if "error" in ending and status not in (SERVICE_FAILED, TRY_AGAIN):
        raise InputError(ending["error"])
    raise ServiceError(ending.get("error", "The flow failed. Its message is above."), passing=status == TRY_AGAIN)
