"""Request bodies, read within a limit."""

import re
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from mediadialog.ingest.readers.files import MB
from mediadialog.workspace.errors import InputError, MediaDialogError

LARGEST_UPLOAD = 32 * MB
_LONGEST_NAME = 240  # bytes, within what file systems take


async def body_chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    too_large = HTTPException(
        413, f"The upload is over {limit // MB:,} MB. Use the command line for files of that size."
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk


async def read_body(request: Request) -> bytes:
    return b"".join([chunk async for chunk in body_chunks(request, LARGEST_UPLOAD)])


Body = Annotated[bytes, Depends(read_body)]


def plain_name(name: str) -> str:
    """A file's name that stays in its folder. One that is too long loses the end of its stem."""
    path = Path(re.sub(r"[/\\\x00-\x1f]", "_", name).lstrip(". ") or "transcript.txt")
    suffix = path.suffix[:10]
    return path.stem.encode()[: _LONGEST_NAME - len(suffix.encode())].decode(errors="ignore") + suffix


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """The upload under its own name, which tells the readers its format, in a folder that errors do not mention."""
    with tempfile.TemporaryDirectory() as folder, unmentioned(folder):
        path = Path(folder) / plain_name(name)
        path.write_bytes(content)
        yield path


@contextmanager
def unmentioned(folder: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise MediaDialogError(str(error).replace(f"{folder}/", "")) from None
