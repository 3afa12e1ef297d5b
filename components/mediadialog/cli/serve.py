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
    notes: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Your own research, for suggestions. May be repeated.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="What writes suggestions, as in `suggest`.")] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server that writes suggestions.")
    ] = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Explore, correct and validate transcripts in the browser, or get suggestions as you interview."""
    mediadialog.serve(
        paths or (),
        study=study,
        address=address,
        port=port,
        notes=notes or (),
        model=model,
        endpoint=endpoint,
        **options,
    )
