"""The Prefect server that flows report to: the user's, or a local one."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import PREFECT_API_URL, PREFECT_HOME, temporary_settings

from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, free_port, port_is_free

_START_SECONDS = 180


@contextmanager
def prefect_api(workspace: Workspace, *, ui_port: int | None = None) -> Iterator[str]:
    """Yields the API's address, with Prefect set to use it.

    Prefect's own temporary server shares our process group, so Ctrl-C would kill it while the flow still needs it.
    """
    if api := PREFECT_API_URL.value():
        yield api
        return
    with _local_server(workspace, ui_port) as api, temporary_settings({PREFECT_API_URL: api}):
        try:
            yield api
        finally:  # logs and task states are sent in the background
            APILogWorker.drain_all(timeout=10)
            EventsWorker.drain_all(timeout=10)


@contextmanager
def _local_server(workspace: Workspace, ui_port: int | None) -> Iterator[str]:
    if ui_port and not port_is_free(ui_port):
        raise ServiceError(f"Port {ui_port} is taken. Change schedule.port, or set PREFECT_API_URL to use that server.")
    port = ui_port or free_port()
    origin, log = f"http://127.0.0.1:{port}", workspace.state / f"prefect-{'ui' if ui_port else 'run'}.log"
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    environment = os.environ | {
        "PREFECT_API_URL": f"{origin}/api",
        "PREFECT_CLI_PROMPT": "false",
        "PREFECT_SERVER_UI_ENABLED": str(bool(ui_port)),
        # By default Prefect lets any web page that the user visits call its API.
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": origin,
    }
    with ExitStack() as running:
        # A server creates or migrates the database as it starts, and two that do so at once break each other.
        with exclusive(PREFECT_HOME.value() / "mediadialog-start.lock", waiting_for="the start of another run"):
            output = running.enter_context(log.open("wb"))
            options = {"env": environment, "stdout": output, "stderr": subprocess.STDOUT}
            _wait_until_healthy(running.enter_context(child_process(command, **options)), origin, log)
        yield f"{origin}/api"


def _wait_until_healthy(server: "subprocess.Popen[bytes]", origin: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while not _is_healthy(client, origin):
            if server.poll() is not None or time.monotonic() > deadline:
                raise ServiceError(f"Prefect's server did not start. See {log}.")
            time.sleep(0.1)


def _is_healthy(client: httpx.Client, origin: str) -> bool:
    with suppress(httpx.TransportError):
        return client.get(f"{origin}/api/health").is_success
    return False
