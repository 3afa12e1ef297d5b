"""`mediadialog suggest`: what the host might ask next."""

import atexit
import datetime
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from mediadialog.corpus.records import Episode
from mediadialog.generation.records import StoredGenerator
from mediadialog.ingest.dates import read_date
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.labels import name_words
from mediadialog.suggestion.records import Suggestions
from mediadialog.suggestion.serving import Served, find_served
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace

if TYPE_CHECKING:
    from mediadialog.suggestion.suggester import Suggester

MOST_SUGGESTIONS = 20

_loaded: dict[tuple[Served, str], "Suggester"] = {}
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
    **options: Unpack[ReadingOptions],
) -> Suggestions:
    """Next questions for the host, each with its type and the articles that the model was given.

    The model stays loaded, so later calls are quick.

    Args:
        path: The transcript so far, in any format.
        host: Who asks: a speaker in the transcript, or a host whose manner the model has learned.
        kinds: Words such as `open`, `polar`, `subjective`, `factual`, `combative` or `friendly`.
        date: Only articles from before this day are used. By default the transcript's date, or today.
        count: How many. Fewer come back if the model writes too few distinct questions.
        model: A row of `generators`. By default the best causal one.
        seed: Another seed gives other suggestions.
        workspace: By default, the one around the current folder.
    """
    if not 1 <= count <= MOST_SUGGESTIONS or seed < 0:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTIONS} suggestions, with a seed of 0 or more.")
    day = read_date(date, options.get("date_order"), place="--date")
    if date and day is None:
        raise InputError(f"Cannot read the date '{date}'. Write it as YYYY-MM-DD.")
    found = Workspace.find(workspace)
    served = find_served(found, model)
    episode = _read_conversation(Path(path), host, StoredGenerator.read(served.generator).hosts, options)
    episode = replace(episode, date=day or episode.date or datetime.date.today())
    with _one_at_a_time:
        return load_suggester(found, served).suggest(
            episode, kinds=[kinds] if isinstance(kinds, str) else kinds, count=count, seed=seed
        )


def load_suggester(workspace: Workspace, served: Served) -> "Suggester":
    from mediadialog.suggestion.suggester import Suggester

    key = (served, served.version)
    if key not in _loaded:
        _unload()
        _loaded[key] = Suggester(workspace, served)
    return _loaded[key]


@atexit.register
def _unload() -> None:
    while _loaded:
        _loaded.popitem()[1].close()


def _read_conversation(path: Path, host: str | None, voices: Sequence[str], options: ReadingOptions) -> Episode:
    episode, *others = Reading(**options).episodes(path)
    if others:
        raise InputError(f"{path} holds {len(others) + 1} conversations. Give the one that is under way.")
    if not host:
        return episode
    voice = next((name for name in voices if name_words(name) == name_words(host)), None)
    if voice and all(name_words(turn.speaker) != name_words(host) for turn in episode.turns):
        return replace(episode, turns=[t._replace(speaker=voice) if t.role == "host" else t for t in episode.turns])
    return next(Reading(**(options | {"hosts": [host]})).episodes(path))
