"""The pipeline's kinds of stage, by how they are run."""

WITH_A_MODEL = ("train-classifier", "distil", "label", "role-change", "link", "train", "evaluate", "cross-domain")
STAGES = (
    *("libraries", "fingerprint", "scrape", "parse", "validate", "split", "index", "retrieve", "hold-out", "domain"),
    *WITH_A_MODEL,
    *("analyze", "drift", "report", "promote", "assess"),
)


def module_of(stage: str) -> str:
    return f"mediadialog.stages.{stage.replace('-', '_')}"
