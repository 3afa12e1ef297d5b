import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, sync_playwright

from mediadialog.workspace.processes import child_process, scripts_folder
from tests.tiny import ROOT, copy_workspace


@contextmanager
def running(workspace, *, fluent=False, **options):
    program = [sys.executable, ROOT / "tests/fluent.py"] if fluent else [scripts_folder() / "mediadialog"]
    command = [*program, "serve", "--port=0"]
    with child_process(command, cwd=workspace, stderr=subprocess.PIPE, text=True, **options) as server:
        server.url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
        yield server


@pytest.fixture
def start():
    return running


@pytest.fixture(scope="module")
def app(finished, tmp_path_factory):
    workspace = copy_workspace(finished, tmp_path_factory.mktemp("app") / "w")
    with running(workspace, fluent=True) as server:
        server.workspace = workspace
        yield server


@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=installed)
        except Error:
            pytest.skip("No browser. Install Chromium, or run `.venv/bin/playwright install chromium`.")
        yield chromium


@pytest.fixture
def page(browser, app):
    """Fails the test on a script error, or on a request to anywhere else."""
    context, faults = browser.new_context(base_url=app.url), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1", "data:", "blob:")) or faults.append(request.url),
    )
    yield page
    context.close()
    assert not faults
