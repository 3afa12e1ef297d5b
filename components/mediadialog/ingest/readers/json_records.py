"""The records of a JSON array or of JSON lines, streamed."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

import ijson

from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, MB, File
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, Row, read_rows
from mediadialog.workspace.errors import InputError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DEEPEST_JSON = 64

_HALF_CHARACTER = re.compile(rb"\\u[dD][89a-fA-F]")
_NOT_A_NUMBER = re.compile(rb'(?<!\\)": ?(?:NaN|-?Infinity)')
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class Record(NamedTuple):
    place: str
    value: dict[str, Any]


def json_records(file: File) -> Iterator[Record]:
    """The items of a top-level array, or else the top-level objects one after another."""
    with file.open() as stream:
        read = _lines if _is_json_lines(stream) else _streamed
    with file.open() as stream:
        if stream.read(3) != codecs.BOM_UTF8:
            stream.seek(0)
        for place, value in read(stream, file.name):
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


def _is_json_lines(stream: IO[bytes]) -> bool:
    opening = stream.read(1024)
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        opening.decode()  # raises what any other text that is not UTF-8 does
    opening = opening.removeprefix(codecs.BOM_UTF8).lstrip()
    if opening.startswith(b"{"):
        with suppress(ValueError, RecursionError):
            json.loads((opening + stream.readline(LARGEST_DOCUMENT)).partition(b"\n")[0], strict=False)
            return True
    return not opening


def _lines(stream: IO[bytes], name: str) -> Iterator[tuple[str, object]]:
    decode, count = json.JSONDecoder(strict=False).decode, 0
    for number, line in enumerate(iter(lambda: stream.readline(LARGEST_DOCUMENT), b""), 1):
        if line.isspace():
            continue
        place, text = f"{name}, record {(count := count + 1)} (line {number})", line.decode()
        try:
            value = decode(text)
        except RecursionError:
            raise _too_deep(place) from None
        except ValueError as error:
            raise _invalid(place, getattr(error, "msg", error)) from None
        if line.count(b"[") + line.count(b"{") > DEEPEST_JSON and _nests_too_deeply(value):
            raise _too_deep(place)
        if _HALF_CHARACTER.search(line):  # half an emoji cannot be written out again
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        yield place, value


def _nests_too_deeply(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(DEEPEST_JSON):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        level = [item for item in inner if isinstance(item, dict | list)]
    return bool(level)


class _Feed:
    """Counts what the parser takes, and spells Python's NaN and Infinity as JSON does."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.taken = stream, 0

    def read(self, size: int) -> bytes:
        chunk = self._stream.read(size)
        for _ in range(16):  # so that no chunk ends within either
            chunk += self._stream.read(1) if chunk and chunk[-1] in b'\\": Na-Infit' else b""
        self.taken += len(chunk)
        if self.taken > LARGEST_DOCUMENT:
            raise ijson.JSONError("too long")
        return _NOT_A_NUMBER.sub(b'": null', chunk) if b"NaN" in chunk or b"Infinity" in chunk else chunk


def _streamed(stream: IO[bytes], name: str) -> Iterator[tuple[str, object]]:
    feed, builder = _Feed(stream), ijson.ObjectBuilder()
    depth, top, number = 0, 0, 1
    try:
        for event, value in ijson.basic_parse(feed, multiple_values=True, use_float=True):
            if not depth and event == "start_array":
                depth = top = 1
            elif depth == top == 1 and event == "end_array":
                depth = top = 0
            else:
                builder.event(event, value)
                if (depth := depth + _DEPTH.get(event, 0)) > DEEPEST_JSON:
                    raise _too_deep(f"{name}, record {number}")
                if depth == top:
                    yield f"{name}, record {number}", builder.value
                    builder, number, feed.taken = ijson.ObjectBuilder(), number + 1, 0
    except ijson.JSONError as error:
        cause = re.split(r"\\n|\n", str(error))[0].removeprefix("b'").rstrip(".")
        raise _invalid(f"{name}, record {number}", cause) from None


def _too_deep(place: str) -> InputError:
    return InputError(f"{place} nests over {DEEPEST_JSON} levels deep, which no transcript does.")


def _invalid(place: str, cause: object) -> InputError:
    return InputError(
        f"{place}: the JSON is truncated or invalid, or one record is over {LARGEST_DOCUMENT // MB} MB ({cause}). "
        "Export it again, as UTF-8."
    )
