"""Analyses the whole corpus, with the question types that the label stage stored."""

import polars as pl

from mediadialog.corpus.sources import NO_PATH
from mediadialog.discourse.analysis import Types, analyze_corpus
from mediadialog.discourse.label_files import read_labels
from mediadialog.reporting.analysis_outputs import write_tables
from mediadialog.reporting.analyzing import labeller_types
from mediadialog.stages.parameters import Parameters
from mediadialog.workspace.outputs import atomic_folder, read_json, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    data, config = workspace.data, parameters.analysis
    stored = pl.read_parquet(data / "labelled" / "questions.parquet", glob=False).drop("episode", "turn")

    def columns(questions: pl.DataFrame) -> pl.DataFrame:
        if "id" not in questions:  # the user's sample
            return labeller_types(workspace.model("classifiers", parameters.labeller)).columns(questions)
        return questions.select("id").join(stored, on="id", how="left", maintain_order="left").drop("id")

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
        types=lambda: Types(read_json(data / "labelled" / "summary.json"), columns),
        sample=[] if config.sample == NO_PATH else read_labels([workspace.root / config.sample]),
    )
    with atomic_folder(workspace.result("analysis")) as folder:
        write_json(folder / "summary.json", analysis.to_dict())
        write_tables(analysis, folder, "parquet")
