import html
import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from mediadialog import analyze
from mediadialog.findings.result import read_analysis
from mediadialog.reporting.analysis_page import Display
from mediadialog.reporting.plots import change_plot, line_plot
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.workspace.outputs import write_json
from tests.findings.planted import read_rows, write_sample
from tests.tiny import SAMPLE, cli


def test_what_goes_into_the_paper(corpus):
    sample = write_sample(corpus, 300, by=["party"])
    analysis = analyze(**corpus, by=["party", "year"], sample=sample, tables="out", plots="out")
    questions, estimates = pd.read_csv("out/questions.csv"), pd.read_csv("out/estimates.csv")
    assert Path("out/questions.csv").read_bytes().startswith(b"id,episode,")
    assert {row["combative"] for row in read_rows("out/questions.csv")} == {"TRUE", "FALSE"}
    assert [questions[name].dtype.kind for name in ("combative", "combative_probability", "year")] == ["b", "f", "i"]
    assert set(questions["party"]) == {"Red", "Blue"}
    assert list(estimates)[:8] == ["attribute", "by", "group", "n", "share", "low", "high", "method"]
    assert estimates.query("by == 'all' and attribute == 'polar'")["n"].item() == len(questions)
    assert {path.stem for path in Path("out").glob("*.svg")} == {"patterns", "shares-by-party", "trend-by-year"}
    methods = Path("out/methods.txt").read_text()
    stated = ("150 transcripts from 1990 to 2019", analysis.labeller["version"], "300 of 2400 host turns", "PPI++")
    assert all(text in methods for text in stated)

    write_json(Path("summary.json"), analysis.to_dict())
    assert Display(read_analysis(Path("summary.json"))).page() == analysis.page()
    assert html.escape("What hosts ask</h2>") in analysis._repr_html_()


@pytest.mark.parametrize("to", ["csv", "xlsx"])
def test_text_that_looks_like_a_formula_stays_text(to):
    Path("a.csv").write_text("speaker,role,text\nAnn,host,=1+1?\nBo,guest,@home")
    analyze("a.csv", types=False, tables="out", table_format=to)
    (row,) = (pd.read_csv if to == "csv" else pd.read_excel)(f"out/questions.{to}").to_dict("records")
    assert (row["question"], row["answer"]) == (("'=1+1?", "'@home") if to == "csv" else ("=1+1?", "@home"))


def test_a_control_character_in_a_name_leaves_a_plot_valid():
    name = "a\x01\x1b\uffff<&b"
    for plot in (change_plot("a", {name: Estimate(1)}, name), line_plot("b", {name: [(0, 1)]}, name, name)):
        assert "a\ufffd\ufffd\ufffd<&b" in "".join(ElementTree.fromstring(plot.svg).itertext())


def test_the_command_draws_a_sheet_and_takes_it_back():
    transcripts = SAMPLE / "transcripts" / "open-line.json"
    drawn = cli("analyze", transcripts, "--draw", "25")
    assert (drawn.stdout, "sample.xlsx" in drawn.stderr) == ("", True)
    pd.read_excel("sample.xlsx").assign(asks="Yes", polar="n").to_excel("ann.xlsx", index=False)
    found = json.loads(cli("analyze", transcripts, "--sample", "ann.xlsx", "--json").stdout)
    (polar,) = [row for row in found["estimates"] if (row["by"], row["attribute"]) == ("all", "polar")]
    assert (polar["share"], polar["labelled"], polar["method"]) == (0, 25, "labels alone")
