"""Serving the flows on their schedules, with Prefect's UI."""

import hashlib
import re

from prefect import serve
from prefect.deployments.runner import EntrypointType
from prefect.schedules import Cron

from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note
from mediadialog.workspace.schedule import ScheduleConfig
from mediadialog.workspace.settings import read_section
from mediadialog_flows.pipeline import quality, refresh, reproduce
from mediadialog_flows.server import prefect_api


def serve_flows(workspace: Workspace) -> None:
    config = read_section(workspace.params, "schedule", ScheduleConfig)
    # One server can hold the deployments of many workspaces.
    name = re.sub(r"[^\w-]+", "-", workspace.root.name) + "-" + hashlib.sha256(bytes(workspace.root)).hexdigest()[:6]
    options = {"parameters": {"workspace": str(workspace.root)}, "entrypoint_type": EntrypointType.MODULE_PATH}
    deployments = []
    for job in (refresh, reproduce, quality):
        cron = getattr(config, job.name)
        try:
            schedule = Cron(cron, timezone=config.timezone) if cron else None
            deployments.append(job.to_deployment(name, schedule=schedule, **options))
        except ValueError as error:
            raise ParameterError(f"params.yaml: schedule.{job.name} or schedule.timezone: {error}") from None
    with prefect_api(workspace, ui_port=config.port) as api:
        note(f"Serving refresh, reproduce and quality as '{name}'. The UI is at {api.removesuffix('/api')}.")
        serve(*deployments, limit=1, print_starting_message=False)
