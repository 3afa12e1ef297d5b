"""`mediadialog convert`."""

import sys
from pathlib import Path
from typing import Annotated, Literal, Unpack

import typer

import mediadialog
from mediadialog.cli.options import Transcripts, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.destinations import STANDARD_OUTPUT


@with_reading_options
def convert(
    paths: Transcripts,
    to: Annotated[
        Literal["jsonl", "csv", "xlsx", "parquet", "convokit"] | None,
        typer.Option(help="By default the output's suffix decides, or else jsonl."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    speaker_table: Annotated[Path | None, typer.Option(metavar="CSV", help="Also write one row a person.")] = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Turn any transcripts into clean turns."""
    mediadialog.convert(
        paths,
        output or (STANDARD_OUTPUT if speaker_table == STANDARD_OUTPUT else sys.stdout),
        to=to,
        speaker_table=speaker_table,
        **options,
    )
