"""The pages that need a workspace that has run."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from mediadialog.judgements.summary import summarize_ratings
from tests.loopback import serve
from tests.tiny import scope_of
from tests.web.labelling import answer, begin, checked

TALK = """Ann Lee: Why did it shut?
Bo Park: Rust. Did you know?
Ann Lee: No. Is it safe?
Bo Park: It is not, and will not be."""


@pytest.fixture
def page(visit, app):
    return visit(app)


def test_a_workspace_opens_on_its_corpus_with_the_figures_of_its_run(page, app):
    summary = json.loads((app.workspace / "data/results/analysis/summary.json").read_text())
    page.goto("/")
    expect(page.locator(".counts")).to_contain_text(f"{summary['totals']['host_questions']:,} host questions")
    expect(page.locator("main")).not_to_contain_text("Read from the sources")


def test_interview_and_its_endpoint_take_a_workspaces_model(page, app):
    page.goto("/interview")
    page.click("#notes summary")
    page.get_by_label("Your notes").fill("A workspace's model is not sent these.")
    page.click("#about summary")
    page.select_option("[name=model]", "grounded")
    page.set_input_files("#drop input", {"name": "talk.txt", "mimeType": "text/plain", "buffer": TALK.encode()})
    question = page.locator(".question").first.text_content()
    page.get_by_text("Ask this").first.click()
    expect(page.locator("#turns .host p").last).to_have_text(question)
    reply = app.client.post("/api/suggest?name=talk.txt&model=grounded&count=2&date=2021-05-01", content=TALK).json()
    assert (reply["model"], reply["host"], reply["date"]) == ("grounded", "Ann Lee", "2021-05-01")
    assert len(reply["suggestions"]) == 2


def test_rate_is_blind_and_its_judgements_reach_the_summary(page, app):
    begin(page, "first", "/rate")
    questions = page.locator("#questions fieldset:enabled").count()
    answer(page, "1123"[:questions], "3321")
    assert not {"gold", "grounded"} & set(page.locator("#item b").all_text_contents())
    page.keyboard.press("Backspace")
    page.wait_for_url("**key=**")
    page.reload()
    expect(page.locator("#status")).to_contain_text("before")
    assert checked(page) == "3321"[:questions]
    page.select_option("[name=task]", "link")
    expect(page.locator("#status")).to_contain_text("0 of")
    answer(page, "3", "1", "0")
    summary = summarize_ratings(scope_of(app.workspace))
    assert [(row["systems"][1], row["items"]) for row in summary["comparisons"]] == [("gold", 2)] * questions
    assert summary["links"][0]["shares"] == [0.5, 0, 0.5]


def test_another_site_can_neither_post_nor_read(page, app):
    query = "/api/next?task=training&judge=stranger"
    item = httpx.get(app.url + query).json()["item"]
    script = """async ([url, query, item]) => {
        const body = JSON.stringify({item, judge: "stranger", answers: {polar: true}});
        await fetch(url + "/api/judgements", {method: "POST", mode: "no-cors", body}).catch(() => {});
        return fetch(url + query).then((response) => response.text(), () => "blocked");
    }"""
    with serve() as other:
        other.pages["/"] = [(200, {"Content-Type": "text/html"}, "<p>Elsewhere</p>")]
        page.goto(other.url)
        assert page.evaluate(script, [app.url, query, item]) == "blocked"
    assert httpx.get(app.url + query).json()["done"] == 0
