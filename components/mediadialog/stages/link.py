"""Links dialogs to documents with one linker."""

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.store import read_episodes
from mediadialog.linking.ascent import Ascent
from mediadialog.parameters import Parameters, row_of
from mediadialog.retrieval.links import make_links, read_candidates, readable_text, write_links
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, data = row_of(parameters.linkers, name, "linkers"), workspace.data
    documents, checkpoints = data / "index" / "documents.parquet", workspace.state / "checkpoints" / "linkers" / name
    episodes = {split: list(read_episodes(data / "split", split=split)) for split in SPLITS}
    ranking, summary = Ascent(
        episodes=episodes,
        candidates={e: [c.document for c in found] for e, found in read_candidates(data / config.links).items()},
        titles=read_table(documents, ["title"])["title"].to_pylist(),
        keep=parameters.retrieval.documents,
        config=config,
        compute=parameters.compute,
        checkpoints=checkpoints,
    ).run()
    if rank():
        return
    dialogs = [episode for split in SPLITS for episode in episodes[split]]
    texts = [readable_text(dialog, summary["protocol"]) for dialog in dialogs]
    links = make_links(documents, [ranking[dialog.id] for dialog in dialogs], texts)
    with atomic_folder(data / "linked" / name) as folder:
        write_links(folder, {dialog.id: linked for dialog, linked in zip(dialogs, links, strict=True)}, summary)
    with atomic_folder(workspace.result("linkers", name)) as folder:
        write_json(folder / "summary.json", {**summary, "config": config.model_dump()})
    remove(checkpoints)
