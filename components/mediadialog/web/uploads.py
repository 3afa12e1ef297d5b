"""Request bodies, read within a limit."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import HTTPException, Request

from mediadialog.ingest.readers.files import MB
from mediadialog.workspace.errors import InputError, MediaDialogError

LARGEST_UPLOAD = 32 * MB


async def read_body(request: Request) -> bytes:
    too_large = HTTPException(
        413, f"The upload is over {LARGEST_UPLOAD // MB} MB. Use the command line for files of that size."
    )
    if int(request.headers.get("content-length", 0)) > LARGEST_UPLOAD:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_UPLOAD:
            raise too_large
    return bytes(body)


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """The upload under its own name, which tells the readers its format, in a folder that errors do not mention."""
    plain_name = re.sub(r"[^\w. ()-]", "_", name)[-60:].lstrip(". ") or "transcript.txt"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / plain_name
        path.write_bytes(content)
        try:
            yield path
        except InputError as error:
            raise MediaDialogError(str(error).replace(f"{folder}/", "")) from None
