"""Study and model interviews. Each command of the command line is also a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mediadialog.workspace.errors import MediaDialogError
from mediadialog.workspace.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from mediadialog.api.analyze import analyze
    from mediadialog.api.attach import attach
    from mediadialog.api.check import check
    from mediadialog.api.convert import convert
    from mediadialog.api.example import example
    from mediadialog.api.export import export
    from mediadialog.api.init import init
    from mediadialog.api.label import label
    from mediadialog.api.link import link
    from mediadialog.api.run import run
    from mediadialog.api.schedule import schedule
    from mediadialog.api.serve import serve
    from mediadialog.api.suggest import suggest

__all__ = [
    "MediaDialogError",
    "analyze",
    "attach",
    "check",
    "convert",
    "example",
    "export",
    "init",
    "label",
    "link",
    "run",
    "schedule",
    "serve",
    "suggest",
]

switch_off_telemetry()


def __getattr__(name: str) -> Any:
    """Imports a function on first use, so that no command pays for another's libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'mediadialog' has no attribute {name!r}")
    return getattr(import_module(f"mediadialog.api.{name}"), name)
