import json
import re
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from string import ascii_lowercase
from typing import get_args

import httpx
import numpy as np
import pytest
from scipy import stats

import mediadialog
from mediadialog.judgements.archive import Archive
from mediadialog.judgements.exports import export_judgements, export_path, read_export
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import JudgementStore, Task
from mediadialog.judgements.summary import summarize_ratings
from mediadialog.statistics.significance import preference_p_value
from mediadialog.web.answers import as_given
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table, write_table
from tests.loopback import wait_until
from tests.tiny import ROOT, cli, repro, scope_of
from tests.web import talks
from tests.web.labelling import LABELS, judge_one, label_truly


def test_ten_raters_and_a_kill_lose_no_acknowledged_judgement(tmp_path, start):
    workspace = mediadialog.init(tmp_path / "w", transcripts=[talks.write(tmp_path / "talks")])
    acknowledged, enough = set(), threading.Event()

    def rate(number):
        with suppress(httpx.TransportError), httpx.Client(base_url=server.url, timeout=60) as client:
            while True:
                acknowledged.add((judge_one(client, f"rater {number}")["id"], f"rater {number}"))
                if len(acknowledged) >= 100:
                    enough.set()

    with ThreadPoolExecutor(10) as pool, start(workspace) as server:
        raters = [pool.submit(rate, number) for number in range(10)]
        assert enough.wait(120)
        server.kill()
    assert [rater.exception() for rater in raters] == [None] * 10
    with start(workspace) as server:
        server.client.get("/api/study")
        assert acknowledged <= {
            (row["id"], row["labeller"]) for row in read_export(workspace / "data/labels/annotations.jsonl")
        }


def test_ratings_and_labels_reach_the_report_and_never_follow_a_model_to_new_text(workspace, start):
    replies = workspace / "data/results/generators/plain/replies.parquet"
    rows, sides = read_table(replies).to_pydict(), []

    def prefer_gold(item):
        assert not re.search(r'"(plain|gold)"', json.dumps(item))
        sides.append("a" if item["turns"][0] in rows["gold"] else "b")
        return {"history": sides[-1], "fluency": sides[-1], "engagement": "tie"}

    with start(workspace) as server, httpx.Client(base_url=server.url) as client:
        for judge in ascii_lowercase:
            judge_one(client, judge, "pair", prefer_gold, of=["plain", "gold"])
        judge_one(client, "x", "link", {"relevance": "somewhat relevant"}, of=["retrieved"])
        label_truly(client, "checker", 12)
    assert set(sides) == {"a", "b"}
    assert [row["shares"] for row in summarize_ratings(scope_of(workspace))["comparisons"]] == [[0, 1], [0, 1], [0, 0]]
    assert "Nobody has rated" in (workspace / "reports/index.html").read_text()
    assert repro(workspace) == {"analyze", "report"}
    for words in ("plain against gold", "Somewhat relevant", "1 coder (checker)"):
        assert words in (workspace / "reports/index.html").read_text()

    remove(replies)
    write_table(replies, rows | {"reply": [f"{reply} again" for reply in rows["reply"]]})
    summary = summarize_ratings(scope_of(workspace))
    assert (summary["comparisons"], len(summary["links"]), summary["outdated"]) == ([], 1, 26)


@pytest.mark.slow
def test_a_few_new_labels_leave_the_labeller_and_so_the_generators_as_they_are(workspace, start):
    with start(workspace) as server, httpx.Client(base_url=server.url) as client:
        for _ in range(8):
            judge_one(client, "x")
        wait_until(lambda: len(read_export(workspace / "data/labels/annotations.jsonl")) == 8)
    assert {stage for stage in repro(workspace) if stage.startswith("train")} == {
        "train-classifier@default",
        "train-classifier@small",
    }


def test_validation_questions_are_blind_and_never_trained_on(app):
    with httpx.Client(base_url=app.url) as client:
        item = judge_one(client, "v", "validation")
    assert not any("polar" in key for key in item)
    assert (
        wait_until(lambda: read_export(app.workspace / "data/validation/annotations.jsonl"))[0]["question"]
        == item["question"]
    )
    assert not (app.workspace / "data/labels/annotations.jsonl").exists()


def test_an_export_keeps_a_colleagues_rows_and_what_was_corrected_under_the_release(tmp_path):
    path, shown = tmp_path / "annotations.jsonl", {"episode": "e", "history": "", "question": "Why?"}
    for name in ("mine", "theirs", "mine again"):
        store = JudgementStore(tmp_path / f"{name}.sqlite")  # each has no count of its exports yet
        store.record(store.show("training", shown, name), name.split()[0], LABELS)
        export_judgements(path, store, "training")
        path.write_text(path.read_text().replace("true", "false") if name == "mine" else path.read_text())
    assert [(row["labeller"], row["polar"]) for row in read_export(path)] == [("mine", False), ("theirs", True)]


def test_what_the_release_stored_is_listed_and_left_as_it_was(tmp_path):
    with tarfile.open(ROOT / "tests/released/format-1.tar.xz") as released:
        released.extractall(tmp_path, filter="tar")
    (root,) = (path.parent for path in tmp_path.rglob("judgements"))
    exports = {task: export_path(Scope(Workspace(root), [], [], "data/labels"), task) for task in get_args(Task)}
    for task, path in exports.items():
        before = path.read_bytes()
        (judged,), warning = Archive(root, exports).holdings(task)
        assert (warning, path.read_bytes(), bool(as_given(task, judged))) == (None, before, True)
        path.unlink()
        assert Archive(root, exports).holdings(task).judged == [judged]


def test_the_bootstrap_test_matches_the_binomial_distribution():
    margins = np.array([1.0] * 60 + [-1.0] * 40)
    assert preference_p_value(margins, resamples=50_000) == pytest.approx(stats.binom.cdf(25, 50, 0.6), abs=0.005)
    assert preference_p_value(-margins) == preference_p_value(margins)
    assert preference_p_value(np.ones(3)) is None


def test_bad_requests_get_a_clear_error(app):
    with httpx.Client(base_url=app.url, timeout=60) as client:
        item = client.get("/api/next?task=link&judge=x&of=retrieved").json()["item"]
        for response, status, cause in [
            (client.post("/api/analyze", content=b"a" * (33 << 20)), 413, "over 32 MB"),
            (client.post("/api/suggest?name=../../x.txt", content=b"no speakers"), 400, "names no speakers"),
            (client.post("/api/judgements", content=b"{"), 400, "Invalid JSON"),
            (
                client.post("/api/judgements", json={"item": item, "judge": "x", "answers": {"relevance": "meh"}}),
                400,
                "one of irrelevant",
            ),
            (client.get("/api/next?task=pair&judge=x&of=gold&of=gold"), 400, "two different"),
            (client.get("/analyze", headers={"Host": "rebound.example"}), 403, "address"),
            (client.post("/api/analyze", headers={"Origin": "http://other.example"}), 403, "other sites"),
        ]:
            assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_beyond_loopback_needs_a_token(start, tmp_path):
    assert "needs a token" in cli("serve", "--address=0.0.0.0", status=2).stderr
    token = "0123456789abcdef"
    with (
        start(tmp_path, env={"MEDIADIALOG_TOKEN": token}) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        assert [client.get(path).status_code for path in ("/analyze", "/?token=wrong")] == [401, 401]
        assert client.get("/analyze", headers={"Authorization": f"Bearer {token}"}).is_success
        client.get(f"/?token={token}")
        assert "needs a workspace" in client.get("/rate").text
