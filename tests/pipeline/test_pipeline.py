import json
import re

from mediadialog.retrieval.links import read_links
from mediadialog.retrieval.server import data_folder
from mediadialog.workspace.outputs import remove
from tests.tiny import SAMPLE, cli, command, make_workspace, metrics, repro, set_parameters


def test_the_pipeline_reaches_a_self_contained_report(finished):
    figures, page = metrics(finished), (finished / "reports/index.html").read_text()
    assert figures["generators"]["plain"]["perplexity"] < 0.8 * figures["generators"]["base"]["perplexity"]
    low, high = figures["generators"]["grounded"]["intervals"]["perplexity"]
    assert low < figures["generators"]["grounded"]["perplexity"] < high
    assert "model-written fiction" in page
    assert not re.search(r'(?:src|href)="(?:https?:)?//', page)
    assert (finished / "data/curves/plain/plots/metrics/dev_loss.tsv").exists()
    assert not list((finished / ".mediadialog/checkpoints").glob("*/*"))


def test_a_deleted_row_leaves_the_report(workspace):
    set_parameters(
        workspace, "generators={base: {links: none, labels: none, epochs: 0}}", "linkers={}", "role_change={}"
    )
    assert repro(workspace) == {"report", "promote"}
    assert list(metrics(workspace)["generators"]) == ["base"]


def test_an_example_shows_segments_and_the_loss_mask(finished):
    lines = cli("example", "grounded", cwd=finished).stdout.splitlines()
    assert re.search(r"grounding .* no .*News:", lines[2])
    assert {line.split()[1] for line in lines if " YES " in line} == {"host"}


def test_a_local_opensearch_gives_the_embedded_engines_links(workspace):
    embedded = read_links(workspace / "data/retrieved").by_episode
    set_parameters(workspace, "retrieval.engine=opensearch")
    assert repro(workspace, "retrieve") == {"index", "retrieve"}
    served = read_links(workspace / "data/retrieved").by_episode
    remove(data_folder(workspace))
    shared = sum(len(set(links) & set(served[episode])) for episode, links in embedded.items())
    assert shared >= 0.9 * sum(map(len, embedded.values()))


def test_editing_a_held_out_dialogs_targets_changes_none_of_its_causal_links(tmp_path, models, finished):
    from mediadialog.corpus.store import read_episodes

    held_out = {episode.id for episode in read_episodes(finished / "data/split") if episode.split != "train"}
    episodes = [
        episode for path in sorted((SAMPLE / "transcripts").iterdir()) for episode in json.loads(path.read_text())
    ]
    for number, episode in enumerate(episodes):
        if episode["id"] in held_out:
            episode["utt"][8:] = [f"Football and violins, take {number} {n}." for n in range(len(episode["utt"]) - 8)]
    (tmp_path / "edited.json").write_text(json.dumps(episodes))
    edited = make_workspace(
        tmp_path / "w", models, transcripts=[tmp_path / "edited.json"], articles=[SAMPLE / "articles"]
    )
    repro(edited, "retrieve")
    for links, same in (("retrieved", True), ("retrieved-oracle", False)):
        assert (
            read_links(edited / "data" / links).by_episode == read_links(finished / "data" / links).by_episode
        ) == same


def test_bad_data_stops_the_flow_with_the_gates_message(tmp_path, models):
    (tmp_path / "bad.csv").write_text("episode,speaker,text\n" + "".join(f"{n},Ann,Alone.\n" for n in range(5)))
    workspace = make_workspace(tmp_path / "w", models, transcripts=[tmp_path / "bad.csv"])
    done = cli("run", cwd=workspace, status=2)
    assert "mediadialog: validate failed: The data failed its quality gate" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (workspace / "data/valid").exists()


def test_a_workspace_without_git_runs(tmp_path, models):
    workspace = make_workspace(tmp_path / "w", models)
    remove(workspace / ".git")
    cli("attach", cwd=workspace)
    command("dvc", "repro", "parse", cwd=workspace)
    assert (workspace / "data/parsed/turns.parquet").exists()
