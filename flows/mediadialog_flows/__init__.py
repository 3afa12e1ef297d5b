"""Prefect flows. DVC decides what is stale; these schedule, retry and show it."""

from mediadialog.workspace.telemetry import switch_off_telemetry

switch_off_telemetry()
