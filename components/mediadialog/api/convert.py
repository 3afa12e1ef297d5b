"""`mediadialog convert`: any transcript to clean turns."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, Unpack, get_args

from mediadialog.corpus.records import Episode
from mediadialog.ingest import writers
from mediadialog.ingest.explanation import Explanation
from mediadialog.ingest.inputs import Sources
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.readers.convokit import CONVOKIT_FILES
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.writers import TurnRecord
from mediadialog.workspace.destinations import check_destinations, destination
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import note

Format = Literal["jsonl", "csv", "xlsx", "parquet", "convokit"]

# JSON lines under such a name would not open in the program that the name calls for.
_NOT_WRITTEN = (".xls", ".ods", ".tsv", ".doc", ".docx", ".pdf", ".html", ".xml", ".vtt", ".srt", ".gz", ".xz", ".zip")


@documents_options
def convert(
    paths: Sources,
    output: Path | str | IO[str] | None = None,
    *,
    to: Format | None = None,
    speaker_table: Path | str | None = None,
    explain: IO[str] | None = None,
    **options: Unpack[ReadingOptions],
) -> list[TurnRecord] | None:
    """Reads transcripts in any format, and returns their turns or writes them to `output`.

    Args:
        paths: Files, folders or zip archives, or a pandas or Polars frame with a row a turn.
        output: A path, `-` for standard output, or a text stream. Without one, the turns are returned as dictionaries.
        to: The format to write. By default the suffix of `output` decides, or else JSON lines.
        speaker_table: A CSV file to write, with one row a person.
        explain: A text stream, such as `sys.stdout`, that is told how each episode was read.
    """
    reading = Reading(**options)
    target = Path(output) if isinstance(output, str | Path) else None
    to = to or _format_of(target)
    if to not in get_args(Format):
        raise InputError(f"Cannot write '{to}'. Choose {', '.join(get_args(Format))}.")
    if target is None and to not in ("jsonl", "csv"):
        raise InputError(f"{to} cannot be written to the terminal. Name a path with -o.")
    check_destinations(
        [target, speaker_table],
        reading.input_paths(paths),
        replaceable=CONVOKIT_FILES if to == "convokit" else None,
    )

    def tell(explanation: Explanation) -> None:
        print(*explanation.lines(), sep="\n", file=explain)

    episodes = reading.episodes(paths, explain=tell if explain else None)
    columns = writers.with_metadata(reading.metadata_columns)
    turns = list(writers.turn_records(episodes)) if output is None else None
    if target:
        _write_file(episodes, columns, target, to)
    elif output is not None and not isinstance(output, str | Path):
        _write_text(episodes, columns, output, to)
    if speaker_table:
        rows = list(reading.speakers.rows())
        with destination(speaker_table) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
            writers.write_csv(rows, list(rows[0]), stream)
    for line in reading.ledger.summary():
        note(line)
    return turns


def _format_of(target: Path | None) -> Format:
    suffix = target.suffix.lower() if target else ""
    if suffix in _NOT_WRITTEN:
        raise InputError(f"Cannot write a {suffix} file. Name it .jsonl, .csv, .xlsx or .parquet, or give --to.")
    return next((name for name in get_args(Format) if suffix == f".{name}"), "jsonl")


def _write_text(episodes: Iterator[Episode], columns: list[str], stream: IO[str], to: Format) -> None:
    if to == "csv":
        writers.write_csv(writers.turn_records(episodes), columns, stream)
    else:
        writers.write_json_lines(writers.turn_records(episodes), stream)


def _write_file(episodes: Iterator[Episode], columns: list[str], target: Path, to: Format) -> None:
    with destination(target) as draft:
        if to == "parquet":
            writers.write_parquet(episodes, columns, draft)
        elif to == "xlsx":
            writers.write_xlsx(writers.turn_records(episodes), columns, draft)
        elif to == "convokit":
            writers.write_convokit(episodes, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                _write_text(episodes, columns, stream, to)
