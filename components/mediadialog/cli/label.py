"""`mediadialog label`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import mediadialog
from mediadialog.cli.options import Labeller


def label(
    questions: Annotated[Path, typer.Argument(metavar="QUESTIONS.jsonl", help="Rows of history, question and answer.")],
    labeller: Labeller = None,
) -> None:
    """Say whether each host's turn asks, what kind of question it is, and whether it was answered."""
    from mediadialog.ingest.writers import write_json_lines

    write_json_lines(mediadialog.label(questions, labeller=labeller), sys.stdout)
