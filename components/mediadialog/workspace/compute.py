"""The `compute` section of params.yaml."""

from typing import Literal

from mediadialog.workspace.settings import Settings, Size, Weight


class ComputeConfig(Settings):
    """None of this makes a stage stale."""

    processes: Size = 1
    hosts: list[str] = []
    zero_stage: Literal[0, 1, 2] = 0
    tokens_per_pass: Size | None = None
    checkpoint_minutes: Weight = 10
    parallel_stages: Size | None = None
