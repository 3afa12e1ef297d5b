from pathlib import Path

import polars as pl
import pytest

from mediadialog import MediaDialogError, analyze
from tests.findings.planted import says, share_of, truly_labelled, write_sample


def holds(row, truth):
    return row["low"] <= truth <= row["high"]


def true_share(analysis, word, *conditions):
    return analysis.questions.filter(True, *conditions).select(says(word).mean()).item()


def test_without_a_sample_every_output_says_that_it_is_the_models_reading(corpus):
    analysis = analyze(**corpus, output="a.html", by=["party", "year"])
    tables = analysis.tables()
    assert {
        m for name in ("estimates", "contrasts", "trends", "answers", "shares") for m in tables[name]["method"]
    } == {"model reading"}
    assert share_of(analysis, "combative")["share"] == pytest.approx(analysis.questions["combative"].mean())
    plots = [plot.svg for name, plot in analysis.plots().items() if name != "patterns"]
    assert all("model's reading" in text for text in (*plots, str(analysis), Path("a.html").read_text()))


def test_a_sample_undoes_errors_that_differ_between_groups(corpus):
    analysis = analyze(**corpus, by=["party"], sample=write_sample(corpus, by=["party"]))
    red, blue = (share_of(analysis, "combative", party) for party in ("Red", "Blue"))
    assert red["model_share"] < blue["model_share"]
    assert holds(red, true_share(analysis, "combative", says("Red")))
    assert holds(blue, true_share(analysis, "combative", says("Blue")))
    (contrast,) = [row for row in analysis.contrasts if row["attribute"] == "combative"]
    assert (contrast["group"], contrast["versus"], contrast["method"]) == ("Red", "Blue", "ppi++")
    assert 0.2 < contrast["low"] < 0.4 < contrast["high"]
    assert share_of(analysis, "subjective")["method"] == "model reading"


def test_strata_are_weighted_back_to_the_whole(corpus):
    sheet = truly_labelled(analyze(**corpus, draw=900, by=["party"]).sheet)
    assert sheet.select(says("Red").sum()).item() == 300  # by the square root of a fifth and of four fifths
    # Deleting most of Blue's rows makes the sheet still less like the corpus.
    sheet.filter(says("Red") | (pl.int_range(pl.len()) < 250)).write_csv("sheet.csv")
    analysis = analyze(**corpus, sample="sheet.csv")
    found = share_of(analysis, "combative")
    assert holds(found, true_share(analysis, "combative"))
    assert found["high"] < 0.3


def test_labelling_every_turn_gives_the_true_shares(corpus):
    analysis = analyze(**corpus, by=["party"], sample=write_sample(corpus, 9999, by=["party"]))
    assert share_of(analysis, "combative")["share"] == pytest.approx(true_share(analysis, "combative"))
    assert share_of(analysis, "asks")["share"] == pytest.approx(len(analysis.questions) / 2400)


def test_a_column_labelled_only_part_of_the_way_down_is_still_fully_corrected(corpus):
    sheet = truly_labelled(analyze(**corpus, draw=2400).sheet)
    sheet.with_columns(pl.when(pl.int_range(pl.len()) < 300).then("combative")).write_csv("sheet.csv")
    sheet.head(300).write_csv("top.csv")
    part, top = (share_of(analyze(**corpus, sample=name), "combative") for name in ("sheet.csv", "top.csv"))
    assert part["labelled"] == top["labelled"]
    assert part["share"] == pytest.approx(top["share"], abs=0.01)


def test_a_group_with_few_labels_says_how_many_more_it_needs(corpus):
    analysis = analyze(**corpus, by=["year"], sample=write_sample(corpus, 60))
    rows = [row for row in analysis.estimates if (row["by"], row["attribute"]) == ("year", "combative")]
    assert {row["method"] for row in rows} == {"labels alone", "model reading"}
    assert all(row["more_labels"] >= 20 - row["labelled"] for row in rows)
    assert all(row["high"] - row["low"] > 0.3 for row in rows if row["labelled"])


def test_a_trend_has_the_planted_slope_and_shows_every_year(corpus):
    analysis = analyze(**corpus, output="a.html", by=["year", "month"], sample=write_sample(corpus))
    for trend in (trend for trend in analysis.trends if trend["attribute"] == "polar"):
        assert (trend["method"], len(trend["points"])) == ("ppi++", 30)
        assert 0.01 < trend["low"] < 0.02 < trend["high"] < 0.03
    assert [trend["by"] for trend in analysis.trends if trend["attribute"] == "polar"] == ["year", "month"]
    assert '<th scope="row">2019</th>' in Path("a.html").read_text()


def test_a_cross_has_a_group_for_each_pair_and_compares_within_the_second_column(corpus):
    analysis = analyze(**corpus, by=["party:decade", "party:month"])
    chosen = analysis.questions.filter(party="Red", decade=2000)
    assert share_of(analysis, "polar", "Red : 2000")["count"] == chosen["polar"].sum()
    pairs = {(row["group"], row["versus"]) for row in analysis.contrasts if row["by"] == "party:decade"}
    assert pairs == {(f"Red : {decade}", f"Blue : {decade}") for decade in (1990, 2000, 2010)}
    assert {trend["group"] for trend in analysis.trends} == {"Red", "Blue"}


def test_grouping_by_an_attribute_corrects_who_is_in_the_group_too(corpus):
    sample = write_sample(corpus, 800)
    analysis = analyze(**corpus, by=["combative", "answered"], sample=sample)
    answered = share_of(analysis, "answered", "yes")
    assert holds(answered, 0.4)
    assert answered["model_share"] > answered["high"]
    pressed = {row["group"]: row for row in analysis.answers if row["attribute"] == "followed_up"}
    assert holds(pressed["no"], 0.8 * 0.8)
    assert holds(pressed["yes"], 0.8 * 0.2)
    only = analyze(**corpus, where=["combative=TRUE"], sample=sample)
    assert share_of(only, "answered")["share"] == pytest.approx(answered["share"])
    assert only.questions["combative"].all()
    with pytest.raises(MediaDialogError, match="yes or partly or no"):
        analyze(**corpus, where=["answered=maybe"])


def test_a_column_of_the_users_own_becomes_an_attribute(corpus):
    sheet = pl.read_csv(write_sample(corpus, 200, "money"))
    coin = (pl.int_range(pl.len()) % 2 == 0).alias("coin")
    sheet.with_columns(coin, rare=pl.int_range(pl.len()) < 2).write_csv("sheet.csv")
    analysis = analyze(**corpus, output="a.html", by=["money"], sample="sheet.csv")
    money, coin = analysis.validation["money"], analysis.validation["coin"]
    assert money["cross_validated"]
    assert money["accuracy"] > 0.95
    assert abs(coin["kappa"]) < 0.25
    assert share_of(analysis, "money")["method"] == "ppi++"
    assert holds(share_of(analysis, "money"), 0.3)
    assert holds(share_of(analysis, "coin"), 0.5)
    assert {"money", "money_probability"} <= set(analysis.questions.columns)
    assert any("'rare' is not an attribute yet" in caution for caution in analysis.cautions)
