"""The Interview page, outside any workspace, with a stand-in for the model."""

import json

import pytest
from playwright.sync_api import expect

import mediadialog
from tests.tiny import cli
from tests.web.conftest import running

CAPTIONS = """WEBVTT

00:00:01.000 --> 00:00:03.000
<v Ann Lee>Why did it shut?

00:00:03.000 --> 00:00:06.000
<v Bo Park>We found rust.
"""
READ = [("Ann Lee", "Why did it shut?"), ("Bo Park", "We found rust.")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("interview") / "here").mkdir()
    with running(folder, script="web/scripted.py") as server:
        server.folder = folder
        yield server
        assert "Traceback" not in server.said()


@pytest.fixture
def page(visit, server):
    (page := visit(server)).context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/interview")
    return page


def say(page, *turns):
    for text in turns:
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")


def drop(page, selector, name, text):
    script = """([name, text]) => {
        const dropped = new DataTransfer();
        dropped.items.add(new File([text], name));
        return dropped;
    }"""
    page.dispatch_event(selector, "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def expect_turns(page, turns):
    expect(page.locator("#turns p")).to_have_text([text for _, text in turns])
    speakers = page.locator("#turns select").evaluate_all("all => all.map(select => select.value)")
    assert speakers == [speaker for speaker, _ in turns]


def expect_questions(page, about, count=3):
    expect(page.locator(".question")).to_have_text([f"Question {n + 1} on {about}?" for n in range(count)])


def asked(folder):
    return json.loads((folder / "asked.jsonl").read_text().splitlines()[-1])


def test_an_interview_is_driven_by_keyboard_and_survives_leaving_the_page(page, server):
    say(page, "Why?", "<img src=x>")
    expect_questions(page, "<img src=x>")
    expect(page.locator(".card").first).to_contain_text("Takes up the answer: <img src=x>yes or no")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    say(page, "Rust.")
    page.keyboard.press("ArrowRight")
    say(page, "And salt.", "guest: And age.")
    expect_questions(page, "Rust. And salt. And age.")
    turns = [("Host", "Why?"), ("Guest", "<img src=x>"), ("Host", "Question 2 on <img src=x>?")]
    turns += [("Guest", text) for text in ("Rust.", "And salt.", "And age.")]
    seed = asked(server.folder)["seed"]
    page.keyboard.press("Enter")
    expect_questions(page, "Rust. And salt. And age.")
    assert asked(server.folder)["seed"] != seed
    page.keyboard.type("Half typed")
    for leave in (page.reload, lambda: [page.click(f"nav >> text={name}") for name in ("Analyze", "Interview")]):
        leave()
        expect_turns(page, turns)
        expect_questions(page, "Rust. And salt. And age.")
        expect(page.locator("#words")).to_have_value("Half typed")


def test_turns_follow_pasted_captions_and_a_double_click_asks_once(page):
    paste(page, CAPTIONS)
    expect_questions(page, "We found rust.")
    page.locator(".ask").first.dblclick()
    say(page, "In May.")
    expect_turns(page, [*READ, ("Ann Lee", "Question 1 on We found rust.?"), ("Bo Park", "In May.")])
    page.get_by_label("Delete this turn").first.dblclick()
    expect(page.locator("#turns li")).to_have_count(3)
    paste(page, "It was bad: very bad.")
    page.keyboard.press("Enter")
    expect(page.locator("#turns p").last).to_have_text("It was bad: very bad.")


def test_a_later_copy_of_the_transcript_replaces_it_and_a_sequel_follows_it(page):
    drop(page, "#drop", "so far.vtt", CAPTIONS)
    expect_turns(page, READ)
    later = [*READ, ("Ann Lee", "When?"), ("Bo Park", "In May.")]
    paste(page, json.dumps([{"speaker": speaker, "text": text} for speaker, text in later]))
    expect_turns(page, later)
    paste(page, "Bo Park: Did you know? Did you?\nAnn Lee: I had no idea of it at all.")
    expect_turns(page, [*later, ("Bo Park", "Did you know? Did you?"), ("Ann Lee", "I had no idea of it at all.")])
    expect(page.locator("#who summary")).to_contain_text("Taken for the host: Ann Lee")


def test_every_change_is_undone_whole_and_redone(page):
    paste(page, CAPTIONS)
    expect_turns(page, READ)
    page.keyboard.press("ArrowUp")
    say(page, " Much of it.")
    expect_questions(page, "We found rust. Much of it.")
    page.locator("#turns select").last.select_option("Ann Lee")
    page.get_by_label("Delete this turn").first.click()
    page.click("#clear")
    page.focus("#words")
    edited = "We found rust. Much of it."
    for turns in ([("Ann Lee", edited)], [READ[0], ("Ann Lee", edited)], [READ[0], ("Bo Park", edited)], READ, []):
        page.keyboard.press("ControlOrMeta+Z")
        expect_turns(page, turns)
    page.click("#redo")
    expect_turns(page, READ)
    page.locator("#turns p").last.fill("Still being edited")
    page.reload()
    expect_turns(page, [READ[0], ("Bo Park", "Still being edited")])


def test_the_host_and_the_names_can_be_changed_and_are_saved(page, server, tmp_path):
    say(page, "I fix bridges.", "Why?")
    page.get_by_text("Taken for the host").click()
    for field, name in zip(page.get_by_label("Name").all(), ("Bo Park", "Ann Lee"), strict=True):
        field.fill(name)
    page.keyboard.press("Tab")
    page.get_by_label("Ann Lee hosts").check()
    expect(page.locator("#who summary")).to_contain_text("Taken for the host: Ann Lee")
    say(page, "Rust.")
    expect_questions(page, "Rust.")
    turns = [["Bo Park", "guest", "I fix bridges."], ["Ann Lee", "host", "Why?"], ["Bo Park", "guest", "Rust."]]
    assert asked(server.folder)["turns"] == turns
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(tmp_path / "saved.txt")
    assert [[turn[key] for key in ("speaker", "role", "text")] for turn in mediadialog.convert("saved.txt")] == turns


def test_suggestions_appear_one_by_one_and_a_new_turn_cancels_them(page, server):
    say(page, "Why?", "Slowly")
    for number in (0, 1):
        (server.folder / f"Slowly{number}").touch()
    expect_questions(page, "Slowly", 1)
    with page.expect_event("requestfailed"):
        say(page, "And then?")
    expect(page.locator(".card")).to_have_count(0)
    with page.expect_response("**/api/interview?"):
        say(page, "Quickly")
    (server.folder / "Slowly2").touch()  # but not 3, so the model is free only if the first request has stopped
    expect_questions(page, "Quickly")


def test_notes_are_sent_and_kept_and_an_error_leaves_no_suggestion(page, server):
    page.get_by_text("Your notes").first.click()
    drop(page, "#notes .drop", "cables.md", "Rust in 2019.")
    page.get_by_label("Your notes").fill("Ask of the café.")
    page.get_by_label("Tone").select_option(label="challenging")
    expect(page.locator("#notes summary")).to_contain_text("1 file")
    page.reload()
    say(page, "Why?", "Rust.")
    expect_questions(page, "Rust.")
    assert asked(server.folder)["notes"] == {"cables.md": "Rust in 2019.", "Your notes.txt": "Ask of the café."}
    assert asked(server.folder)["kinds"] == ["combative"]
    expect(page.locator(".card").nth(1)).to_contain_text("In your notes, and not yet raised: Rust in 2019.")
    expect(page.locator(".source a")).to_have_attribute("href", "https://example.org/a")
    say(page, "So?", "Fail")
    expect(page.locator("#error")).to_have_text("Your notes.txt cannot be read.")
    expect(page.locator(".card")).to_have_count(0)


@pytest.mark.parametrize("text", ["No speakers here.\nNor here.", '{"speaker": "Ann",\n"text"'])
def test_pasted_text_that_is_no_transcript_stays_and_no_file_is_named(page, text):
    paste(page, text)
    expect(page.locator("#remark")).to_contain_text("The pasted text")
    assert not any(part in page.locator("#remark").text_content() for part in (".txt", ".json"))
    expect(page.locator("#words")).to_have_value(text)


def test_a_second_tab_follows_the_first_and_a_phone_needs_no_sideways_scroll(page):
    (other := page.context.new_page()).set_viewport_size({"width": 360, "height": 700})
    other.goto("/interview")
    say(page, "Why?")
    expect_turns(other, [("Host", "Why?")])
    say(other, "Rust" * 30)
    expect_turns(page, [("Host", "Why?"), ("Guest", "Rust" * 30)])
    expect_questions(other, "Rust" * 30)
    assert other.evaluate("document.documentElement.scrollWidth") == 360


def test_only_the_command_line_chooses_a_server_a_download_or_a_path(start, visit, tmp_path):
    assert "gone.txt does not exist" in cli("serve", "--notes=gone.txt", status=2).stderr
    (tmp_path / "mine.txt").write_text("Mine.")
    options = {"model": "big", "endpoint": "http://me:secret@127.0.0.1:9/v1"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    with start(tmp_path, "--notes=mine.txt", *flags, script="web/scripted.py") as server:
        (page := visit(server)).goto("/interview")
        assert ("big at 127.0.0.1" in page.content(), "secret" in page.content()) == (True, False)
        say(page, "Why?", "Slowly")
        expect(page.locator("#status")).to_contain_text("Loading the model")
        (tmp_path / "Slowly0").touch()
        expect(page.locator("#status")).to_have_text("Writing questions.")
        for number in (1, 2, 3):
            (tmp_path / f"Slowly{number}").touch()
        turns = [{"speaker": "Bo", "role": "guest", "text": "Rust."}]
        reply = server.client.post("/api/interview", json={"turns": turns, "endpoint": "", "notes": {"../a": "Yg=="}})
        assert [len(json.loads(line)["suggestions"]) for line in reply.text.splitlines()] == [0, 1, 2, 3]
        assert (options | {"notes": {"mine.txt": "Mine.", "_a": "b"}}).items() <= asked(tmp_path).items()
        for refused in (
            server.client.post("/api/interview", json={"turns": turns, "model": "some/model"}),
            server.client.post("/api/suggest", params={"model": str(tmp_path)}, content="Host: Why?\nGuest: Rust."),
        ):
            assert (refused.status_code, "--model" in refused.json()["error"]) == (400, True)


def test_the_documented_endpoint_needs_no_workspace(server):
    query = {"name": "talk.vtt", "host": "Bo Park", "kind": "open", "date": "2021-05-01", "count": 2, "seed": 7}
    reply = server.client.post("/api/suggest", params=query, content=CAPTIONS).json()
    assert (reply["host"], len(reply["suggestions"])) == ("Bo Park", 2)
    assert {"kinds": ["open"], "date": "2021-05-01", "seed": 7, "model": None}.items() <= asked(server.folder).items()
    assert server.client.post("/api/interview", json={"turns": []}).status_code == 400
