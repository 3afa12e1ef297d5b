"""The hub's address is read on import, so each model is asked for in a child, of a stand-in on loopback."""

import json
import os
import subprocess
import sys

import pytest

from tests.loopback import serve

ASK = """
import json, sys, time
from transformers import AutoModel
from mediadialog import MediaDialogError
from mediadialog.training.pretrained import load_model, load_tokenizer

time.sleep = lambda seconds: None  # between the library's own retries
for name in sys.argv[1:]:
    for load in (load_tokenizer, lambda name: load_model(AutoModel, name)):
        try:
            load(name)
        except MediaDialogError as error:
            print(json.dumps([name, error.status, str(error)]))
"""
CASES = {
    "a/gated": ((401, {"X-Error-Code": "GatedRepo"}, ""), 3, "is gated"),
    "a/unknown": ((401, {"X-Error-Code": "RepoNotFound"}, ""), 2, "does not exist"),
    "a/barred": ((403, {}, ""), 3, "refuses access"),
    "a/down": ((503, {}, ""), 75, "is unreachable (503)"),
    "a/cut-off": ((None, {}, ""), 75, "is unreachable"),
    "./no/such/folder": (None, 2, "does not exist"),
}


class Hub(dict):
    def get(self, path, default):
        return next(([answer] for name, (answer, *_) in CASES.items() if name in path), default)


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    with serve() as site:
        site.pages = Hub()
        environment |= {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path_factory.mktemp("hub")), "no_proxy": "*"}
        done = subprocess.run([sys.executable, "-c", ASK, *CASES], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("name", CASES)
def test_the_message_says_why_a_model_cannot_be_had(failures, name):
    _, status, cause = CASES[name]
    found = [(code, message) for model, code, message in failures if model == name]
    assert [(code, cause in message and name in message) for code, message in found] == [(status, True)] * 2, found
