"""The `evaluation` section of params.yaml."""

from mediadialog.generation.config import DecodingConfig
from mediadialog.workspace.settings import Size

SPACY_MODEL, SPACY_VERSION = "en_core_web_sm", "3.8.0"


class EvaluationConfig(DecodingConfig):
    generated_dialogs: Size | None = None
    control_sets: Size = 3
    probe_dialogs: Size = 2000
