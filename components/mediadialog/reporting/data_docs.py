"""Data Docs: the results of the Great Expectations suites, under the gate's verdict.

Great Expectations' own site judges each expectation apart, so it can show success where their faults together
fail the gate. It also takes its scripts from the network.
"""

from pathlib import Path

from mediadialog.quality.verdict import Verdict
from mediadialog.reporting.pages import render
from mediadialog.workspace.destinations import destination

_EXAMPLES = 200


def write_data_docs(verdict: Verdict, folder: Path) -> None:
    page = render("data_docs.html", verdict=verdict, examples=verdict.examples(_EXAMPLES))
    with destination(folder / "index.html") as path:
        path.write_text(page, encoding="utf-8")
