"""Analyses the whole corpus, with the question types that the label stage stored."""

from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.question_types import stored_types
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
    analysis = analyze_corpus(
        data / "valid",
        inputs=[f"the source '{name}'" for name, source in parameters.sources.items() if source.holds == "transcripts"],
        exclusions=[f"{what}: {count:,}" for what, count in (*faults, *quality["notes"].items()) if count],
        by=config.by,
        where=config.where,
        types=lambda: stored_types(data / "labelled", workspace.model("classifiers", parameters.labeller)),
        sample=read_labels(label_files_in(workspace.root / config.sample)),
    )
    with atomic_folder(workspace.result("analysis")) as folder:
        write_json(folder / "summary.json", analysis.to_dict())
        write_tables(analysis, folder, "parquet")
