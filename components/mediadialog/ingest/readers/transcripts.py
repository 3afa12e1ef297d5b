"""The transcripts in some files, folders and archives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mediadialog.ingest.context import Context
from mediadialog.ingest.inputs import FRAME_NAME, Frame
from mediadialog.ingest.metadata import METADATA_NAMES, Metadata
from mediadialog.ingest.readers.convokit import CONVOKIT_FILES, CONVOKIT_MARKERS, read_convokit
from mediadialog.ingest.readers.dialog_corpora import DAILYDIALOG_COMPANION
from mediadialog.ingest.readers.documents import read_document
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.kaggle import KAGGLE_FILES, KAGGLE_MARKERS, read_kaggle
from mediadialog.ingest.readers.turn_tables import transcripts_from_rows, turn_columns
from mediadialog.ingest.readers.walking import Walk
from mediadialog.ingest.transcript import Line, Transcript

_STORED_MARKERS = {"episodes.parquet", "turns.parquet"}
_STORED_FILES = _STORED_MARKERS | {
    *(f"{table}.parquet" for table in ("speakers", "articles", "findings", "quarantine")),
    *("notes.json", "summary.json"),
}


def read_transcripts(
    sources: Sequence[Path | Frame], context: Context, metadata: Metadata, *, lists_doubts: bool = False
) -> Iterator[Transcript]:
    def take(files: dict[str, File], names: set[str]) -> dict[str, File]:
        return {name: files.pop(name) for name in names & files.keys()}

    def read_together(files: dict[str, File]) -> Iterator[Transcript]:
        take(files, set(filter(DAILYDIALOG_COMPANION.fullmatch, files)))
        for table in take(files, set(METADATA_NAMES)).values():
            if not (isinstance(table.entry, Path) and table.entry.resolve() in own):
                metadata.read(replace(table, encoding=None), folder=table.name.rpartition("/")[0] + "/")
        if files.keys() >= KAGGLE_MARKERS:
            yield from read_kaggle(take(files, KAGGLE_FILES), context)
        if files.keys() >= _STORED_MARKERS and isinstance(folder := files["turns.parquet"].entry.parent, Path):
            take(files, _STORED_FILES)
            yield from _read_stored(folder)
        if files.keys() >= CONVOKIT_MARKERS:
            yield from read_convokit(take(files, CONVOKIT_FILES), context.dates)

    options = context.options
    own = [Path(path).resolve() for path in (options.get("speakers"), options.get("metadata")) if path]
    walk = Walk(
        context.ledger, lambda file: read_document(file, context), read_together, options.get("encoding"), lists_doubts
    )
    walk.pass_over(own)
    yield from walk.over([source for source in sources if isinstance(source, Path)])
    for frame in sources:
        if not isinstance(frame, Path):
            yield from _read_frame(frame, context)


def _read_frame(frame: Frame, context: Context) -> Iterator[Transcript]:
    from mediadialog.ingest.readers.arrow_rows import frame_rows  # Arrow is slow to load

    yield from transcripts_from_rows(frame_rows(frame, turn_columns(context)), FRAME_NAME, FRAME_NAME, context)
    context.ledger.files_read += 1


def _read_stored(folder: Path) -> Iterator[Transcript]:
    from mediadialog.corpus.store import read_episodes

    for episode in read_episodes(folder):
        lines = [Line(t.speaker, t.text, t.start, t.end, t.role, t.kind, t.seconds) for t in episode.turns]
        episode.turns = []
        yield Transcript(episode, lines, labels="exact")
