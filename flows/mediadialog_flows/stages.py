"""Running DVC stages as Prefect tasks."""

import subprocess
import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.futures import wait
from prefect.states import Completed

from mediadialog.workspace.errors import TRY_AGAIN, InputError, MediaDialogError, ServiceError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, stop_group
from mediadialog_flows.graph import DVC, Graph, stale_stages
from mediadialog_flows.machine import Machine

RAN, CACHED = "ran", "cached"
_RETRY_SECONDS = [5, 30]
_USES_NETWORK = {"scrape", "index", "retrieve"}
_CHATTER = (
    "> ",
    "Updating lock file",
    "Generating lock file",
    "To track the changes",
    "To enable auto",
    "\t",
    "Use `dvc push`",
    "Data and pipelines",
)


@dataclass
class Run:
    """What the tasks of one flow run share."""

    workspace: Workspace
    machine: Machine
    stale: set[str]
    forced: Collection[str]
    stopping: threading.Event = field(default_factory=threading.Event)
    children: list["subprocess.Popen[str]"] = field(default_factory=list)

    def stop(self) -> None:
        self.stopping.set()
        for child in list(self.children):
            stop_group(child)


def run_stages(
    workspace: Workspace, graph: Graph, *, parallel: int | None = None, forced: Collection[str] = ()
) -> dict[str, str]:
    """Call inside a flow. Returns `ran` or `cached` for each stage."""
    run = Run(workspace, Machine(parallel), stale_stages(workspace, graph) | set(forced), forced)
    futures: dict[str, Any] = {}
    try:
        for stage, needs in graph.items():
            futures[stage] = _task_for(stage, run).submit([futures[need] for need in needs])
        wait(list(futures.values()))
    finally:
        run.stop()  # on a cancellation or Ctrl-C, threads would otherwise wait for their processes
    for future in futures.values():
        if future.state.is_failed():
            future.result()
    return {stage: future.result() for stage, future in futures.items()}


def _task_for(stage: str, run: Run) -> Any:
    def worth_retrying(_task: Any, _task_run: Any, state: Any) -> bool:
        return isinstance(state.data, ServiceError) and state.data.passing and not run.stopping.is_set()

    @task(
        name=stage,
        task_run_name=stage,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(_RETRY_SECONDS) if stage.partition("@")[0] in _USES_NETWORK else 0,
        retry_delay_seconds=_RETRY_SECONDS,
        retry_condition_fn=worth_retrying,
    )
    def run_stage(earlier: list[str]) -> Any:
        outcome = _reproduce(stage, run) if stage in run.stale or RAN in earlier else CACHED
        return Completed(name="Cached", message="Up to date in DVC.", data=CACHED) if outcome == CACHED else RAN

    return run_stage


def _reproduce(stage: str, run: Run) -> str:
    command = [*DVC, "--wait-for-lock", "repro", "--single-item", *["--force"] * (stage in run.forced), stage]
    logger, lines = get_run_logger(), []
    with run.machine.room_for(stage):
        if run.stopping.is_set():
            raise MediaDialogError(f"The run was stopped before {stage}.")
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
        with child_process(command, cwd=run.workspace.root, **options) as child:
            run.children.append(child)
            for line in child.stdout or ():
                if line.strip() and not line.startswith(_CHATTER):
                    lines.append(line.rstrip())
                    logger.info("%s", lines[-1])
            status = child.wait()
            run.children.remove(child)
    if status:
        raise _failure(stage, lines)
    return RAN if any(line.startswith("Running stage") for line in lines) else CACHED


def _failure(stage: str, lines: list[str]) -> MediaDialogError:
    """The stage's own message, with the kind of error that its exit status stood for."""
    own = [line.removeprefix("mediadialog: ") for line in lines if line.startswith("mediadialog: ")]
    message = f"{stage} failed: {' '.join(own[-1:] or lines[-2:])}"
    status = lines[-1].rpartition("exited with ")[2] if lines else ""
    if status == str(InputError.status) or "does not exist" in message:
        return InputError(message)
    return ServiceError(message, passing=status == str(TRY_AGAIN))
