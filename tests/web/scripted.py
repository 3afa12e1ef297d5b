"""The command line with a stand-in for the model, which logs requests. The last turn can hold it up or fail it."""

import json
import threading
import time
from importlib import import_module
from pathlib import Path

from mediadialog.cli import main
from mediadialog.workspace.errors import InputError

_one_at_a_time = threading.Lock()
_SOURCE = {"id": "1", "title": "Cable report", "passage": "Rust in 2019.", "date": None, "url": "https://example.org/a"}


def log(**entry):
    with Path("asked.jsonl").open("a") as file:
        file.write(f"{json.dumps(entry, default=str)}\n")


def suggest_as_ready(episode, *, notes=(), count=3, **options):
    last, result = episode.turns[-1].text, {"host": episode.host, "suggestions": []}
    with _one_at_a_time:
        texts = {Path(path).name: Path(path).read_text() for path in notes}
        log(turns=[turn[:3] for turn in episode.turns], notes=texts, **options)
        for number in range(count + 1):
            while last.startswith("Slowly") and not Path(f"{last}{number}").exists():
                time.sleep(0.02)
            if last.startswith("Fail") and number == 2:
                raise InputError(f"{notes[0]} cannot be read.")
            if number:
                suggestion = {"question": f"Question {number} on {last}?", "kinds": ["polar"], "as_requested": True}
                suggestion |= {"takes_up": last, "reason": "answer", "sources": []}
                from_notes = {"takes_up": _SOURCE["passage"], "reason": "notes", "sources": [_SOURCE]}
                result["suggestions"].append(suggestion | (from_notes if notes and number == 2 else {}))
            yield result


if __name__ == "__main__":
    import_module("mediadialog.api.suggest").suggest_as_ready = suggest_as_ready
    main()
