"""The card of an exported generator."""

from pathlib import Path

from jinja2 import Template

from mediadialog.evaluation.results import Results
from mediadialog.generation.records import StoredGenerator, read_training
from mediadialog.suggestion.serving import Served
from mediadialog.workspace.outputs import read_json


def model_card(served: Served) -> str:
    results, template = Results(served.results), Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    return Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        name=served.name,
        version=served.version,
        **StoredGenerator.read(served.generator)._asdict(),
        **read_training(served.generator),
        summary=results.summary,
        estimates=results.estimates(),
        split=read_json(served.split / "summary.json"),
    )
