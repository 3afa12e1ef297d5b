"""The records of a JSON array or of JSON lines, streamed."""

import io
import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import IO, Any, NamedTuple

from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, MB, File
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, Row, read_rows
from mediadialog.workspace.errors import InputError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DEEPEST_JSON = 64

_HEAD = 1 << 16
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_SEPARATORS = re.compile(r"[\s,]*")
_HALF_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


class Record(NamedTuple):
    place: str
    value: dict[str, Any]


def json_records(file: File) -> Iterator[Record]:
    """The items of a top-level array, or else the top-level objects one after another."""
    with file.open() as stream:
        for number, (line, value) in enumerate(_values(stream, file.name), 1):
            place = f"{file.name}, record {number} (line {line})"
            if not isinstance(value, dict):
                raise InputError(f"{place} is not a JSON object. Each record must be one.")
            yield Record(place, value)


def table_rows(file: File, columns: Columns) -> Iterator[Row]:
    """The rows of a table saved in any format."""
    if file.suffix in TABLE_SUFFIXES or file.suffix == ".txt":
        yield from read_rows(file, columns)
        return
    for place, value in json_records(file):
        if not columns.fits(value):
            raise columns.missing(place, value)
        yield Row(place, columns.pick(value))


def _values(stream: IO[bytes], name: str) -> Iterator[tuple[int, Any]]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig")
    buffer = text.read(_HEAD)
    brackets = re.findall(r"[\[\]{}]", _STRING.sub("", buffer))
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > DEEPEST_JSON:
        raise InputError(f"{name} nests over {DEEPEST_JSON} levels deep, which no transcript does.")
    in_array = buffer.lstrip().startswith("[")
    position, line = buffer.index("[") + 1 if in_array else 0, 1
    decoder = json.JSONDecoder(strict=False)
    while True:
        start = _SEPARATORS.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        if in_array and buffer.startswith("]", start):
            if (buffer[start + 1 :] + text.read(_HEAD)).strip():
                raise InputError(f"{name}, line {line}: more follows the end of the JSON array. Split the file.")
            return
        try:
            value, position = decoder.raw_decode(buffer, start)
        except RecursionError:
            raise InputError(f"{name}, line {line}: the JSON nests too deeply.") from None
        except ValueError as error:
            pending = len(buffer) - start
            if pending <= LARGEST_DOCUMENT and (more := text.read(max(4 * MB, pending))):
                buffer, position = buffer[start:] + more, 0
                continue
            if not pending and not in_array:
                return
            line += buffer.count("\n", start, getattr(error, "pos", start))
            raise InputError(
                f"{name}, line {line}: the JSON is truncated or invalid, or one record is over "
                f"{LARGEST_DOCUMENT // MB} MB ({getattr(error, 'msg', error)}). Export it again."
            ) from None
        if _HALF_CHARACTER.search(buffer, start, position):  # half an emoji cannot be written out again
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        yield line, value
        line += buffer.count("\n", start, position)
