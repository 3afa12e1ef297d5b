import json
import os
import re
import shutil
import sys
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import Error, expect, sync_playwright

from mediadialog.workspace.processes import child_process, scripts_folder
from tests.loopback import wait_until
from tests.tiny import ROOT, copy_workspace
from tests.web import talks

expect.set_options(timeout=60_000)


@contextmanager
def running(folder, *arguments, script=None, studies=None, env=None):
    """The server has its `url`, a `client`, the folder of its `studies`, and what it has `said`."""
    program = [sys.executable, ROOT / "tests" / script] if script else [scripts_folder() / "mediadialog"]
    studies = Path(studies or f"{folder}-studies")
    env = os.environ | {"MEDIADIALOG_STUDIES": str(studies), "MEDIADIALOG_CACHE": f"{studies}-cache"} | (env or {})
    with (
        tempfile.NamedTemporaryFile() as log,
        child_process([*program, "serve", "--port=0", *arguments], cwd=folder, stderr=log, env=env) as server,
    ):
        server.said, server.studies = Path(log.name).read_text, studies
        wait_until(lambda: "\n" in server.said())
        server.url = re.search(r"http://[\d.:]+|$", server.said())[0] or pytest.fail(server.said())
        with httpx.Client(base_url=server.url, timeout=120) as server.client:
            yield server


@pytest.fixture
def start():
    return running


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """Outside any workspace."""
    (folder := tmp_path_factory.mktemp("shared") / "here").mkdir()
    with running(folder) as server:
        yield server
        assert "Traceback" not in server.said()


@pytest.fixture
def study(shared):
    """The small interviews as a study of this test's own, open in the shared server."""
    batch, client = uuid.uuid4().hex, shared.client
    for name, text in (talks.files() | {".unique": batch}).items():
        name = name.replace(".unique", f"{batch}.png")
        client.post("/api/uploads", params={"batch": batch, "name": name}, content=text).raise_for_status()
    client.post("/api/study", params={"batch": batch}).raise_for_status()
    client.get("/api/exchanges").raise_for_status()
    (root,) = (path.parents[1] for path in shared.studies.glob(f"*/transcripts/{batch}.png"))
    export = root / "validation/annotations.jsonl"

    def labels():
        return [json.loads(line) for line in export.read_text().splitlines()]

    return SimpleNamespace(client=client, root=root, export=export, labels=labels)


@pytest.fixture(scope="module")
def app(finished, tmp_path_factory):
    workspace = copy_workspace(finished, tmp_path_factory.mktemp("app") / "w")
    with running(workspace, script="fluent.py") as server:
        server.workspace = workspace
        yield server


@pytest.fixture(scope="module")
def browser():
    """Not for the session, since Playwright's event loop would be in the way of other tests' own."""
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=installed)
        except Error:
            pytest.skip("No browser. Install Chromium, or run `.venv/bin/playwright install chromium`.")
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a server as a new visitor. Fails the test on a script error, run markup, or a request to anywhere else."""
    pages, faults, local = [], [], ("http://127.0.0.1", "data:", "blob:")

    def watch(request):
        if not request.url.startswith(local) or request.url.endswith("/x"):
            faults.append(request.url)

    def new_page(server):
        pages.append(page := browser.new_context(base_url=server.url).new_page())
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", watch)
        return page

    yield new_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def page(visit, shared):
    return visit(shared)
