"""reports/index.html, reports/metrics.json, and the same tables as Markdown."""

import math
from collections.abc import Mapping

from mediadialog.drift.comparison import Drift, measure_drift, reply_features
from mediadialog.evaluation import bleu
from mediadialog.evaluation.config import SPACY_MODEL, SPACY_VERSION
from mediadialog.linking.records import AscentSummary
from mediadialog.parameters import Parameters
from mediadialog.reporting import published
from mediadialog.reporting.analysis_page import Display
from mediadialog.reporting.gathering import Gathered, gather
from mediadialog.reporting.markdown import as_markdown
from mediadialog.reporting.pages import render
from mediadialog.reporting.plots import Plot, line_plot
from mediadialog.reporting.rows import describe_row
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.statistics.paired import FEWEST_EPISODES
from mediadialog.workspace.outputs import write_json, write_text
from mediadialog.workspace.paths import Workspace


def write_report(workspace: Workspace, parameters: Parameters) -> None:
    found, reply_drift = gather(workspace, parameters), None
    generators = found.generators
    if generators.results:
        replies = generators.results[generators.best].replies()
        real, written = (reply_features([row[key] for row in replies]) for key in ("gold", "reply"))
        reply_drift = measure_drift(real, written, parameters.drift, workspace.reports / "reply-drift.html")
    rezero = {name: linker for name, linker in found.linkers.items() if parameters.linkers[name].model == "rezero"}
    page = _render(
        "report.html",
        found,
        parameters,
        plots={
            "changes": generators.changes_plot(),
            "curves": generators.curves_plot(),
            "linking": _linking_plot(rezero),
        },
        reply_drift=reply_drift,
        display=found.analysis and Display(found.analysis),
    )
    write_text(workspace.reports / "index.html", page)
    write_json(workspace.reports / "metrics.json", _figures(found, reply_drift))


def tables_as_markdown(workspace: Workspace, parameters: Parameters) -> str:
    """The claims and the papers' other tables, from the rows that have run."""
    found, parts = gather(workspace, parameters), ("report_finding.html", "report_results.html", "report_data.html")
    return as_markdown("".join(_render(part, found, parameters, plots={}) for part in parts))


def _render(template: str, found: Gathered, parameters: Parameters, **more: object) -> str:
    return render(
        template,
        **vars(found),
        **more,
        uses_sample=parameters.uses_sample,
        labeller=parameters.labeller,
        published=published,
        describe_row=describe_row,
        chance_mrr=lambda hosts: sum(1 / rank for rank in range(1, hosts + 1)) / hosts,
        exp=math.exp,
        fewest_episodes=FEWEST_EPISODES,
        bleu_signature=bleu.signature(),
        spacy_model=f"{SPACY_MODEL} {SPACY_VERSION}",
    )


def _linking_plot(linkers: Mapping[str, AscentSummary]) -> Plot | None:
    lines = {
        f"{name} (oracle)" if linker["protocol"] == "oracle" else name: [
            (p["epoch"], p["dev_perplexity"]) for p in linker["curve"]
        ]
        for name, linker in linkers.items()
    }
    return line_plot("linking", lines, "Epoch", "Dev perplexity") if lines else None


def _figures(found: Gathered, reply_drift: Drift | None) -> dict[str, object]:
    def values(scores: Mapping[str, Estimate]) -> dict[str, float | None]:
        return {name: estimate[0] for name, estimate in scores.items()}

    linker_keys = ("protocol", "test_perplexity", "control_perplexity", "best_round")
    figures = found.generators.figures() | {
        "claims": {key: outcome.figures() for key, outcome in found.claims.items()},
        "not_run": found.not_run,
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
        "drift": {
            "episodes": found.drift and found.drift["drifted"],
            "replies": reply_drift and reply_drift["drifted"],
        },
        "split": found.split,
        "faulty_share": {table: verdict["share"] for table, verdict in found.quality["tables"].items()},
    }
    if analysis := found.analysis:
        figures["corpus"] = analysis.totals
        figures["patterns"] = {row["pattern"]: row["share"] for row in analysis.patterns}
        figures["questions"] = {row["attribute"]: row["share"] for row in analysis.estimates if row["by"] == "all"}
    return figures
