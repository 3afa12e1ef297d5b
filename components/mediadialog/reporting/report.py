"""reports/index.html and reports/metrics.json."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mediadialog.drift.comparison import measure_drift, reply_features
from mediadialog.drift.config import DriftConfig
from mediadialog.evaluation import bleu, phrases
from mediadialog.evaluation.results import Results
from mediadialog.findings.analysis import Analysis
from mediadialog.judgements.summary import summarize_ratings
from mediadialog.reporting import published
from mediadialog.reporting.analysis_outputs import page_values
from mediadialog.reporting.generators import GeneratorSection
from mediadialog.reporting.pages import render
from mediadialog.reporting.plots import Plot, line_plot
from mediadialog.workspace.outputs import read_json, write_json, write_text
from mediadialog.workspace.paths import Workspace


@dataclass(frozen=True, kw_only=True)
class Rows:
    """The report reads only these, since the results of a deleted row stay on disk."""

    classifiers: Sequence[str]
    labeller: str
    role_change: Sequence[str]
    linkers: Sequence[str]
    generators: Sequence[str]
    cross_domain: Sequence[str]


def write_report(workspace: Workspace, rows: Rows, drift: DriftConfig, *, uses_sample: bool) -> None:
    def summaries(family: str, names: Sequence[str]) -> dict[str, Any]:
        return {name: read_json(workspace.result(family, name, "summary.json")) for name in names}

    stages = {"quality": "valid", "split": "split", "index": "index", "links": "retrieved"}
    found: dict[str, Any] = {
        name: read_json(workspace.data / folder / "summary.json") for name, folder in stages.items()
    } | {
        "classifiers": summaries("classifiers", rows.classifiers),
        "role_change": summaries("role-change", rows.role_change),
        "linkers": summaries("linkers", rows.linkers),
        "cross_domain": summaries("cross-domain", rows.cross_domain),
        "generators": GeneratorSection(
            {name: Results(workspace.result("generators", name)) for name in rows.generators}
        ),
    }
    replies = found["generators"].results[found["generators"].best].replies()
    real, written = (reply_features([row[key] for row in replies]) for key in ("gold", "reply"))
    found |= {
        "ratings": summarize_ratings(workspace),
        "drift": read_json(workspace.reports / "drift" / "summary.json"),
        "reply_drift": measure_drift(real, written, drift, workspace.reports / "reply-drift.html"),
    }
    analysis = Analysis(**read_json(workspace.result("analysis", "summary.json")))
    page = render(
        "report.html",
        **found,
        **page_values(analysis),
        uses_sample=uses_sample,
        labeller=rows.labeller,
        published=published,
        linking_plot=_linking_plot(found["linkers"]),
        bleu_signature=bleu.signature(),
        spacy_model=f"{phrases.MODEL} {phrases.VERSION}",
    )
    write_text(workspace.reports / "index.html", page)
    write_json(workspace.reports / "metrics.json", _figures(found, analysis))


def _linking_plot(linkers: Mapping[str, Any]) -> Plot | None:
    lines = {
        f"{name} (oracle)" if linker["protocol"] == "oracle" else name: [
            (p["epoch"], p["dev_perplexity"]) for p in linker["curve"]
        ]
        for name, linker in linkers.items()
    }
    return line_plot("linking", lines, "Epoch", "The linker's dev perplexity") if lines else None


def _figures(found: Mapping[str, Any], analysis: Analysis) -> dict[str, Any]:
    def values(scores: Mapping[str, Any]) -> dict[str, Any]:
        return {name: estimate[0] for name, estimate in scores.items()}

    linker_keys = ("protocol", "test_perplexity", "control_perplexity", "best_round")
    return found["generators"].figures() | {
        "classifiers": {
            name: {attribute: values(scores["model"]) for attribute, scores in card["scores"].items()}
            for name, card in found["classifiers"].items()
        },
        "role_change": {name: values(row["scores"]["model"]) for name, row in found["role_change"].items()},
        "linkers": {
            name: {key: row[key] for key in linker_keys if key in row} for name, row in found["linkers"].items()
        },
        "cross_domain": {name: values(row["perplexity"]) for name, row in found["cross_domain"].items()},
        "corpus": analysis.totals,
        "patterns": {row["pattern"]: row["share"] for row in analysis.patterns},
        "questions": {row["measure"]: row["share"] for row in analysis.shares if row["by"] == "all"},
        "drift": {"episodes": found["drift"]["drifted"], "replies": found["reply_drift"]["drifted"]},
        "split": found["split"],
        "faulty_share": {table: verdict["share"] for table, verdict in found["quality"]["tables"].items()},
    }
