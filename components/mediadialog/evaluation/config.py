"""The `evaluation` section of params.yaml."""

from mediadialog.generation.config import DecodingConfig
from mediadialog.workspace.settings import Size


class EvaluationConfig(DecodingConfig):
    generated_dialogs: Size | None = None
