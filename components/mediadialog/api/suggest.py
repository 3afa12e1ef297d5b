"""`mediadialog suggest`: what the host might ask next."""

import datetime
import threading
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from mediadialog.corpus.records import Episode
from mediadialog.generation.kinds import kind_word, parse_kind
from mediadialog.generation.records import StoredGenerator
from mediadialog.ingest.dates import read_date
from mediadialog.ingest.inputs import Paths, as_paths
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.labels import name_words
from mediadialog.suggestion.choice import load_instructed, load_labeller, load_row, row_named
from mediadialog.suggestion.records import Suggestions
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace

MOST_SUGGESTIONS = 20

_one_at_a_time = threading.Lock()


@documents_options
def suggest(
    path: Path | str,
    *,
    host: str | None = None,
    kinds: Sequence[str] = (),
    date: datetime.date | str | None = None,
    count: int = 5,
    model: str | None = None,
    seed: int = 0,
    workspace: Path | str | None = None,
    notes: Paths = (),
    endpoint: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Suggestions:
    """Next questions for the host, each with its kind, the words that it takes up, and its source if it has one.

    The model stays loaded, so later calls are quick.

    Args:
        path: The transcript so far, in any format.
        host: Who asks: a speaker in the transcript, or a host whose manner a workspace's model has learned.
        kinds: Words such as `open`, `polar`, `subjective`, `factual`, `combative` or `friendly`.
        date: The interview's day. Later notes and articles are not used. By default the transcript's date, or today.
        count: How many. Fewer come back if too few of the model's questions pass the checks.
        model: `served` or a row of a workspace's `generators`, a name on the hub, a folder, or the endpoint's name for
            a model. By default a small instruction-tuned model, which is downloaded once.
        seed: Another seed gives other suggestions.
        workspace: Its articles serve as notes. By default the one around the current folder, if any.
        notes: Files or folders of your own research.
        endpoint: The address of an OpenAI-compatible server. The end of the conversation is sent to it.
    """
    row = None if endpoint else row_named(model, workspace)
    episode = read_conversation(path, host, voices=StoredGenerator.read(row.generator).hosts if row else (), **options)
    *_, finished = suggest_as_ready(
        episode,
        kinds=kinds,
        date=date,
        count=count,
        model=model,
        seed=seed,
        workspace=workspace,
        notes=notes,
        endpoint=endpoint,
        **options,
    )
    return finished


def suggest_as_ready(
    episode: Episode,
    *,
    kinds: Sequence[str] = (),
    date: datetime.date | str | None = None,
    count: int = 5,
    model: str | None = None,
    seed: int = 0,
    workspace: Path | str | None = None,
    notes: Paths = (),
    endpoint: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Generator[Suggestions, None, None]:
    """The result as it grows: empty once the model has loaded, then with one more each time. Close it to stop early."""
    if not 1 <= count <= MOST_SUGGESTIONS:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTIONS} suggestions (got {count}).")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more (got {seed}).")
    if not episode.turns:
        raise InputError("The conversation is empty. Give at least one turn.")
    day = read_date(date, options.get("date_order"), place="--date")
    if date and day is None:
        raise InputError(f"Cannot read the date '{date}'. Write it as YYYY-MM-DD.")
    episode = replace(episode, date=day or episode.date or datetime.date.today())
    paths = as_paths(notes)
    found = Workspace.find(workspace) if workspace else Workspace.around()
    row = None if endpoint else row_named(model, workspace)
    if row and paths:
        raise InputError(f"The model {row.name} reads its workspace's articles, and no notes. Drop --notes or --model.")
    with _one_at_a_time:
        labeller = load_labeller(found, row)
        kind = parse_kind([kinds] if isinstance(kinds, str) else kinds, labeller.card.kinds)
        loaded = load_row(found, row) if found and row else load_instructed(model, endpoint, paths, found, options)
        result = Suggestions(
            model=loaded.name,
            version=loaded.version,
            protocol=loaded.protocol,
            host=episode.host,
            date=str(episode.date),
            requested=[kind_word(*wanted) for wanted in kind.items()],
            suggestions=[],
        )
        yield result
        for suggestion in loaded.suggest(episode, labeller, kind, count, seed):
            result = result | {"suggestions": [*result["suggestions"], suggestion]}
            yield result


def read_conversation(
    path: Path | str, host: str | None = None, *, voices: Sequence[str] = (), **options: Unpack[ReadingOptions]
) -> Episode:
    """`host` is a speaker, or one of the `voices` that a model knows, which then speaks the host's turns."""
    episode, *others = Reading(**options).episodes(Path(path))
    if others:
        raise InputError(f"{path} holds {len(others) + 1} conversations. Give the one that is under way.")
    if not host:
        return episode
    voice = next((name for name in voices if name_words(name) == name_words(host)), None)
    if voice and all(name_words(turn.speaker) != name_words(host) for turn in episode.turns):
        return replace(episode, turns=[t._replace(speaker=voice) if t.role == "host" else t for t in episode.turns])
    return next(Reading(**(options | {"hosts": [host]})).episodes(Path(path)))
