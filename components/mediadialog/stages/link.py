"""Links dialogs to documents with one linker."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mediadialog.corpus.records import SPLITS, Episode
from mediadialog.corpus.store import read_episodes
from mediadialog.linking.ascent import Ascent
from mediadialog.linking.prior import Prior
from mediadialog.parameters import Parameters, row_of
from mediadialog.retrieval.days import read_days
from mediadialog.retrieval.links import LinksSummary, make_links, read_candidates, readable_text, write_links
from mediadialog.retrieval.own_story import read_own_stories
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, read_json, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, data = row_of(parameters.linkers, name, "linkers"), workspace.data
    documents, checkpoints = data / "index" / "documents.parquet", workspace.state / "checkpoints" / "linkers" / name
    episodes = {split: list(read_episodes(data / "split", split=split)) for split in SPLITS}
    candidates, prior = read_candidates(data / config.links), None
    if candidates and config.model == "pretrained":
        recency = read_json(data / config.links / "summary.json")["recency"]
        prior = Prior(candidates=candidates, recency=recency, days=read_days(documents), same_day=config.oracle)
    links, control, summary = Ascent(
        episodes=episodes,
        candidates={episode: [candidate.document for candidate in some] for episode, some in candidates.items()},
        titles=read_table(documents, ["title"])["title"].to_pylist(),
        keep=parameters.retrieval.documents,
        config=config,
        compute=parameters.compute,
        checkpoints=checkpoints,
        prior=prior,
        own=read_own_stories(data / config.links) if config.oracle else {},
    ).run()
    if rank():
        return
    with atomic_folder(data / "linked" / name) as folder:
        _write(folder, [episode for split in SPLITS for episode in episodes[split]], links, documents, summary)
        if control:
            (folder / "control").mkdir()
            _write(folder / "control", episodes["test"], control, documents, {"protocol": summary["protocol"]})
    with atomic_folder(workspace.result("linkers", name)) as folder:
        write_json(folder / "summary.json", {**summary, "config": config.model_dump()})
    remove(checkpoints)


def _write(
    folder: Path, dialogs: Sequence[Episode], chosen: Mapping[str, list[int]], documents: Path, summary: LinksSummary
) -> None:
    texts = [readable_text(dialog, summary["protocol"]) for dialog in dialogs]
    links = make_links(documents, [chosen[dialog.id] for dialog in dialogs], texts)
    write_links(folder, {dialog.id: linked for dialog, linked in zip(dialogs, links, strict=True)}, summary)
