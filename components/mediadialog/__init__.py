"""Study and model interviews. Each command of the command line is also a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mediadialog.workspace.errors import MediaDialogError
from mediadialog.workspace.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from mediadialog.corpus.conversion import convert
    from mediadialog.corpus.validation.checking import check
    from mediadialog.discourse.labelling import label
    from mediadialog.reporting.analyzing import analyze
    from mediadialog.stages.control import init, run, schedule
    from mediadialog.stages.example import example
    from mediadialog.suggestion.exporting import export
    from mediadialog.suggestion.suggesting import suggest
    from mediadialog.web.app import serve

__all__ = [
    "MediaDialogError",
    "analyze",
    "check",
    "convert",
    "example",
    "export",
    "init",
    "label",
    "run",
    "schedule",
    "serve",
    "suggest",
]

# Imported on first use, so that no command pays for another's libraries.
_HOMES = {
    "analyze": "reporting.analyzing",
    "check": "corpus.validation.checking",
    "convert": "corpus.conversion",
    "example": "stages.example",
    "export": "suggestion.exporting",
    "init": "stages.control",
    "label": "discourse.labelling",
    "run": "stages.control",
    "schedule": "stages.control",
    "serve": "web.app",
    "suggest": "suggestion.suggesting",
}

switch_off_telemetry()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mediadialog' has no attribute {name!r}")
    return getattr(import_module(f"mediadialog.{_HOMES[name]}"), name)
