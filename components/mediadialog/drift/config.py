"""The `drift` section of params.yaml."""

from typing import Annotated

from pydantic import Field

from mediadialog.workspace.settings import Settings, Share


class DriftConfig(Settings):
    recent: Share = 0.2
    significance: Annotated[Share, Field(gt=0)] = 0.02
