"""`mediadialog analyze`: the discourse analysis of any transcripts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from mediadialog.discourse.label_files import read_labels
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.findings.analysis import TABLES, Analysis, analyze_corpus
from mediadialog.ingest.inputs import Sources, as_paths, source_names
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.parsing import stored_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.reporting.analysis_outputs import TableFormat, analysis_page, write_tables
from mediadialog.workspace.destinations import check_destinations, destination
from mediadialog.workspace.errors import InputError


@documents_options
def analyze(
    paths: Sources,
    output: Path | str | None = None,
    *,
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    types: bool = True,
    sample: Path | str | None = None,
    tables: Path | str | None = None,
    table_format: TableFormat = "csv",
    labeller: Path | str | None = None,
    **options: Unpack[ReadingOptions],
) -> Analysis:
    """Analyses one interview or a corpus. The result has `to_dict()` and `tables()`.

    Args:
        paths: Transcripts in any format, or one stored corpus such as a workspace's data/valid.
        output: An HTML page to write.
        by: Columns to group on. By default host, program and year.
        where: Conditions that turns must meet, such as `year>=2015`.
        types: False gives counts and patterns alone, and loads no model.
        sample: A random sample of the questions that you labelled, by which shares are corrected.
        tables: A folder for the tidy tables.
        table_format: Their format.
        labeller: A trained classifier's folder. By default the current workspace's, or else the default one.
    """
    reading = Reading(**options)
    own_files = [*reading.input_paths(paths), *as_paths(sample or [])]
    targets = [Path(tables) / f"{name}.{table_format}" for name in TABLES] if tables else []
    check_destinations([*targets, output], own_files)
    if sample and not types:
        raise InputError("A labelled sample corrects question types, which are switched off. Give one or the other.")
    labelled = read_labels([Path(sample)]) if sample else []
    if sample and not labelled:
        raise InputError(f"{sample} has no labels. Fill in yes or no for each attribute.")

    with stored_corpus(reading, paths) as folder:
        analysis = analyze_corpus(
            folder,
            inputs=source_names(paths),
            exclusions=reading.ledger.summary(),
            by=by,
            where=where,
            types=(lambda: find_labeller(labeller)) if types else None,
            sample=labelled,
        )
    if output:
        with destination(output) as draft:
            draft.write_text(analysis_page(analysis), encoding="utf-8")
    if tables:
        write_tables(analysis, Path(tables), table_format)
    return analysis
