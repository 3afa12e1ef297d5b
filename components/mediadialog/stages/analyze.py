"""Analyses the whole corpus, with the labels that the label stage stored."""

from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.stored_labels import StoredLabels
from mediadialog.findings.analysis import analyze_study
from mediadialog.findings.labelled import Labelling
from mediadialog.findings.study import Study
from mediadialog.parameters import Parameters
from mediadialog.quality.verdict import VerdictCounts
from mediadialog.reporting.analysis_tables import write_tables
from mediadialog.workspace.outputs import atomic_folder, read_json, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    data, config = workspace.data, parameters.analysis
    quality: VerdictCounts = read_json(data / "valid" / "summary.json")
    tables = quality["tables"]
    faults = [(f"{table}, {reason}", count) for table in tables for reason, count in tables[table]["reasons"].items()]
    labeller = Labeller(workspace.model("classifiers", parameters.labeller))
    analysis = analyze_study(
        Study.open(data / "valid"),
        inputs=[f"the source '{name}'" for name, source in parameters.sources.items() if source.holds == "transcripts"],
        exclusions=[f"{what}: {count:,}" for what, count in (*faults, *quality["notes"].items()) if count],
        left_out={f"faulty {table}": tables[table]["faulty"] for table in tables if table in ("files", "episodes")},
        by=config.by,
        where=config.where,
        labelling=Labelling(labeller, StoredLabels(data / "labelled")),
        sheet=read_labels(label_files_in(workspace.root / config.sample)),
    )
    with atomic_folder(workspace.result("analysis")) as folder:
        write_json(folder / "summary.json", analysis.to_dict())
        write_tables(analysis, folder, "parquet")
