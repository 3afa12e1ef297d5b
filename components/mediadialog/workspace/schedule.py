"""The `schedule` section of params.yaml."""

from typing import Annotated

from pydantic import AfterValidator

from mediadialog.workspace.settings import Settings, Size, Weight


def _checked_cron(expression: str) -> str:
    if len(expression.split()) != 5:
        raise ValueError("write five cron fields, such as '0 3 * * *', or null to run only by hand")
    return expression


Cron = Annotated[str, AfterValidator(_checked_cron)]


class ScheduleConfig(Settings):
    refresh: Cron | None = "0 3 * * *"
    reproduce: Cron | None = "0 5 * * 0"
    quality: Cron | None = "0 * * * *"
    timezone: str = "UTC"
    retrain_share: Weight = 0.05
    port: Size = 4200
