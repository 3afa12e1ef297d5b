"""A reply that is sent a JSON line at a time, as slow work gives them."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Generator
from contextlib import closing, suppress

from fastapi.responses import StreamingResponse

from mediadialog.workspace.errors import MediaDialogError


def json_lines(records: Generator[object, None, None]) -> StreamingResponse:
    """A failure is the last line, as `{"error": ...}`. The work stops at its next record once the client has gone."""
    return StreamingResponse(_lines(records), media_type="application/x-ndjson")


async def _lines(records: Generator[object, None, None]) -> AsyncIterator[str]:
    loop, ready, gone = asyncio.get_running_loop(), asyncio.Queue[str | None](), threading.Event()

    def send(line: str | None) -> None:
        with suppress(RuntimeError):  # the app has stopped
            loop.call_soon_threadsafe(ready.put_nowait, line)

    def work() -> None:
        """Runs on by itself, so that a client that has stopped reading keeps nobody waiting for the model."""
        try:
            with closing(records):
                for record in records:
                    if gone.is_set():
                        break
                    send(json.dumps(record))
        except (MediaDialogError, OSError) as error:
            send(json.dumps({"error": str(error)}))
        except Exception:
            send(json.dumps({"error": "The app failed. Its terminal has the details."}))
            raise
        finally:
            send(None)

    threading.Thread(target=work, daemon=True).start()
    try:
        while line := await ready.get():
            yield f"{line}\n"
    finally:
        gone.set()
