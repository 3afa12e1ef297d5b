"""`mediadialog analyze`: findings for one interview or a corpus."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, get_args

from mediadialog.discourse.label_files import LabelledExchange, label_files_in, read_labels
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.findings.analysis import analyze_study
from mediadialog.findings.kept_corpus import kept_corpus
from mediadialog.findings.kept_labels import KeptLabelling
from mediadialog.findings.labelled import Labelling
from mediadialog.findings.sheets import draw_sheet
from mediadialog.findings.study import Study
from mediadialog.findings.study_folder import StudyFolder
from mediadialog.ingest.inputs import Paths, Sources, as_paths, as_sources, source_names
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.parsing import stored_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.reporting.analysis_tables import TableFormat, table_paths, write_sheet, write_tables
from mediadialog.reporting.shown_analysis import ShownAnalysis
from mediadialog.workspace.destinations import STANDARD_OUTPUT, check_destinations, destination
from mediadialog.workspace.errors import InputError

_SHEETS = (".xlsx", ".csv")


@documents_options
def analyze(
    paths: Sources = (),
    output: Path | str | None = None,
    *,
    study: Path | str | None = None,
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    types: bool = True,
    draw: int | None = None,
    seed: int = 0,
    sample: Paths | None = None,
    tables: Path | str | None = None,
    table_format: TableFormat = "csv",
    plots: Path | str | None = None,
    labeller: Path | str | None = None,
    cache: bool = True,
    **options: Unpack[ReadingOptions],
) -> ShownAnalysis:
    """Analyses one interview or a corpus. The result has `to_dict()`, `tables()`, `plots()` and `methods`.

    Args:
        paths: Transcripts in any format, or one stored corpus such as a workspace's data/valid.
        output: An HTML page to write, or with `draw` the sheet, as .xlsx or .csv.
        study: A folder that `serve` keeps. Its corrections and labels apply, and by default its transcripts are read.
        by: Columns to group on, or crosses such as `party:decade`. By default host, program and year.
        where: Conditions that turns must meet, such as `year>=2015`.
        types: False gives counts and patterns alone, and loads no model.
        draw: Draws this many host turns to label, stratified by `by`, as the result's `sheet`. Nothing is labelled.
        seed: Of the draw.
        sample: Sheets that you labelled, or a folder of them, by which shares are corrected. A draw avoids their rows.
        tables: A folder for the tidy tables and the methods paragraph.
        table_format: Their format.
        plots: A folder for the plots, as SVG.
        labeller: A trained classifier's folder. By default the current workspace's, or else the shipped one.
        cache: False neither uses nor keeps earlier readings and labels.
    """
    by, where = ([names] if isinstance(names, str) else list(names) for names in (by, where))
    sources, sheets = as_sources(paths), as_paths(sample or [])
    if study:
        kept = StudyFolder.read(study)
        for warning in kept.archive().catch_up():
            raise InputError(warning)
        sources, options = sources or list(kept.paths), kept.reading_options | options
        sheets += kept.sheet_files() if types and kept.sheet() else []
    if not sources:
        raise InputError("Name the transcripts to analyse, or give a study's folder with --study.")
    reading = Reading(**options)
    if table_format not in get_args(TableFormat):
        raise InputError(f"Cannot write tables as '{table_format}'. Choose {', '.join(get_args(TableFormat))}.")
    inputs = [*reading.input_paths(sources), *sheets]
    check_destinations([*(table_paths(Path(tables), table_format) if tables else ()), output], inputs)
    check_destinations([Path(plots) / "patterns.svg"] if plots else [], inputs)
    _check_output(Path(output) if output else None, draw)
    if draw is not None and (tables or plots):
        raise InputError("--draw writes only its sheet. Ask for tables and plots once the sheet is labelled.")
    if sheets and not types:
        raise InputError("A labelled sample corrects question types, which are switched off. Give one or the other.")
    labelled = _read_sheets(sheets)
    labelling = (KeptLabelling if cache else Labelling)(find_labeller(labeller)) if types and draw is None else None

    with (kept_corpus if cache else stored_corpus)(reading, sources) as folder:
        opened = Study.open(folder)
        set_aside = Counter(f.table for f in reading.ledger.findings if f.action == "quarantined")
        found = analyze_study(
            opened,
            inputs=source_names(sources),
            exclusions=[_without_folders(line, inputs) for line in reading.ledger.summary()],
            left_out={"files that could not be read": set_aside["files"], "faulty episodes": set_aside["episodes"]},
            by=by if draw is None else (),
            where=where,
            labelling=labelling,
            sheet=labelled if draw is None else (),
        )
        found.sheet = (
            None if draw is None else draw_sheet(opened, draw, by=by, where=where, seed=seed, labelled=labelled)
        )
    analysis = ShownAnalysis(**vars(found))
    if labelled and analysis.labeller and not analysis.sample:
        raise InputError(
            f"None of the sample's {len(labelled):,} labelled rows is among the host turns analysed. Give the "
            "transcripts and options that it was drawn with, or draw a new one with --draw."
        )

    if output and analysis.sheet is not None:
        write_sheet(analysis.sheet, Path(output))
    elif output:
        _write(output, analysis.page())
    if tables:
        write_tables(analysis, Path(tables), table_format)
    for name, plot in analysis.plots().items() if plots else ():
        _write(Path(plots or "") / f"{name}.svg", plot.svg)
    return analysis


def _check_output(output: Path | None, draw: int | None) -> None:
    is_sheet = output is not None and output.suffix.lower() in _SHEETS
    if draw is None:
        if is_sheet:
            raise InputError(f"{output} would hold a web page. Name it .html, or give --tables or --draw.")
    elif draw < 1:
        raise InputError(f"--draw needs a number of rows, such as 300 (got {draw}).")
    elif output and output != STANDARD_OUTPUT:
        if not is_sheet:
            raise InputError(f"--draw writes a sheet, so name it .xlsx or .csv, and not {output}.")
        if output.is_file() and _may_hold_labels(output):
            raise InputError(f"{output} exists, and may hold your labels. Name a new file with -o.")


def _may_hold_labels(path: Path) -> bool:
    try:
        return bool(path.stat().st_size and read_labels([path]))
    except InputError:
        return True


def _read_sheets(paths: Sequence[Path]) -> list[LabelledExchange]:
    labelled = read_labels(file for path in paths for file in label_files_in(path))
    if paths and not labelled:
        raise InputError(f"{', '.join(map(str, paths))} has no labels. Fill in yes or no for each attribute.")
    return labelled


def _without_folders(line: str, inputs: Sequence[Path]) -> str:
    """A page is passed on, and should not give away the folders of a machine."""
    for path in inputs:
        line = line.replace(str(path), path.name) if path.is_absolute() else line
    return line


def _write(path: Path | str, text: str) -> None:
    with destination(path) as draft:
        draft.write_text(text, encoding="utf-8")
