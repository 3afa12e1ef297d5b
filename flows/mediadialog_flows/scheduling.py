"""Serving the flows on their schedules, with Prefect's UI."""

import hashlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx

from mediadialog.workspace.errors import ParameterError, ServiceError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, port_is_free
from mediadialog.workspace.progress import note
from mediadialog.workspace.schedule import ScheduleConfig

_START_SECONDS = 180


@contextmanager
def _local_server(workspace: Workspace, port: int) -> Iterator[str]:
    if not port_is_free(port):
        raise ServiceError(
            f"Port {port} is taken. Change schedule.port, or set PREFECT_API_URL to use a server that is running."
        )
    api, log = f"http://127.0.0.1:{port}/api", workspace.state / "prefect-server.log"
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    # By default Prefect lets any web page that the user visits call its API.
    settings = {
        "PREFECT_API_URL": api,
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": api.removesuffix("/api"),
        "PREFECT_CLI_PROMPT": "false",
    }
    with (
        log.open("wb") as output,
        child_process(command, env=os.environ | settings, stdout=output, stderr=subprocess.STDOUT) as server,
    ):
        deadline = time.monotonic() + _START_SECONDS
        while not _is_healthy(api):
            if server.poll() is not None or time.monotonic() > deadline:
                raise ServiceError(f"Prefect's server did not start. See {log}.")
            time.sleep(0.3)
        yield api


def _is_healthy(api: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{api}/health", trust_env=False).is_success
    return False


def serve_flows(workspace: Workspace, config: ScheduleConfig) -> None:
    from prefect import serve
    from prefect.deployments.runner import EntrypointType
    from prefect.schedules import Cron
    from prefect.settings import PREFECT_API_URL, temporary_settings

    from mediadialog_flows.pipeline import quality, refresh, reproduce

    # One server can hold the deployments of many workspaces.
    name = re.sub(r"[^\w-]+", "-", workspace.root.name) + "-" + hashlib.sha256(bytes(workspace.root)).hexdigest()[:6]
    with ExitStack() as stack:
        deployments = []
        for job in (refresh, reproduce, quality):
            cron = getattr(config, job.name)
            try:
                schedule = Cron(cron, timezone=config.timezone) if cron else None
                options = {
                    "parameters": {"workspace": str(workspace.root)},
                    "entrypoint_type": EntrypointType.MODULE_PATH,
                }
                deployments.append(job.to_deployment(name, schedule=schedule, **options))
            except ValueError as error:
                raise ParameterError(f"params.yaml: schedule.{job.name} or schedule.timezone: {error}") from None
        api = PREFECT_API_URL.value() or stack.enter_context(_local_server(workspace, config.port))
        os.environ["PREFECT_API_URL"] = api
        stack.enter_context(temporary_settings({PREFECT_API_URL: api}))
        note(
            f"Serving refresh, reproduce and quality as '{name}'. "
            f"The UI is at {api.removesuffix('/api')} (Ctrl-C stops it)."
        )
        serve(*deployments, limit=1, print_starting_message=False)
