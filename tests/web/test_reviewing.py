"""The Analyze page, and the server under slow and broken requests."""

import signal
import socket

import pytest
from playwright.sync_api import expect

from tests.web.talks import MARKUP

TALK = f"""Ann Lee: Why did it shut?
Bo Park: Rust {MARKUP}. Did you know?
Ann Lee: No. Is it safe?
Bo Park: It is not, and will not be.
Cy Dunn: Who will mend it?
Bo Park: We will."""


@pytest.fixture
def page(page):
    page.goto("/analyze")
    page.uncheck("[name=types]")
    return page


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def askers(page):
    return page.locator(".turn.question b")


def test_markup_stays_text_and_hosts_are_set_and_kept_on_back(page):
    name = f"Q&A, {'a very long name ' * 6}#2"
    upload(page, f"{name}.txt", TALK.encode())
    hosts = page.locator("#hosts")
    for speaker, hosting in (("Ann Lee", True), ("Bo Park", True), ("Cy Dunn", False), ("Ann Lee", False)):
        expect(page.locator("#save")).to_be_visible()
        hosts.get_by_label(speaker).set_checked(hosting)
    expect(askers(page)).to_have_text(["Bo Park"])
    hosts.get_by_label("Cy Dunn").check()
    expect(askers(page)).to_have_text(["Bo Park", "Cy Dunn"])
    page.goto("/open")
    page.go_back()
    expect(askers(page)).to_have_text(["Bo Park", "Cy Dunn"])
    expect(page.locator(".turn.question").first).to_contain_text(MARKUP)
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("#save")).to_have_attribute("download", f"{name}-review.html")
    page.reload()
    hosts.get_by_label("Cy Dunn").uncheck()
    expect(askers(page)).to_have_text(["Bo Park"])


def test_wrongly_merged_speakers_are_parted(page):
    upload(page, "talk.txt", f"{TALK}\nAnn Lee: And you?\nPARK: I am his sister.\nAnn Lee: Really?".encode())
    page.get_by_label("Park is Bo Park").uncheck()
    expect(page.locator(".turn", has_text="his sister").locator("b")).to_have_text("Park")


def test_a_file_that_was_mended_can_be_chosen_again(page, tmp_path):
    (path := tmp_path / "talk.txt").write_text("Nobody speaks here.")
    page.set_input_files("#file", path)
    expect(page.get_by_role("alert")).to_contain_text("“Label pattern”")
    expect(page.get_by_label("Label pattern")).to_be_visible()
    assert "--" not in page.get_by_role("alert").text_content()
    assert page.input_value("#file") == ""
    path.write_text(TALK)
    page.set_input_files("#file", path)
    expect(page.locator(".turn")).to_have_count(6)
    path.write_text("Changed since.")
    page.check("[name=types]")
    expect(page.locator("#result")).to_contain_text("the model's reading")

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#timeline img").bounding_box()["width"] > 550
    assert page.locator("#talk + .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_picture_and_an_oversized_upload_are_explained(page, tmp_path):
    upload(page, "photo.webp", bytes(range(256)))
    expect(page.get_by_role("alert")).to_contain_text("photo.webp is a recording or a picture.")
    (tmp_path / "big.txt").write_bytes(b"a" * (33 << 20))
    page.set_input_files("#file", tmp_path / "big.txt")
    expect(page.get_by_role("alert")).to_contain_text("over 32 MB")


def test_a_later_file_takes_the_place_of_a_slow_one(page):
    held = []
    page.route("**/api/analyze?*", lambda route: held.append(route))
    upload(page, "first.txt", b"Nobody speaks here.")
    upload(page, "second.txt", TALK.encode())
    expect(page.locator("#status")).to_contain_text("second.txt: ")
    for route in held:
        route.continue_()
    expect(page.locator("h1")).to_have_text("second")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_stalled_upload_holds_up_neither_other_requests_nor_ctrl_c(start, tmp_path):
    def stalled():
        connection = socket.create_connection(("127.0.0.1", server.client.base_url.port))
        connection.sendall(b"POST /api/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\nAnn:")
        return connection

    with start(tmp_path) as server, stalled():
        with stalled():
            assert server.client.post("/api/analyze?name=a.txt&types=false", content=TALK).json()["speakers"]
        for path in ("/api/nothing", "/api/no/thing", "/api/exchanges", "/api/suggest"):
            assert server.client.get(path).json().keys() == {"error"}
        assert "Drop several" in server.client.get("/overview").text
        server.send_signal(signal.SIGINT)
        server.wait(20)
        assert "Traceback" not in server.said()
