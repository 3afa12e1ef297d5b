from pathlib import Path

import openpyxl
import polars as pl
import pytest

from mediadialog import MediaDialogError, analyze
from mediadialog.findings.measures import BUILT_IN
from tests.findings.planted import read_rows, says, share_of, truly_labelled, write_sample


def test_a_sheet_is_seeded_empty_and_drawn_from_all_host_turns_without_labelling(corpus, labelled_batches):
    first, again, other = (analyze(**corpus, draw=100, seed=seed).sheet for seed in (0, 0, 1))
    assert first.equals(again)
    assert len(set(first["id"]) & set(other["id"])) < 20
    assert first.select(BUILT_IN).null_count().row(0) == (100,) * len(BUILT_IN)
    assert 10 < first.select((~says("asks")).sum()).item() < 35
    assert not labelled_batches


def test_small_groups_share_a_stratum_and_the_strata_add_up(corpus):
    sheet = analyze(**corpus, draw=100, by=["party", "year"]).sheet
    assert dict(sheet["stratum"].value_counts().rows()) == {
        "party=Blue, others (1920 turns)": 67,
        "party=Red, others (480 turns)": 33,
    }


def test_a_workbook_labelled_in_place_is_read_back_and_never_overwritten(corpus):
    truth = truly_labelled(analyze(**corpus, output="sheet.xlsx", draw=120, by=["party"]).sheet)
    with pytest.raises(MediaDialogError, match="has no labels"):
        analyze(**corpus, sample="sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    for name in ("asks", "combative", "answered"):
        for number, value in enumerate(truth[name], 2):
            book["Sample"].cell(number, truth.columns.index(name) + 1, value and value.upper())
    book.save("sheet.xlsx")
    truth.write_csv("plain.csv")
    saved, plain = (analyze(**corpus, sample=name) for name in ("sheet.xlsx", "plain.csv"))
    assert share_of(saved, "combative") == share_of(plain, "combative")
    with pytest.raises(MediaDialogError, match="may hold your labels"):
        analyze(**corpus, output="sheet.xlsx", draw=10)


def test_rows_are_found_by_their_words_when_their_ids_are_gone(corpus):
    sheet = pl.read_csv(write_sample(corpus, 100, by=["party"]))
    retyped = sheet.drop("id", "episode").with_columns(pl.col("question").str.to_uppercase().str.replace(",", " ,"))
    retyped.reverse().write_csv("retyped.csv", separator=";")
    assert analyze(**corpus, sample="retyped.csv").estimates == analyze(**corpus, sample="sheet.csv").estimates
    sheet.drop("stratum").write_csv("unweighted.csv")
    with pytest.raises(MediaDialogError, match="cannot be weighted"):
        analyze(**corpus, sample="unweighted.csv")
    sheet.drop("id").with_columns(pl.col("question") + " Really?").write_csv("other.csv")
    with pytest.raises(MediaDialogError, match="None of the sample's 100"):
        analyze(**corpus, sample="other.csv")


def test_a_further_draw_avoids_labelled_rows_and_both_sheets_count(corpus):
    first = write_sample(corpus, 100, by=["party"])
    second = write_sample(corpus, 150, path="more.csv", sample=first)
    analysis = analyze(**corpus, sample=[first, second])
    assert (analysis.sample["rows"], len(analysis.sample["draws"])) == (250, 2)
    assert share_of(analysis, "combative")["low"] < 0.18 < share_of(analysis, "combative")["high"]


def test_several_labellers_are_compared_and_their_ties_are_split(corpus):
    ann = pl.read_csv(write_sample(corpus, 2400, path="ann.csv"))
    ann.with_columns(combative=pl.when(pl.col("asks") == "yes").then(pl.lit("no"))).write_csv("bo.csv")
    alone, both = (analyze(**corpus, sample=names) for names in ("ann.csv", ["ann.csv", "bo.csv"]))
    assert both.sample["labellers"] == ["ann", "bo"]
    assert [both.validation[name]["labeller_kappa"] for name in ("polar", "combative")] == [1, 0]
    assert share_of(both, "combative")["share"] == pytest.approx(share_of(alone, "combative")["share"] / 2)
    found, questions = alone.validation["combative"], alone.questions
    assert found["tp"] == questions.select((says("combative") & pl.col("combative")).sum()).item()
    assert found["f1"] == pytest.approx(
        2 * found["tp"] / questions.select(says("combative").sum() + pl.col("combative").sum()).item()
    )


def test_rows_of_questions_csv_labelled_by_hand_correct_only_what_was_labelled(corpus):
    analyze(**corpus, tables="out")
    rows = pl.DataFrame(read_rows("out/questions.csv")).sort("id").head(300)
    rows.with_columns(combative=says("combative").cast(pl.String).str.to_titlecase()).write_csv("sample.csv")
    analysis = analyze(**corpus, sample="sample.csv")
    methods = {name: share_of(analysis, name)["method"] for name in ("asks", "combative", "answered")}
    assert methods == {"asks": "model reading", "combative": "ppi++", "answered": "model reading"}
    (old,) = [row for row in analysis.shares if (row["by"], row["measure"]) == ("all", "combative")]
    truth = analysis.questions.select(says("combative").mean()).item()
    assert old["corrected"] == pytest.approx(truth, abs=0.06)
    assert old["corrected_low"] < old["corrected_high"] < old["share"]
    assert "do not check which turns ask" in analysis.methods
    assert "every row for polar" in analysis.cautions[0]


def test_a_sample_of_questions_alone_stands_for_the_questions(corpus):
    questions = analyze(**corpus).questions
    questions.select("history", "question", combative=says("combative")).write_csv("all.csv")
    truth = questions.select(says("combative").mean()).item()
    assert share_of(analyze(**corpus, sample="all.csv"), "combative")["share"] == pytest.approx(truth)


def test_a_sample_never_speaks_for_turns_that_it_could_not_have_held(corpus):
    narrow = write_sample(corpus, 100, where=["year>=2010"])
    assert analyze(**corpus, where=["year>2012"], sample=narrow).sample["rows"] > 50
    with pytest.raises(MediaDialogError, match="drawn only where year>=2010"):
        analyze(**corpus, where=["party=Red"], sample=narrow)
    pl.read_csv(write_sample(corpus, 100, by=["party"])).filter(says("Red")).write_csv("red.csv")
    assert "stand for 480 of the 2,400" in analyze(**corpus, sample="red.csv").cautions[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draw": 0}, "number of rows"),
        ({"draw": 5, "output": "a.html"}, "name it .xlsx or .csv"),
        ({"output": "a.csv"}, "would hold a web page"),
        ({"draw": 5, "tables": "t"}, "only its sheet"),
        ({"by": ["party:nope"]}, "no column 'nope'"),
    ],
)
def test_bad_options_are_refused_before_any_labelling(corpus, labelled_batches, options, message):
    with pytest.raises(MediaDialogError, match=message):
        analyze(**corpus, **options)
    assert not labelled_batches
    assert not list(Path().iterdir())
