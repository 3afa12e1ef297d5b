"""Analyses the whole corpus, with the question types that the label stage stored."""

from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.stored_labels import StoredLabels
from mediadialog.findings.analysis import analyze_corpus
from mediadialog.parameters import Parameters
from mediadialog.reporting.analysis_outputs import write_tables
from mediadialog.workspace.outputs import atomic_folder, read_json, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    data, config = workspace.data, parameters.analysis
    quality = read_json(data / "valid" / "summary.json")
    faults = [
        (f"{table}, {reason}", count)
        for table, found in quality["tables"].items()
        for reason, count in found["reasons"].items()
    ]
    sample = read_labels(label_files_in(workspace.root / config.sample))
    analysis = analyze_corpus(
        data / "valid",
        inputs=[f"the source '{name}'" for name, source in parameters.sources.items() if source.holds == "transcripts"],
        exclusions=[f"{what}: {count:,}" for what, count in (*faults, *quality["notes"].items()) if count],
        by=config.by,
        where=config.where,
        types=lambda: (
            Labeller(workspace.model("classifiers", parameters.labeller)) if sample else StoredLabels(data / "labelled")
        ),
        sample=sample,
    )
    with atomic_folder(workspace.result("analysis")) as folder:
        write_json(folder / "summary.json", analysis.to_dict())
        write_tables(analysis, folder, "parquet")
