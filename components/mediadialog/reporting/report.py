"""reports/index.html and reports/metrics.json."""

from collections.abc import Mapping

from mediadialog.drift.comparison import Drift, measure_drift, reply_features
from mediadialog.evaluation import bleu
from mediadialog.evaluation.config import SPACY_MODEL, SPACY_VERSION
from mediadialog.findings.result import Analysis, read_analysis
from mediadialog.linking.records import AscentSummary
from mediadialog.parameters import Parameters
from mediadialog.reporting import published
from mediadialog.reporting.analysis_page import Display
from mediadialog.reporting.gathering import Gathered, gather
from mediadialog.reporting.pages import render
from mediadialog.reporting.plots import Plot, line_plot
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.workspace.outputs import write_json, write_text
from mediadialog.workspace.paths import Workspace


def write_report(workspace: Workspace, parameters: Parameters) -> None:
    found = gather(workspace, parameters)
    replies = found.generators.results[found.generators.best].replies()
    real, written = (reply_features([row[key] for row in replies]) for key in ("gold", "reply"))
    reply_drift = measure_drift(real, written, parameters.drift, workspace.reports / "reply-drift.html")
    analysis = read_analysis(workspace.result("analysis", "summary.json"))
    page = render(
        "report.html",
        **vars(found),
        reply_drift=reply_drift,
        analysis=analysis,
        display=Display(analysis),
        uses_sample=parameters.uses_sample,
        labeller=parameters.labeller,
        published=published,
        linking_plot=_linking_plot(found.linkers),
        bleu_signature=bleu.signature(),
        spacy_model=f"{SPACY_MODEL} {SPACY_VERSION}",
    )
    write_text(workspace.reports / "index.html", page)
    write_json(workspace.reports / "metrics.json", _figures(found, analysis, reply_drift))


def _linking_plot(linkers: Mapping[str, AscentSummary]) -> Plot | None:
    lines = {
        f"{name} (oracle)" if linker["protocol"] == "oracle" else name: [
            (p["epoch"], p["dev_perplexity"]) for p in linker["curve"]
        ]
        for name, linker in linkers.items()
    }
    return line_plot("linking", lines, "Epoch", "The linker's dev perplexity") if lines else None


def _figures(found: Gathered, analysis: Analysis, reply_drift: Drift) -> dict[str, object]:
    def values(scores: Mapping[str, Estimate]) -> dict[str, float | None]:
        return {name: estimate[0] for name, estimate in scores.items()}

    linker_keys = ("protocol", "test_perplexity", "control_perplexity", "best_round")
    return found.generators.figures() | {
        "classifiers": {
            name: {attribute: values(scores.model) for attribute, scores in card.scores.items()}
            for name, card in found.classifiers.items()
        },
        "role_change": {name: values(row["scores"]["model"]) for name, row in found.role_change.items()},
        "linkers": {
            name: {key: value for key, value in row.items() if key in linker_keys}
            for name, row in found.linkers.items()
        },
        "cross_domain": {name: values(row["perplexity"]) for name, row in found.cross_domain.items()},
        "corpus": analysis.totals,
        "patterns": {row["pattern"]: row["share"] for row in analysis.patterns},
        "questions": {row["attribute"]: row["share"] for row in analysis.estimates if row["by"] == "all"},
        "drift": {"episodes": found.drift["drifted"], "replies": reply_drift["drifted"]},
        "split": found.split,
        "faulty_share": {table: verdict["share"] for table, verdict in found.quality["tables"].items()},
    }
