"""`mediadialog analyze`."""

from pathlib import Path
from typing import Annotated, Literal, Unpack

import typer

import mediadialog
from mediadialog.cli.options import AsJson, Labeller, Study, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.destinations import STANDARD_OUTPUT
from mediadialog.workspace.outputs import to_json
from mediadialog.workspace.progress import note

_SHEET = Path("sample.xlsx")


@with_reading_options
def analyze(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders or zip archives.")
    ] = None,
    as_json: AsJson = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a page, or with --draw the sheet.")
    ] = None,
    study: Study = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Group by this, or cross as party:decade. May be repeated."),
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Such as year>=2015. May be repeated.")
    ] = None,
    types: Annotated[bool, typer.Option(help="Label question types, which takes a model.")] = True,
    draw: Annotated[
        int | None, typer.Option(metavar="N", help=f"Write N random host turns to label, by default to {_SHEET}.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the draw.")] = 0,
    sample: Annotated[
        list[Path] | None, typer.Option(metavar="SHEET", help="Your labels, to correct shares by. May be repeated.")
    ] = None,
    tables: Annotated[Path | None, typer.Option(metavar="DIR", help="Write tidy tables and the methods here.")] = None,
    table_format: Annotated[Literal["csv", "parquet", "xlsx"], typer.Option(help="The tables' format.")] = "csv",
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the plots here, as SVG.")] = None,
    labeller: Labeller = None,
    cache: Annotated[bool, typer.Option(help="Keep labels, and large readings, for the next analysis.")] = True,
    **options: Unpack[ReadingOptions],
) -> None:
    """Analyse who asks what, in one interview or a corpus."""
    output = output or (None if draw is None else _SHEET)
    analysis = mediadialog.analyze(
        paths or (),
        output,
        study=study,
        by=by or (),
        where=where or (),
        types=types,
        draw=draw,
        seed=seed,
        sample=sample,
        tables=tables,
        table_format=table_format,
        plots=plots,
        labeller=labeller,
        cache=cache,
        **options,
    )
    for line in analysis.exclusions:
        note(line)
    if analysis.sheet is not None:
        note(f"Wrote {len(analysis.sheet):,} host turns to {output}. Label them, and give the sheet to --sample.")
    if output != STANDARD_OUTPUT and (as_json or draw is None):
        print(to_json(analysis.to_dict()) if as_json else analysis)
