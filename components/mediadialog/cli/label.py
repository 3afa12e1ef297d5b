"""`mediadialog label`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import mediadialog
from mediadialog.cli.options import Labeller


def label(
    questions: Annotated[Path, typer.Argument(metavar="QUESTIONS.jsonl", help="Rows of history and question.")],
    labeller: Labeller = None,
) -> None:
    """Add polar, subjective and combative to questions."""
    from mediadialog.ingest.writers import write_json_lines

    write_json_lines(mediadialog.label(questions, labeller=labeller), sys.stdout)
