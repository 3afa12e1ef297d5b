"""Overview, Exchanges and People."""

import csv
import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

import mediadialog
from mediadialog.ingest.speakers.corrections import Correction, corrected
from tests.web import talks
from tests.web.labelling import label_truly
from tests.web.talks import FORMULA, MARKUP


def total(client, **query):
    return client.get("/api/exchanges", params=query).raise_for_status().json()["total"]


def saved(page, text):
    with page.expect_download() as download:
        page.get_by_role("link", name=text).click()
    return download.value.path().read_text()


@pytest.mark.parametrize(("by", "where"), [("party", []), ("host:year", ["year>2010"]), ("host", ["polar=no"])])
def test_the_pages_give_the_figures_of_the_command(study, tmp_path, by, where):
    label_truly(study.client, "ann", 30)
    study.client.post("/api/people/correct", params={"speaker": "Cy Dunn", "name": "Cyrus Dunn"}).raise_for_status()
    mediadialog.analyze(study=study.root, by=by, where=where, tables=tmp_path, cache=False)
    assert "labels alone" in (tmp_path / "estimates.csv").read_text()
    assert "Cyrus Dunn" in (tmp_path / "questions.csv").read_text()
    for path, name in (("/overview.csv", "estimates.csv"), ("/exchanges.csv", "questions.csv")):
        assert study.client.get(path, params={"by": by, "where": where}).text == (tmp_path / name).read_text()
    rows = study.client.get("/api/exchanges", params={"where": where, "limit": 2, "offset": 1}).json()["rows"]
    listed = list(csv.DictReader((tmp_path / "questions.csv").open()))[1:3]
    assert [(list(row), row["id"]) for row in rows] == [(list(row), row["id"]) for row in listed]


def test_a_figure_leads_to_its_exchanges_and_they_to_their_transcript(page, study):
    page.goto("/")
    expect(page.locator(".faults li")).to_contain_text(["minutes.txt"])
    page.select_option("[name=by]", "party")
    expect(page.locator("#groups tbody th a")).to_have_count(2)
    estimates = list(csv.DictReader(io.StringIO(saved(page, "Export CSV"))))
    assert "&lt;b&gt;Blue" in saved(page, "Export SVG")
    (counted,) = (row["count"] for row in estimates if (row["attribute"], row["group"]) == ("polar", "Red | Gold"))
    page.locator("tr", has_text="Red | Gold").locator(".figure").nth(1).click()
    expect(page.locator("#total b")).to_have_text(counted)
    assert len(saved(page, "Export CSV").splitlines()) == int(counted) + 1

    page.get_by_label("Remove the filter polar=yes").click()
    page.fill("[name=q]", "rust railway")
    page.keyboard.press("Enter")
    expect(page.locator("#total b")).to_have_text("0")
    page.get_by_label("Remove the filter party").click()
    page.reload()
    expect(page.locator(".exchange mark")).to_have_text(["railway", "rust", "railway"])
    page.goto("/exchanges?q=cafe+clinic")
    page.get_by_role("link", name="clinic, 6:30").click()
    expect(page.locator(".turn:target")).to_contain_text("How much money will the clinic cost?")
    expect(page.locator(".turn:target")).to_be_in_viewport()


def test_a_filter_is_added_and_paged_through_by_keyboard_alone(page, study):
    page.goto("/exchanges")
    page.focus("[name=column]")
    page.keyboard.type("year")
    expect(page.get_by_label("Value", exact=True)).to_contain_text("2010")
    for keys in ("from", "2011"):
        page.keyboard.press("Tab")
        page.keyboard.type(keys)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".chip")).to_contain_text("year>=2011")
    found = total(study.client, where="year>=2011")
    page.get_by_role("link", name="Next").press("Enter")
    expect(page.locator(".exchange")).to_have_count(found - 25)


def test_search_takes_words_phrases_and_prefixes_and_nothing_else(study):
    def found(query, **more):
        return total(study.client, q=query, **more)

    assert [found(query) for query in ("RUST", "rus", "rus*", '"found rust"', '"rust found"')] == [8, 0, 8, 8, 0]
    assert [found("rust", side=side) for side in ("question", "answer")] == [0, 8]
    assert [found(query) for query in ("rust OR tax", '"', "question:why", "\0*(", "rust) --'")] == [0, 0, 0, 0, 8]
    assert found("rust", where=["host=nobody"]) == 0
    assert "no column 'colour'" in study.client.get("/api/exchanges?where=colour=red").json()["error"]


def test_markup_and_formulas_stay_text_on_every_page_and_none_is_wider_than_a_phone(page, study):
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("/overview?by=guest", "/exchanges?q=img", "/transcript?episode=bridge", "/people", "/open"):
        page.goto(path)
        assert MARKUP in page.locator("main").text_content() or path == "/open"
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    for name in (f"Ed {MARKUP}", FORMULA):
        page.goto("/people")
        page.get_by_role("link", name=name).click()
        page.get_by_role("link", name="Questions put to them").click()
        expect(page.locator(".reply b").first).to_have_text(name)
    for path in ("/exchanges.csv", "/people.csv", "/overview.csv?by=guest"):
        cells = [cell for row in csv.reader(io.StringIO(study.client.get(path).text)) for cell in row]
        assert f"'{FORMULA}" in cells
        assert not any(cell.startswith("=") for cell in cells)


def correct(page, speaker, name="", role=""):
    page.goto("/people")
    page.locator("#people").get_by_role("link", name=speaker).click()
    page.fill("[name=name]", name)
    page.select_option("[name=role]", role)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#corrections")).to_be_visible()
    expect(page.locator("#progress")).to_have_count(0)


def test_merging_renaming_and_roles_change_the_figures_and_can_be_undone(page, study):
    everything, before = total(study.client), {path: path.read_bytes() for path in study.root.glob("transcripts/*")}
    correct(page, "Cy Dunn", name="Ann Lee")
    assert total(study.client, where="host=Ann Lee") == everything
    correct(page, "Ann Lee", name="=Anne")
    assert total(study.client, where="host===Anne") == everything
    assert "'=Anne" in (study.root / "speakers.csv").read_text()
    correct(page, "Di Moss", role="caller")
    assert total(study.client, where="guest_kind=caller") == total(study.client, where="guest=Di Moss") > 0
    page.locator("#corrections li", has_text="Cy Dunn").get_by_role("button", name="Undo").click()
    expect(page.locator("#people").get_by_role("link", name="Cy Dunn")).to_be_visible()
    assert before == {path: path.read_bytes() for path in study.root.glob("transcripts/*")}


def test_a_correction_in_one_episode_keeps_the_name_and_the_users_columns():
    general = {"speaker": "T FOX", "name": "Tom Fox", "role": "", "kind": "", "episode": "", "party": "Green"}
    assert corrected([general], Correction("Tom Fox", role="host", episode="e1"), ["T Fox"]) == [
        general,
        {"speaker": "T FOX", "name": "Tom Fox", "role": "host", "kind": "", "episode": "e1"},
    ]


def test_a_page_waits_while_the_study_is_read(visit, start, tmp_path):
    with start(tmp_path, talks.write(tmp_path / "talks"), script="web/held_up.py") as server:
        (page := visit(server)).goto("/exchanges?q=rust")
        expect(page.locator("#progress")).to_have_text("Reading: 8.")
        (tmp_path / "go").touch()
        expect(page.locator("#total b")).to_have_text("8")


def test_a_dropped_zip_that_fails_names_the_control_that_mends_it(page, shared):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in talks.files().items():
            archive.writestr(name, text.replace("speaker,role,start,text", "speaker,role,start,zzz"))
    page.goto("/open")
    page.set_input_files("#file", {"name": "talks.zip", "mimeType": "application/zip", "buffer": packed.getvalue()})
    expect(page.locator("h1")).to_have_text("talks.zip")
    expect(page.locator("main")).to_contain_text("“Text column”")
    page.fill("[name=text_column]", "zzz")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator(".counts")).to_contain_text("8 episodes")
    assert re.search(r"kept in .*talks-", shared.said())
