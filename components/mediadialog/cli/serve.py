"""`mediadialog serve`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

import mediadialog
from mediadialog.cli.options import with_reading_options
from mediadialog.ingest.options import ReadingOptions


@with_reading_options
def serve(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders or zip archives. By default the workspace's corpus."),
    ] = None,
    study: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep labels and corrections here, or open the study kept here.")
    ] = None,
    port: Annotated[int, typer.Option(help="0 takes a free one.")] = 8000,
    address: Annotated[str, typer.Option(help="Anything but loopback needs MEDIADIALOG_TOKEN.")] = "127.0.0.1",
    **options: Unpack[ReadingOptions],
) -> None:
    """Explore, correct and validate transcripts in the browser."""
    mediadialog.serve(paths or (), study=study, address=address, port=port, **options)
