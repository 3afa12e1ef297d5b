"""Files in folders and archives, with the limits on what is opened.

Archives are read in place and never unpacked, so no member's name can reach the file system.
"""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mediadialog.ingest.inputs import storable
from mediadialog.ingest.readers.decoding import decoded
from mediadialog.workspace.errors import InputError

MB = 1 << 20
LARGEST_DOCUMENT = 64 * MB
LARGEST_TABLE = 2048 * MB
LARGEST_STREAM = 65536 * MB
DEEPEST_FOLDER = 32
DEEPEST_ARCHIVE = 3
_HIGHEST_COMPRESSION = 200
_RECORDINGS = (".mp3", ".m4a", ".mp4", ".mov", ".wav", ".flac", ".ogg", ".webm", ".aac", ".opus", ".mkv")
MEDIA_SUFFIXES = (*_RECORDINGS, ".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic", ".avif", ".tiff", ".bmp")

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_OPENING = 16 * MB
_DAMAGE = (EOFError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, NotImplementedError, gzip.BadGzipFile)


@dataclass(frozen=True)
class File:
    """A file or folder, on disk or in an archive. `id` is its path below what the user named."""

    entry: Path | zipfile.Path
    name: str
    id: str
    depth: int = 0
    archives: int = 0
    encoding: str | None = None

    @classmethod
    def at(cls, path: Path, encoding: str | None = None) -> "File":
        if not path.exists():
            raise InputError(f"{storable(str(path))} does not exist. Check the path.")
        return cls(path, storable(str(path)), "" if path.is_dir() else storable(path.name), encoding=encoding)

    @property
    def _plain_path(self) -> PurePosixPath:
        path = PurePosixPath(self.id or self.entry.name or "transcript")
        return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path

    @property
    def plain_name(self) -> str:
        """The name in lower case, without folders or a compression suffix."""
        return self._plain_path.name.lower()

    @property
    def suffix(self) -> str:
        return self._plain_path.suffix.lower()

    @property
    def stem(self) -> str:
        return str(self._plain_path.with_suffix(""))

    @property
    def size(self) -> int:
        if isinstance(self.entry, Path):
            return self.entry.stat().st_size
        return self.entry.root.getinfo(self.entry.at).file_size

    def children(self) -> list["File"]:
        if self.depth >= DEEPEST_FOLDER:
            raise InputError(f"{self.name}: folders nest over {DEEPEST_FOLDER} deep. Move the files up.")
        entries = {storable(entry.name): entry for entry in self.entry.iterdir() if not _is_clutter(entry.name)}
        return [
            replace(
                self,
                entry=entries[name],
                name=f"{self.name}/{name}",
                id=f"{self.id}/{name}".lstrip("/"),
                depth=self.depth + 1,
            )
            for name in sorted(entries)
        ]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        self.check_size(self.size, LARGEST_STREAM)
        with ExitStack() as stack:
            stream: Any = stack.enter_context(self.entry.open("rb"))
            if decompress := _DECOMPRESSORS.get(PurePosixPath(self.entry.name).suffix.lower()):
                stream = stack.enter_context(decompress(stream))
            yield stream

    @contextmanager
    def as_folder(self) -> Iterator["File"]:
        if self.archives >= DEEPEST_ARCHIVE:
            raise InputError(f"{self.name}: archives nest over {DEEPEST_ARCHIVE} deep. Unpack it first.")
        with self.open() as stream, self._archive(stream, LARGEST_STREAM) as archive:
            inside = self.stem if self.depth else ""
            yield replace(self, entry=zipfile.Path(archive), id=inside, archives=self.archives + 1)

    def bytes(self, limit: int = LARGEST_DOCUMENT) -> bytes:
        self.check_size(self.size, limit)
        with self.open() as stream:
            content = stream.read(limit + 1)
        self.check_size(len(content), limit)
        return content

    def office_document(self, limit: int) -> IO[Any]:
        """An .xlsx or .docx file, which is an archive whose unpacked size counts."""
        content = io.BytesIO(self.bytes(limit))
        self._archive(content, limit).close()
        return content

    def text(self, limit: int = LARGEST_DOCUMENT) -> str:
        return decoded(self.bytes(limit), self.name, self.encoding)[0]

    @contextmanager
    def lines(self, limit: int) -> Iterator[tuple[str, Iterator[str]]]:
        """The opening of a text that may be too large to hold, which decides its encoding, and all its lines."""
        self.check_size(self.size, limit)
        with self.open() as stream:
            opening = stream.read(_OPENING)
        opening = opening[: opening.rfind(b"\n")] if len(opening) == _OPENING else opening
        text, encoding = decoded(opening, self.name, self.encoding)
        with self.open() as stream:
            lines = io.TextIOWrapper(stream, encoding, errors="replace" if self.encoding else "strict")
            yield text, self._limited(lines, limit)

    def _limited(self, stream: IO[str], limit: int) -> Iterator[str]:
        """A compressed file's size shows only as it is read."""
        length = 0
        while line := stream.readline(LARGEST_DOCUMENT + 1):
            self.check_size(len(line), LARGEST_DOCUMENT)
            yield line if length else line.removeprefix("\ufeff")
            self.check_size(length := length + len(line), limit)

    def _archive(self, stream: IO[Any], limit: int) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(stream)
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        self.check_size(unpacked, limit)
        if unpacked > LARGEST_DOCUMENT + _HIGHEST_COMPRESSION * self.size:
            raise InputError(f"{self.name} unpacks to over {_HIGHEST_COMPRESSION} times its size, which no text does.")
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{self.name} is encrypted. Unpack it with its password first.")
        if any(m.filename.startswith("/") or ".." in m.filename.split("/") for m in members):
            raise InputError(f"{self.name} has members with paths outside the archive. Pack it again.")
        return archive

    def check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise InputError(f"{self.name} is over the limit of {limit // MB:,} MB for its format. Split it.")


def _is_clutter(name: str) -> bool:
    """What operating systems and editors leave beside people's files."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


@contextmanager
def opened(file: File) -> Iterator[None]:
    """Turns the ways in which reading fails into messages that name the file."""
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{file.name} is truncated or damaged ({error}). Get a new copy.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file.name} is not UTF-8 text throughout. Save it as UTF-8.") from None
    except csv.Error as error:
        raise InputError(f"{file.name} is not a well-formed table ({error}). Check its quotes.") from None
    except OSError as error:
        raise InputError(f"{file.name} cannot be read: {error.strerror or error}.") from None
