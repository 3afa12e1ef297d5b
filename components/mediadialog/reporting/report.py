"""reports/index.html and reports/metrics.json."""

from collections.abc import Sequence

from mediadialog.evaluation import bleu, phrases
from mediadialog.evaluation.results import Results
from mediadialog.reporting.generators import GeneratorSection
from mediadialog.reporting.pages import render
from mediadialog.workspace.outputs import read_json, write_json, write_text
from mediadialog.workspace.paths import Workspace


def write_report(workspace: Workspace, *, generators: Sequence[str], uses_sample: bool) -> None:
    """Reads only the rows named, since the results of a deleted row stay on disk."""
    section = GeneratorSection({name: Results(workspace.result("generators", name)) for name in generators})
    quality, split, index, links = (
        read_json(workspace.data / name / "summary.json") for name in ("valid", "split", "index", "retrieved")
    )
    page = render(
        "report.html",
        uses_sample=uses_sample,
        quality=quality,
        split=split,
        index=index,
        links=links,
        generators=section,
        bleu_signature=bleu.signature(),
        spacy_model=f"{phrases.MODEL} {phrases.VERSION}",
    )
    write_text(workspace.reports / "index.html", page)
    faulty = {table: verdict["share"] for table, verdict in quality["tables"].items()}
    write_json(
        workspace.reports / "metrics.json", {**section.figures(), "split": split, "faulty_share": faulty}
    )
