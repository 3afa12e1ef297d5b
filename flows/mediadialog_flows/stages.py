"""Running DVC stages as Prefect tasks."""

import os
import subprocess
import sys
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.futures import wait
from prefect.states import Completed

from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import TRY_AGAIN, InputError, MediaDialogError, ServiceError
from mediadialog.workspace.flows import Decision, Outcomes
from mediadialog.workspace.gpus import visible_gpus
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, stop_group
from mediadialog.workspace.settings import read_section
from mediadialog_flows.artifacts import publish_figures
from mediadialog_flows.graph import DVC, Graph, Stage, sole_run, stale_stages
from mediadialog_flows.machine import Machine

RAN, CACHED = "ran", "cached"
_RETRY_SECONDS = [5, 30]
_USES_NETWORK = {"scrape", "index", "retrieve"}
_CHATTER = (
    "> ",
    "Updating lock",
    "Generating lock",
    "To track the",
    "To enable auto",
    "\t",
    "Use `dvc push`",
    "Data and pipelines",
)


@dataclass
class Run:
    """One flow run's hold on a workspace. Its methods are called inside the flow."""

    workspace: Workspace
    machine: Machine
    stopping: threading.Event = field(default_factory=threading.Event)
    children: list["subprocess.Popen[str]"] = field(default_factory=list)

    def reproduce(self, graph: Graph, *, forced: Collection[str] = ()) -> Outcomes:
        """A task for each stage. Returns `ran` or `cached` for each."""
        stale, futures = stale_stages(self.workspace, graph) | set(forced), dict[str, Any]()
        for name, stage in graph.items():
            job = self._task(name, stage, stale=name in stale, forced=name in forced)
            futures[name] = job.submit([futures[need] for need in stage.needs])
        wait(list(futures.values()))
        for future in futures.values():
            if future.state.is_failed():
                future.result()
        return {name: future.result() for name, future in futures.items()}

    def assess(self) -> Decision:
        """Whether to retrain. It compares with the served model, which DVC knows nothing of."""

        @task(name="assess", task_run_name="assess", cache_policy=NO_CACHE, persist_result=False)
        def assess() -> Decision:
            self._execute("assess", [sys.executable, "-m", "mediadialog", "stage", "assess"])
            publish_figures("assess", [self.workspace.reports / "refresh"])
            return read_json(self.workspace.reports / "refresh" / "summary.json")

        return assess()

    def _task(self, name: str, stage: Stage, *, stale: bool, forced: bool) -> Any:
        def worth_retrying(_task: Any, _task_run: Any, state: Any) -> bool:
            return isinstance(state.data, ServiceError) and state.data.passing and not self.stopping.is_set()

        @task(
            name=name,
            task_run_name=name,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=len(_RETRY_SECONDS) if name.partition("@")[0] in _USES_NETWORK else 0,
            retry_delay_seconds=_RETRY_SECONDS,
            retry_condition_fn=worth_retrying,
        )
        def run_stage(earlier: list[str]) -> Any:
            command = [*DVC, "--wait-for-lock", "repro", "--single-item", *["--force"] * forced, name]
            lines = self._execute(name, command) if stale or RAN in earlier else []
            publish_figures(name, stage.outputs)
            if any(line.startswith("Running stage") or "checking out outputs" in line for line in lines):
                return RAN
            return Completed(name="Cached", message="Up to date in DVC.", data=CACHED)

        return run_stage

    def _execute(self, name: str, command: Sequence[str]) -> list[str]:
        logger, lines = get_run_logger(), []
        with self.machine.room_for(name) as additions:
            if self.stopping.is_set():
                raise MediaDialogError(f"The run was stopped before {name}.")
            environment = os.environ | additions | {"PYTHONUNBUFFERED": "1"}
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
            with child_process(command, cwd=self.workspace.root, env=environment, **options) as child:
                self.children.append(child)
                for line in child.stdout or ():
                    if line.strip() and not line.startswith(_CHATTER):
                        lines.append(line.rstrip())
                        logger.info("%s", lines[-1])
                status = child.wait()
                self.children.remove(child)
        if status:
            raise _failure(name, lines)
        return lines


@contextmanager
def working_in(folder: str) -> Iterator[Run]:
    """Two runs never work in one workspace at once, and none leaves a process behind."""
    workspace = Workspace(Path(folder))
    with sole_run(workspace):
        compute = read_section(workspace.params, "compute", ComputeConfig)
        run = Run(
            workspace, Machine(slots=compute.parallel_stages, gpus=visible_gpus(), gpus_a_stage=compute.processes)
        )
        try:
            yield run
        finally:
            run.stopping.set()
            for child in list(run.children):
                stop_group(child)


def _failure(stage: str, lines: list[str]) -> MediaDialogError:
    """The stage's own message, with the kind of error that its exit status stood for."""
    own = [line.removeprefix("mediadialog: ") for line in lines if line.startswith("mediadialog: ")]
    message = f"{stage} failed: {' '.join(own[-1:] or lines[-2:])}"
    status = lines[-1].rpartition("exited with ")[2] if lines else ""
    if status == str(InputError.status) or "does not exist" in message:
        return InputError(message)
    return ServiceError(message, passing=status == str(TRY_AGAIN))
