"""Parsing raw files into a stored corpus, with the ledger beside it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from mediadialog.corpus.store import is_stored_corpus, write_articles, write_episodes
from mediadialog.ingest.inputs import Sources, as_sources
from mediadialog.ingest.ledger import Finding, Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.table import OWN_COLUMNS, SpeakerTable
from mediadialog.workspace.outputs import read_json, write_json
from mediadialog.workspace.tables import read_records, table_from_rows, write_table

_FINDINGS = pa.schema(dict.fromkeys(Finding._fields, pa.string()))


def parse_corpus(
    reading: Reading, transcripts: Sources, articles: Sequence[Path], folder: Path, *, lists_doubts: bool = False
) -> None:
    write_episodes(folder, reading.episodes(transcripts, lists_doubts=lists_doubts))
    write_articles(
        folder / "articles.parquet", read_articles(articles, reading.ledger, reading.options.get("date_order"))
    )
    write_speakers(folder, reading.speakers)
    write_findings(folder / "findings.parquet", reading.ledger.findings)
    write_json(folder / "notes.json", {"files_read": reading.ledger.files_read, "notes": +reading.ledger.notes})


@contextmanager
def stored_corpus(reading: Reading, transcripts: Sources) -> Iterator[Path]:
    """The folder of a stored corpus: the one named, if no option would change it, or else a temporary one."""
    match sources := as_sources(transcripts):
        case [Path() as folder] if is_stored_corpus(folder) and not any(reading.options.values()):
            yield folder
        case _:
            with tempfile.TemporaryDirectory() as scratch:
                parse_corpus(reading, sources, [], Path(scratch))
                yield Path(scratch)


def write_speakers(folder: Path, speakers: SpeakerTable) -> None:
    types = dict.fromkeys((*OWN_COLUMNS, *speakers.user_columns), pa.string()) | {"episodes": pa.int32()}
    write_table(folder / "speakers.parquet", pa.Table.from_pylist(list(speakers.rows()), pa.schema(types)))


def write_findings(path: Path, findings: Sequence[Finding]) -> None:
    write_table(path, table_from_rows(findings, _FINDINGS))


def read_ledger(folder: Path) -> Ledger:
    stored = read_json(folder / "notes.json")
    ledger = Ledger([Finding(**record) for record in read_records(folder / "findings.parquet")])
    ledger.notes.update(stored["notes"])
    ledger.files_read = stored["files_read"]
    return ledger
