"""`mediadialog analyze`."""

from pathlib import Path
from typing import Annotated, Literal, Unpack

import typer

import mediadialog
from mediadialog.cli.options import AsJson, Labeller, Transcripts, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.destinations import STANDARD_OUTPUT
from mediadialog.workspace.outputs import to_json
from mediadialog.workspace.progress import note


@with_reading_options
def analyze(
    paths: Transcripts,
    as_json: AsJson = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="REPORT.html", help="Write a page.")] = None,
    by: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Group by this. May be repeated.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Such as year>=2015. May be repeated.")
    ] = None,
    types: Annotated[bool, typer.Option(help="Label question types, which takes a model.")] = True,
    sample: Annotated[
        Path | None, typer.Option(help="A random sample that you labelled, to correct shares by.")
    ] = None,
    tables: Annotated[Path | None, typer.Option(metavar="DIR", help="Write tidy tables here.")] = None,
    table_format: Annotated[Literal["csv", "parquet"], typer.Option(help="The tables' format.")] = "csv",
    labeller: Labeller = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Analyse who asks what, in one interview or a corpus."""
    from mediadialog.reporting.analysis_outputs import analysis_text

    analysis = mediadialog.analyze(
        paths,
        output,
        by=by or (),
        where=where or (),
        types=types,
        sample=sample,
        tables=tables,
        table_format=table_format,
        labeller=labeller,
        **options,
    )
    for line in analysis.exclusions:
        note(line)
    if output != STANDARD_OUTPUT:
        print(to_json(analysis.to_dict()) if as_json else analysis_text(analysis))
