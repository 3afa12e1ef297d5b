import httpx
from playwright.sync_api import expect

from mediadialog.discourse.label_files import read_labels
from mediadialog.judgements.summary import summarize_ratings
from tests.loopback import serve, wait_until
from tests.tiny import scope_of

expect.set_options(timeout=60_000)
MARKUP = "<img src=x onerror=document.title='run'>"
TALK = f"""Ann Lee: Why did it shut?
Bo Park: Rust {MARKUP}. Did you know?
Ann Lee: No. Is it safe?
Bo Park: It is not, and will not be."""


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def test_analyze_shows_markup_as_text_and_lets_the_host_be_corrected(page):
    page.goto("/")
    page.uncheck("#types")  # so that the question mark decides, and not a model
    upload(page, "talk.txt", TALK.encode())
    expect(page.locator(".turn.question b")).to_have_text(["Ann Lee", "Ann Lee"])
    page.select_option("#host", "Bo Park")
    expect(page.locator(".turn.question b")).to_have_text(["Bo Park"])
    expect(page.locator(".turn.question")).to_contain_text(MARKUP)
    assert page.title() != "run"


def test_an_unreadable_or_oversized_upload_is_explained(page):
    page.goto("/analyze")
    upload(page, "photo.txt", bytes(range(256)))
    expect(page.get_by_role("alert")).to_have_text(
        "photo.txt is binary or in an unknown encoding. Export it as UTF-8 text."
    )
    upload(page, "big.txt", b"a" * (33 << 20))
    expect(page.get_by_role("alert")).to_contain_text("over 32 MB")


def test_interview_suggests_questions_that_can_be_asked(page):
    page.goto("/interview")
    page.fill("#conversation", TALK)
    page.select_option("[name=model]", "grounded")
    page.get_by_text("Suggest questions").click()
    question = page.locator(".card p").first.text_content()
    expect(page.locator("#sources li").first).to_be_visible()
    page.get_by_text("Ask this").first.click()
    assert page.input_value("#conversation").endswith(f"\nAnn Lee: {question}\n")


def answer(page, judge, rounds):
    page.fill("[name=judge]", judge)
    page.get_by_text("Start").click()
    for done, keys in enumerate(rounds):
        expect(page.get_by_role("status")).to_contain_text(f"{done} of")
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"{len(rounds)} of")


def test_annotate_by_keyboard_exports_labels_and_shows_kappa(page, app):
    page.goto("/annotate")
    answer(page, "First", ["111", "222"])
    answer(page, "Second", ["121", "212"])
    expect(page.locator("#agreement")).to_contain_text("polar 1.00 (2 shared), subjective -1.00")
    path = app.workspace / "data/labels/annotations.jsonl"
    wait_until(lambda: path.read_text().count("\n") == 4)
    assert [question.label("polar") for question in read_labels([path])] == [True, False]

    page.keyboard.press("Backspace")
    page.keyboard.type("122")
    page.keyboard.press("Enter")
    wait_until(lambda: read_labels([path])[1].answers["polar"] == {"first": False, "second": True})


def test_rate_is_blind_and_its_judgements_reach_the_summary(page, app):
    page.goto("/rate")
    answer(page, "first", ["1123", "3321"])
    assert not {"gold", "grounded"} & set(page.locator("#item b").all_text_contents())
    page.select_option("[name=task]", "link")
    answer(page, "first", ["3", "1"])
    summary = wait_until(
        lambda: (
            (found := summarize_ratings(scope_of(app.workspace)))["links"] and found["links"][0]["items"] == 2 and found
        )
    )
    assert [(row["systems"], row["items"]) for row in summary["comparisons"]] == [(("grounded", "gold"), 2)] * 4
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
