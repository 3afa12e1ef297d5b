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
    explain: Annotated[
        bool, typer.Option("--explain", help="Print how each file was read. The turns then go only to --output.")
    ] = False,
    **options: Unpack[ReadingOptions],
) -> None:
    """Turn any transcripts into clean turns."""
    shown = STANDARD_OUTPUT if speaker_table == STANDARD_OUTPUT else sys.stdout
    told = sys.stderr if STANDARD_OUTPUT in (output, speaker_table) else sys.stdout
    mediadialog.convert(
        paths,
        output or (None if explain else shown),
        to=to,
        speaker_table=speaker_table,
        explain=told if explain else None,
        **options,
    )
