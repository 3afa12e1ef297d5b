"""ConvoKit corpus folders."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.episode_dates import EpisodeDates
from mediadialog.ingest.readers.files import LARGEST_TABLE, File
from mediadialog.ingest.readers.headings import make_heading, without_markup
from mediadialog.ingest.readers.json_records import json_records
from mediadialog.ingest.readers.rows import cell_text
from mediadialog.ingest.speakers.vocabulary import ROLE_WORDS
from mediadialog.ingest.transcript import Line, Transcript
from mediadialog.workspace.errors import InputError

CONVOKIT_MARKERS = {"utterances.jsonl", "conversations.json"}
CONVOKIT_FILES = CONVOKIT_MARKERS | {"speakers.json", "users.json", "corpus.json", "index.json"}


def read_convokit(files: Mapping[str, File], dates: EpisodeDates) -> Iterator[Transcript]:
    speakers = _metadata(files.get("speakers.json") or files.get("users.json"))
    conversations = _metadata(files["conversations.json"])
    utterances = files["utterances.jsonl"]
    episodes: dict[str, list[tuple[float, str, str, Line]]] = {}
    for position, (place, record) in enumerate(json_records(utterances)):
        meta = record.get("meta") or {}
        speaker = cell_text(record.get("speaker", record.get("user")))
        if "text" not in record or not speaker or not isinstance(meta, dict):
            raise InputError(f"{place} is not a ConvoKit utterance with a speaker and a text.")
        conversation = cell_text(record.get("conversation_id", record.get("root")))
        # In npr-2p-corpus, conversation ids cross episodes; its metadata has the true episode and order.
        episode, rank = cell_text(meta.get("episode")), read_seconds(meta.get("order"))
        line = _line(speaker, cell_text(record["text"]), speakers.get(speaker, {}) | meta)
        entry = (position if rank is None else rank, cell_text(record.get("id")), conversation, line)
        episodes.setdefault(episode or conversation, []).append(entry)
    for episode, entries in episodes.items():
        entries.sort(key=lambda entry: entry[0])
        _, first, conversation, _ = entries[0]
        fields = conversations.get(first) or conversations.get(conversation, {})
        fields = fields | {"title": without_markup(fields.get("title"))}
        yield Transcript(make_heading(episode, utterances.name, fields, dates), [entry[3] for entry in entries])


def _line(speaker: str, text: str, meta: Mapping[str, Any]) -> Line:
    words = [cell_text(meta.get(key)).lower() for key in ("kind", "role", "type")]
    role, kind = next((ROLE_WORDS[word] for word in words if word in ROLE_WORDS), (None, None))
    name = cell_text(meta.get("name")) or speaker
    name = name.title() if role == "host" and name.islower() else name
    return Line(name, text, read_seconds(meta.get("start")), read_seconds(meta.get("end")), role, kind)


def _metadata(file: File | None) -> dict[str, dict[str, Any]]:
    if file is None:
        return {}
    try:
        entries = json.loads(file.bytes(LARGEST_TABLE))
        return {key: dict(entry.get("meta", entry)) for key, entry in entries.items()}
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise InputError(f"{file.name} is truncated or not ConvoKit metadata. Get a new copy.") from None
