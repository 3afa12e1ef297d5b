"""`mediadialog check`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

import mediadialog
from mediadialog.cli.options import AsJson, Transcripts, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.outputs import to_json


@with_reading_options
def check(
    paths: Transcripts,
    as_json: AsJson = False,
    articles: Annotated[list[Path] | None, typer.Option(help="Articles to check too. May be repeated.")] = None,
    max_share: Annotated[
        float | None,
        typer.Option(help="The share of records that may be faulty. By default 0.05 of turns, 0.1 of the rest."),
    ] = None,
    docs: Annotated[Path | None, typer.Option(metavar="DIR", help="Write Great Expectations' Data Docs here.")] = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Check data quality. Exits with 1 when the gate fails."""
    verdict = mediadialog.check(
        paths,
        articles=articles or (),
        max_share=max_share,
        docs=docs,
        **options,
    )
    print(to_json(verdict.to_dict()) if as_json else verdict.summary())
    raise typer.Exit(0 if verdict.passed else 1)
