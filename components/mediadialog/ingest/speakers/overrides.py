"""The user's own speaker file, which corrects names and roles and adds columns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mediadialog.corpus.records import Role, SpeakerKind
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.rows import Columns, cell_text, read_rows
from mediadialog.ingest.speakers.labels import read_label
from mediadialog.ingest.speakers.vocabulary import ROLE_WORDS
from mediadialog.workspace.errors import InputError

SPEAKER_COLUMNS = Columns(
    aliases={
        "speaker": ("speaker", "label", "name"),
        "name": ("name", "new name", "rename"),
        "role": ("role",),
        "kind": ("kind",),
        "episode": ("episode",),
    },
    required=("speaker",),
    keep_others=True,
)
# The tables that join speakers to turns and questions have these already.
_RESERVED = {"episodes", "turns", "words", "spellings", "description", "host", "program", "year", "date"}


class Override(NamedTuple):
    name: str | None
    role: Role | None
    kind: SpeakerKind | None
    columns: dict[str, str]


@dataclass
class Overrides:
    rows: dict[tuple[tuple[str, ...], str | None], Override] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    unused: dict[tuple[tuple[str, ...], str | None], str] = field(default_factory=dict)

    def find(self, episode: str, *names: str) -> Override | None:
        """A row for this episode goes before a row for all episodes."""
        if not self.rows:
            return None
        keys = [(read_label(name).words, scope) for scope in (episode, None) for name in names]
        found = [key for key in keys if key in self.rows]
        for key in found:
            self.unused.pop(key, None)
        return self.rows[found[0]] if found else None

    @property
    def pinned(self) -> set[tuple[str, ...]]:
        """Names that the user spelled out, which are never merged into another."""
        return {read_label(row.name).words for row in self.rows.values() if row.name}

    @property
    def apart(self) -> set[tuple[str, ...]]:
        """Labels that are given their own name, and so are no short form of another in their episode."""
        return {words for (words, _), row in self.rows.items() if row.name and read_label(row.name).words == words}


def read_overrides(path: Path | str | None) -> Overrides:
    overrides = Overrides()
    if path is None:
        return overrides
    file = File.at(Path(path))
    with opened(file):
        for row in read_rows(file, SPEAKER_COLUMNS):
            cells = {key: cell_text(value) for key, value in row.cells.items()}
            speaker, name, episode = (cells.pop(key, "") for key in ("speaker", "name", "episode"))
            role, kind = _read_role(cells.pop("kind", ""), cells.pop("role", ""), row.place)
            if not speaker:
                raise InputError(f"{row.place}: the speaker is missing. Name one, or delete the row.")
            if episode and not name and any(cells.values()):
                raise InputError(
                    f"{row.place}: your own columns describe a person in every episode. "
                    "Clear the episode, or give this speaker a name of their own."
                )
            if clash := _RESERVED & cells.keys():
                raise InputError(f"{file.name}: the column name '{clash.pop()}' is taken. Rename it.")
            key, override = ((read_label(speaker).words, episode or None), Override(name or None, role, kind, cells))
            if overrides.rows.setdefault(key, override) != override:
                raise InputError(f"{row.place}: {speaker} is listed twice, differently. Keep one row.")
            overrides.unused[key] = speaker
            overrides.columns += [column for column in cells if column not in overrides.columns]
    return overrides


def _read_role(kind: str, role: str, place: str) -> tuple[Role | None, SpeakerKind | None]:
    for word in (kind, role):
        if word and word.lower() not in ROLE_WORDS:
            raise InputError(f"{place}: '{word}' is no role. Use host, guest, other, reporter, caller or clip.")
    return ROLE_WORDS.get((kind or role).lower(), (None, None))
