"""The transcripts in some files, folders and archives."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mediadialog.corpus.records import DateOrder, Line, Transcript
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.convokit import CONVOKIT_FILES, CONVOKIT_MARKERS, read_convokit
from mediadialog.ingest.readers.dialog_corpora import DAILYDIALOG_COMPANION
from mediadialog.ingest.readers.documents import read_document
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.kaggle import KAGGLE_FILES, KAGGLE_MARKERS, read_kaggle
from mediadialog.ingest.readers.walking import Walk

_STORED_MARKERS = {"episodes.parquet", "turns.parquet"}
_STORED_FILES = _STORED_MARKERS | {
    *(f"{table}.parquet" for table in ("speakers", "articles", "findings", "quarantine")),
    *("notes.json", "summary.json"),
}


def read_transcripts(paths: Sequence[Path], ledger: Ledger, order: DateOrder | None = None) -> Iterator[Transcript]:
    def take(files: dict[str, File], names: set[str]) -> dict[str, File]:
        return {name: files.pop(name) for name in names & files.keys()}

    def read_together(files: dict[str, File]) -> Iterator[Transcript]:
        take(files, set(filter(DAILYDIALOG_COMPANION.fullmatch, files)))
        if files.keys() >= KAGGLE_MARKERS:
            yield from read_kaggle(take(files, KAGGLE_FILES), ledger, order)
        if files.keys() >= _STORED_MARKERS and isinstance(folder := files["turns.parquet"].entry.parent, Path):
            take(files, _STORED_FILES)
            yield from _read_stored(folder)
        if files.keys() >= CONVOKIT_MARKERS:
            yield from read_convokit(take(files, CONVOKIT_FILES), order)

    return Walk(ledger, lambda file: read_document(file, ledger, order), read_together).over(paths)


def _read_stored(folder: Path) -> Iterator[Transcript]:
    from mediadialog.corpus.store import read_episodes

    for episode in read_episodes(folder):
        lines = [Line(turn.speaker, turn.text, turn.start, turn.end, turn.role, turn.kind) for turn in episode.turns]
        episode.turns = []
        yield Transcript(episode, lines)
