"""From the user's choices to a loaded model, with its labeller and its sources."""

import atexit
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mediadialog.corpus.records import Episode
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller
from mediadialog.generation.kinds import QuestionKind
from mediadialog.ingest.context import Context
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.readers.research import read_notes
from mediadialog.parameters import load_parameters
from mediadialog.retrieval.config import LinkProtocol
from mediadialog.suggestion.loaded import Loaded, state_of
from mediadialog.suggestion.records import Suggestion, Writer
from mediadialog.suggestion.research import Notes, WorkspaceArticles
from mediadialog.suggestion.serving import Served, find_served, promoted
from mediadialog.suggestion.suggester import suggestions_for
from mediadialog.suggestion.writers import open_writer
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note

SERVED = "served"

_loaded = Loaded()
atexit.register(_loaded.close)


class Model(NamedTuple):
    name: str
    version: str
    protocol: LinkProtocol
    suggest: Callable[[Episode, Labeller, QuestionKind, int, int], Iterator[Suggestion]]


def row_named(model: str | None, workspace: Path | str | None) -> Served | None:
    """A name on the hub has an owner, so a bare word that is no folder means a workspace's model."""
    if not model or "/" in model:
        return None
    found = Workspace.around(Path(workspace) if workspace else None)
    if found and model in load_parameters(found).generators:
        return find_served(found, model)
    if model != SERVED and Path(model).is_dir():
        return None
    if model != SERVED and not found:
        raise InputError(f"The model '{model}' is no folder. A name on the hub has an owner, as in OWNER/{model}.")
    return find_served(Workspace.find(workspace), None if model == SERVED else model)


def load_labeller(workspace: Workspace | None, row: Served | None) -> Labeller:
    """A workspace's own may know more kinds."""
    served = row or (promoted(workspace) if workspace else None)
    own = (
        served.labeller if served else workspace and workspace.model("classifiers", load_parameters(workspace).labeller)
    )
    folder = own if own and own.exists() else SHIPPED_FOLDER
    return _loaded.get("labeller", state_of([folder]), lambda _: Labeller(folder))


def load_row(workspace: Workspace, row: Served) -> Model:
    from mediadialog.suggestion.row_suggester import RowSuggester  # the default model needs no torch

    suggester = _loaded.get("model", (row, row.version), lambda _: RowSuggester(row))
    articles = None if suggester.generator.config.links == "none" else _articles(workspace, row.documents)

    def suggest(
        episode: Episode, labeller: Labeller, kind: QuestionKind, wanted: int, seed: int
    ) -> Iterator[Suggestion]:
        links = articles.links(episode, " ".join(turn.text for turn in episode.turns)) if articles else []
        return suggester.suggestions_for(episode, links, labeller, kind, wanted, seed)

    return Model(row.name, row.version, suggester.protocol, suggest)


def load_instructed(
    model: str | None, endpoint: str | None, notes: Sequence[Path], workspace: Workspace | None, options: ReadingOptions
) -> Model:
    """The user's notes come before the workspace's articles."""
    research: list[Notes | WorkspaceArticles] = []
    if notes:
        research.append(_loaded.get("notes", (state_of(notes), repr(options)), lambda _: _read(notes, options)))
    if workspace:
        index = served.documents if (served := promoted(workspace)) else workspace.data / "index"
        research += [_articles(workspace, index)] if (index / "summary.json").exists() else []
    files = state_of([Path(model)] if model else [])
    writer = _loaded.get("model", (endpoint, files), lambda _: _open(model, endpoint))

    def suggest(
        episode: Episode, labeller: Labeller, kind: QuestionKind, wanted: int, seed: int
    ) -> Iterator[Suggestion]:
        sources = [source for part in research for source in part.passages(episode)]
        return suggestions_for(episode, sources, writer, labeller, kind, wanted, seed)

    return Model(writer.name, writer.version, "causal", suggest)


def _open(model: str | None, endpoint: str | None) -> Writer:
    if not endpoint:
        return open_writer(model)
    from mediadialog.suggestion.endpoint_writer import EndpointWriter

    return EndpointWriter(endpoint, model)


def _articles(workspace: Workspace, folder: Path) -> WorkspaceArticles:
    return _loaded.get("articles", state_of([folder]), lambda held: WorkspaceArticles(workspace, folder, held))


def _read(paths: Sequence[Path], options: ReadingOptions) -> Notes:
    context = Context(options, Ledger())
    articles = list(read_notes(paths, context))
    if not any(article.text.strip() for article in articles):
        causes = [finding.detail for finding in context.ledger.findings][:5]
        raise InputError(" ".join([f"No notes were found in {', '.join(map(str, paths))}.", *causes]))
    for line in context.ledger.summary():
        note(line)
    return Notes(articles)
