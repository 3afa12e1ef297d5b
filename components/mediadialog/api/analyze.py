"""`mediadialog analyze`: the discourse analysis of any transcripts."""

import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from mediadialog.corpus.records import DateOrder, SpeakerKind
from mediadialog.corpus.store import is_stored_corpus, write_episodes
from mediadialog.discourse.label_files import read_labels
from mediadialog.discourse.question_types import labeller_types
from mediadialog.findings.analysis import TABLES, Analysis, analyze_corpus
from mediadialog.ingest.parsing import write_speakers
from mediadialog.ingest.reading import Paths, Reading, as_paths
from mediadialog.ingest.selection import without_kinds
from mediadialog.reporting.analysis_outputs import TableFormat, analysis_page, write_tables
from mediadialog.workspace.destinations import check_destinations, destination
from mediadialog.workspace.errors import InputError


def analyze(
    paths: Paths,
    output: Path | str | None = None,
    *,
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    types: bool = True,
    sample: Path | str | None = None,
    tables: Path | str | None = None,
    table_format: TableFormat = "csv",
    labeller: Path | str | None = None,
    hosts: Sequence[str] = (),
    speakers: Path | str | None = None,
    without: Collection[SpeakerKind] = (),
    date_order: DateOrder | None = None,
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
        hosts: Who hosts, where the labels do not say or are wrong.
        speakers: A CSV file that corrects names and roles, and adds columns.
        without: Kinds of speaker whose turns are left out.
        date_order: How to read a date such as 01/02/2020.
    """
    inputs = as_paths(paths)
    own_files = [*inputs, *as_paths([path for path in (sample, speakers) if path])]
    targets = [Path(tables) / f"{name}.{table_format}" for name in TABLES] if tables else []
    check_destinations([*targets, output], own_files)
    if sample and not types:
        raise InputError("A labelled sample corrects question types, which are switched off. Give one or the other.")
    labelled = read_labels([Path(sample)]) if sample else []
    if sample and not labelled:
        raise InputError(f"{sample} has no labels. Fill in yes or no for each attribute.")

    reading = Reading(hosts=hosts, speaker_file=speakers, date_order=date_order)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (
            inputs[0]
            if len(inputs) == 1 and is_stored_corpus(inputs[0]) and not (hosts or speakers or without)
            else Path(scratch)
        )
        if folder == Path(scratch):
            write_episodes(folder, without_kinds(reading.episodes(inputs), without, reading.ledger))
            write_speakers(folder, reading.speakers)
        analysis = analyze_corpus(
            folder,
            inputs=[path.resolve().name for path in inputs],
            exclusions=reading.ledger.summary(),
            by=by,
            where=where,
            types=(lambda: labeller_types(labeller)) if types else None,
            sample=labelled,
        )
    if output:
        with destination(output) as draft:
            draft.write_text(analysis_page(analysis), encoding="utf-8")
    if tables:
        write_tables(analysis, Path(tables), table_format)
    return analysis
