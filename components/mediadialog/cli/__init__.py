"""The command line. Results go to standard output; progress and errors go to standard error."""

import atexit
import errno
import gc
import os
import signal
import sys

from mediadialog.workspace.errors import SERVICE_FAILED, MediaDialogError


def main() -> None:
    # Importing torch makes millions of objects that never die, and by default the collector keeps revisiting them.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from mediadialog.cli.app import app

    # Unwinding, where the default is to die on the spot, lets servers stop and drafts be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="mediadialog")
    except MediaDialogError as error:
        _fail(str(error), error.status)
    except Exception as error:
        # Arrow, safetensors and tokenizers each report a full disk with an error of their own.
        if os.strerror(errno.ENOSPC) in str(error):
            _fail("The disk is full, and nothing half-written was kept. Free some space and run again.", SERVICE_FAILED)
        if not (isinstance(error, OSError) and error.filename):
            raise
        _fail(
            f"{error.filename}: {error.strerror}. Choose another path, or correct its permissions.",
            MediaDialogError.status,
        )


def _fail(message: str, status: int) -> None:
    print(f"mediadialog: {message}", file=sys.stderr)
    sys.exit(status)
