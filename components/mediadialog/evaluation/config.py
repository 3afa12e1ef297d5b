"""The `evaluation` section of params.yaml."""

from mediadialog.generation.config import DecodingConfig
from mediadialog.workspace.settings import Size


class EvaluationConfig(DecodingConfig):
    generated_dialogs: Size | None = None
    control_sets: Size = 10
    probe_dialogs: Size = 2000
