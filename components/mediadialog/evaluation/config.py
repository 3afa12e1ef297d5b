"""The `evaluation` and `drift` sections of params.yaml."""

from typing import Annotated

from pydantic import Field

from mediadialog.generation.config import DecodingConfig
from mediadialog.workspace.settings import Settings, Share, Size


class EvaluationConfig(DecodingConfig):
    generated_dialogs: Size | None = None
    control_sets: Size = 10
    probe_dialogs: Size = 2000


class DriftConfig(Settings):
    recent: Share = 0.2
    significance: Annotated[Share, Field(gt=0)] = 0.02
