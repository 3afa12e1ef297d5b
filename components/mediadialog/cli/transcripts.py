"""Commands that work on any transcripts, with no workspace."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import mediadialog
from mediadialog.cli.options import AsJson, DateOrder, Hosts, Labeller, Speakers, Transcripts, Without
from mediadialog.workspace.destinations import STANDARD_OUTPUT
from mediadialog.workspace.outputs import to_json
from mediadialog.workspace.progress import note


def convert(
    paths: Transcripts,
    to: Annotated[
        Literal["jsonl", "csv", "xlsx", "parquet", "convokit"] | None,
        typer.Option(help="By default the output's suffix decides, or else jsonl."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    host: Hosts = None,
    speakers: Speakers = None,
    without: Without = None,
    date_order: DateOrder = None,
    speaker_table: Annotated[Path | None, typer.Option(metavar="CSV", help="Also write one row a person.")] = None,
) -> None:
    """Turn any transcripts into clean turns."""
    mediadialog.convert(
        paths,
        output or (STANDARD_OUTPUT if speaker_table == STANDARD_OUTPUT else sys.stdout),
        to=to,
        hosts=host or (),
        speakers=speakers,
        without=[kind.value for kind in without or ()],
        date_order=date_order,
        speaker_table=speaker_table,
    )


def check(
    paths: Transcripts,
    as_json: AsJson = False,
    articles: Annotated[list[Path] | None, typer.Option(help="Articles to check too. May be repeated.")] = None,
    max_share: Annotated[
        float | None,
        typer.Option(help="The share of records that may be faulty. By default 0.05 of turns, 0.1 of the rest."),
    ] = None,
    docs: Annotated[Path | None, typer.Option(metavar="DIR", help="Write Great Expectations' Data Docs here.")] = None,
    host: Hosts = None,
    speakers: Speakers = None,
    date_order: DateOrder = None,
) -> None:
    """Check data quality. Exits with 1 when the gate fails."""
    verdict = mediadialog.check(
        paths,
        articles=articles or (),
        max_share=max_share,
        hosts=host or (),
        speakers=speakers,
        date_order=date_order,
        docs=docs,
    )
    print(to_json(verdict.to_dict()) if as_json else verdict.summary())
    raise typer.Exit(0 if verdict.passed else 1)


def label(
    questions: Annotated[Path, typer.Argument(metavar="QUESTIONS.jsonl", help="Rows of history and question.")],
    labeller: Labeller = None,
) -> None:
    """Add polar, subjective and combative to questions."""
    from mediadialog.ingest.writers import write_json_lines

    write_json_lines(mediadialog.label(questions, labeller=labeller), sys.stdout)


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
    host: Hosts = None,
    speakers: Speakers = None,
    without: Without = None,
    date_order: DateOrder = None,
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
        hosts=host or (),
        speakers=speakers,
        without=[kind.value for kind in without or ()],
        date_order=date_order,
    )
    for line in analysis.exclusions:
        note(line)
    if output != STANDARD_OUTPUT:
        print(to_json(analysis.to_dict()) if as_json else analysis_text(analysis))
