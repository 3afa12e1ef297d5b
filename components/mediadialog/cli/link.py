"""`mediadialog link`."""

import sys
from pathlib import Path
from typing import Annotated, Unpack

import typer

import mediadialog
from mediadialog.cli.options import Transcripts, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.writers import write_json_lines


@with_reading_options
def link(
    paths: Transcripts,
    articles: Annotated[
        list[Path],
        typer.Option(metavar="PATH", help="Rows of title, and perhaps date, url, text and byline. May be repeated."),
    ],
    count: Annotated[int, typer.Option(metavar="N", help="How many articles to give for each episode.")] = 5,
    **options: Unpack[ReadingOptions],
) -> None:
    """Say which articles each episode is about, and how likely each is."""
    write_json_lines(mediadialog.link(paths, articles, count=count, **options), sys.stdout)
