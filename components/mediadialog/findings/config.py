"""The `analysis` section of params.yaml."""

from mediadialog.workspace.settings import Settings


class AnalysisConfig(Settings):
    by: list[str] = []
    where: list[str] = []
    sample: str = "data/validation"
