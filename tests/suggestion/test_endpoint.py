import json
import subprocess
from contextlib import suppress

import httpx
import pytest
from platformdirs import user_cache_path

import mediadialog
from benchmarks.gguf_file import write_gguf
from mediadialog.suggestion.endpoint_writer import EndpointWriter
from mediadialog.suggestion.records import Prompt
from mediadialog.workspace.conda import install_once
from mediadialog.workspace.processes import child_process, free_port
from tests.loopback import serve, wait_until

QUESTION = "Who will pay to replace the 12 pumps?"


def offering(*names):
    return json.dumps({"data": [{"id": name} for name in names]})


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_a_server_writes_and_gets_only_the_key_meant_for_it(talk, monkeypatch, path):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another")
    with serve() as site:
        reply = json.dumps({"choices": [{"message": {"content": f'"{QUESTION}"'}}]})
        site.pages |= {"/v1/models": offering("tiny"), "/v1/chat/completions": reply}
        result = mediadialog.suggest(talk, endpoint=site.url + path, count=1)
        assert (result["model"], result["suggestions"][0]["question"]) == ("tiny", QUESTION)
        assert not any("Authorization" in headers for *_, headers in site.requests)
        monkeypatch.setenv("MEDIADIALOG_API_KEY", "secret")
        mediadialog.suggest(talk, endpoint=site.url + path, count=1)
        assert site.requests[-1][2]["Authorization"] == "Bearer secret"


@pytest.mark.parametrize(
    ("models", "reply", "cause", "status"),
    [
        (offering("a", "b"), "", "--model: a, b", 2),
        ("<html>", "", "OpenAI's API", 3),
        (offering("a"), "{}", "OpenAI's API", 3),
        (offering("a"), [(401, {}, "")], "MEDIADIALOG_API_KEY", 3),
        (offering("a"), [(307, {"Location": "/elsewhere"}, "")], "answered 307", 3),
        (offering("a"), [(503, {}, "loading")], "503: loading", 75),
        (offering("a"), [(None, {}, "")], "did not answer", 75),
    ],
)
def test_a_failing_server_is_named_with_the_remedy(talk, models, reply, cause, status):
    with serve() as site:
        site.pages |= {"/v1/models": models, "/v1/chat/completions": reply}
        with pytest.raises(mediadialog.MediaDialogError, match=cause) as failure:
            mediadialog.suggest(talk, endpoint=site.url)
    assert failure.value.status == status


@pytest.mark.slow
def test_llama_cpp_serves_as_an_endpoint(models, talk, monkeypatch, tmp_path):
    prefix = install_once(["llama.cpp * cpu*"], user_cache_path("mediadialog") / "llama.cpp")
    port, model = free_port(), write_gguf(models.llama, tmp_path / "tiny.gguf")
    options = ["--host", "127.0.0.1", "--port", str(port), "--api-key", "secret", "--chat-template", "chatml"]
    # The grammar makes a model with random weights ask.
    grammar = ["--grammar", f'root ::= "{QUESTION}"', "--threads", "1"]
    url = f"http://127.0.0.1:{port}/v1"

    def ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health").is_success

    with child_process([prefix / "bin/llama-server", "-m", model, *options, *grammar], stderr=subprocess.STDOUT):
        wait_until(ready)
        with pytest.raises(mediadialog.MediaDialogError, match="refuses access"):
            EndpointWriter(url, "tiny").write([Prompt("Ask.")], 0)
        monkeypatch.setenv("MEDIADIALOG_API_KEY", "secret")
        result = mediadialog.suggest(talk, endpoint=url, count=1)
    assert (result["model"], result["suggestions"][0]["question"]) == ("tiny.gguf", QUESTION)
