"""Which release's pipeline a workspace has."""

from pathlib import Path

from mediadialog.workspace.paths import Workspace, template_folder

# Release 0.1.0 kept no copy of the pipeline that it gave a workspace.
_FIRST_PIPELINE = Path(__file__).with_name("released") / "dvc-0.1.0.yaml"
FIRST_CODE_LINK = "components/mediadialog"


def is_outdated(workspace: Workspace) -> bool:
    code = workspace.root / FIRST_CODE_LINK
    if code.is_dir() and not code.is_symlink():  # a checkout, whose dvc.yaml comes with its code
        return False
    return given_pipeline(workspace).read_bytes() != (template_folder() / "dvc.yaml").read_bytes()


def given_pipeline(workspace: Workspace) -> Path:
    return workspace.given_pipeline if workspace.given_pipeline.exists() else _FIRST_PIPELINE
