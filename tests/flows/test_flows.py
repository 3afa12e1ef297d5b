import json
import os
import re
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial

import httpx
import psutil
import pytest

from mediadialog.retrieval.server import data_folder
from mediadialog.suggestion.serving import promoted
from mediadialog.workspace.outputs import read_json, remove
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, free_port, scripts_folder
from mediadialog_flows.machine import Machine
from tests.loopback import wait_until
from tests.tiny import set_parameters


def enters_at_once(machine, stage):
    entered = threading.Event()

    def enter():
        with machine.room_for(stage):
            entered.set()

    threading.Thread(target=enter, daemon=True).start()
    return entered.wait(0.3)


def test_stages_share_cores_and_gpus():
    with (cpu := Machine(slots=2)).room_for("index"):
        assert enters_at_once(cpu, "analyze")
        assert not enters_at_once(cpu, "train@a")
    gpus = Machine(slots=4, gpus=["0", "1"])
    with gpus.room_for("train@a") as first, gpus.room_for("train@b") as second:
        assert (first, second) == ({"CUDA_VISIBLE_DEVICES": "0"}, {"CUDA_VISIBLE_DEVICES": "1"})
        assert enters_at_once(gpus, "report")
        assert not enters_at_once(gpus, "train@c")


def processes_with(*words):
    commands = (" ".join(process.info["cmdline"] or []) for process in psutil.process_iter(["cmdline"]))
    return [command for command in commands if all(word in command for word in words)]


def running(stage):
    return any(
        (process.info["environ"] or {}).get("DVC_STAGE") == stage for process in psutil.process_iter(["environ"])
    )


class Prefect:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/api"

    def post(self, path, **body):
        """Tries again, as Prefect's own client does, while the server is starting or its database is busy."""

        def answered():
            with suppress(httpx.TransportError):
                response = httpx.post(f"{self.url}/{path}", json=body, timeout=60)
                return not response.is_server_error and [response]

        return wait_until(answered, 200, pause=0.5)[0].raise_for_status().json()

    def deployments(self):
        return {row["entrypoint"].rpartition(".")[2]: row["id"] for row in self.post("deployments/filter")}

    def start(self, flow):
        return self.post(f"deployments/{self.deployments()[flow]}/create_flow_run")["id"]

    def ended(self, **which):
        states = {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}
        return wait_until(lambda: self.post("flow_runs/filter", flow_runs=which | {"state": states}), 600, pause=1)[0]

    def finish(self, flow):
        run = self.ended(id={"any_": [self.start(flow)]})
        return run["state"], self.tasks(run)

    def tasks(self, run):
        def final():
            tasks = self.post("task_runs/filter", flow_runs={"id": {"any_": [run["id"]]}})
            return all(task["state_type"] in ("COMPLETED", "FAILED") for task in tasks) and {
                task["name"]: task["state_name"] for task in tasks
            }

        return wait_until(final, pause=1)


@contextmanager
def scheduled(workspace, *settings):
    prefect = Prefect(port := free_port())
    set_parameters(workspace, f"schedule={{port: {port}, refresh: null, reproduce: null, quality: null}}", *settings)
    environment = os.environ | {"PREFECT_HOME": str(workspace.parent / "prefect"), "PREFECT_RUNNER_POLL_FREQUENCY": "2"}
    with child_process([scripts_folder() / "mediadialog", "schedule"], cwd=workspace, env=environment):
        wait_until(lambda: len(prefect.deployments()) == 3, 200, pause=1)
        yield prefect
    wait_until(lambda: not processes_with("prefect", str(port)), 30)


@pytest.mark.slow
def test_a_schedule_fires_and_leaves_tasks_logs_and_artifacts(workspace):
    with scheduled(workspace, 'schedule.quality="* * * * *"', "validation.turns=0.04") as prefect:
        run = prefect.ended(deployment_id={"any_": [prefect.deployments()["quality"]]})
        assert run["auto_scheduled"]
        wait_until(lambda: "validate" in prefect.tasks(run))
        assert prefect.tasks(run) == {
            "libraries": "Cached",
            "fingerprint": "Cached",
            "scrape@transcripts": "Cached",
            "scrape@articles": "Cached",
            "parse": "Cached",
            "validate": "Completed",
        }
        (artifact, *_) = prefect.post("artifacts/filter", artifacts={"key": {"any_": ["validate"]}})
        assert {"figure": "tables.turns.limit", "value": 0.04} in json.loads(artifact["data"])
        assert any(
            "Data quality: passed" in log["message"]
            for log in prefect.post("logs/filter", logs={"flow_run_id": {"any_": [run["id"]]}})
        )


@pytest.mark.slow
def test_refresh_skips_small_changes_stops_on_bad_data_retrains_on_drift_and_can_be_cancelled(workspace):
    new, version = workspace / "data/sample/transcripts/new.json", promoted(Workspace(workspace)).version

    def add(count, speakers):
        texts = [
            [f"Was over {n} ball {turn} a wicket?" if turn % 2 == 0 else f"No, run {n}." for turn in range(8)]
            for n in range(count)
        ]
        new.write_text(
            json.dumps(
                [
                    {"id": f"new{n}", "date": "2024-01-01", "speaker": speakers * 4, "utt": utt}
                    for n, utt in enumerate(texts)
                ]
            )
        )

    rows = ("generators.grounded=null", "linkers={}", "role_change={}")
    with scheduled(workspace, "schedule.retrain_share=0.9", *rows) as prefect:
        add(1, ["NEW HOST, HOST", "A GUEST"])
        state, tasks = prefect.finish("refresh")
        assert (state["type"], "split" in tasks) == ("COMPLETED", False)

        add(20, ["ALONE", "ALONE"])
        state, tasks = prefect.finish("refresh")
        assert (state["type"], "split" in tasks) == ("FAILED", False)
        assert "failed its quality gate" in state["message"]
        assert promoted(Workspace(workspace)).version == version

        add(20, ["NEW HOST, HOST", "A GUEST"])
        assert prefect.finish("refresh")[0]["type"] == "COMPLETED"
        assert read_json(workspace / "reports/refresh/summary.json")["reason"] == "the new episodes have drifted"
        assert read_json(workspace / "reports/metrics.json")["corpus"]["episodes"] == 81

        set_parameters(workspace, "generators.endless={links: none, labels: none, epochs: 9999, patience: 9999}")
        run = prefect.start("reproduce")
        wait_until(lambda: running("train@endless"))
        prefect.post(f"flow_runs/{run}/set_state", state={"type": "CANCELLING"})
        wait_until(lambda: not running("train@endless"), pause=0.5)


@pytest.mark.slow
def test_ctrl_c_leaves_no_opensearch_behind_and_a_second_run_waits_its_turn(workspace):
    set_parameters(workspace, "retrieval.engine=opensearch")
    command, server = [scripts_folder() / "mediadialog", "run"], ("java", str(data_folder(workspace)))
    # A shell starts background jobs with SIGINT ignored, and children would inherit that.
    heeding = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with child_process([*command, "index"], cwd=workspace, preexec_fn=heeding) as first:
        wait_until(lambda: processes_with(*server), pause=0.2)
        first.send_signal(signal.SIGSTOP)
        with child_process([*command, "parse"], cwd=workspace, stderr=subprocess.PIPE, text=True) as second:
            assert any(re.search("Waiting for another run", line) for line in second.stderr)
            os.killpg(first.pid, signal.SIGINT)
            first.send_signal(signal.SIGCONT)
            assert first.wait(60) != 0
            second.communicate()
            assert second.returncode == 0
        wait_until(lambda: not processes_with(*server), 30)
    remove(data_folder(workspace))
