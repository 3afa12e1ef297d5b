"""The command line with a labeller that waits until the file `go` exists, as a large study would make it."""

import time
from pathlib import Path

from mediadialog.cli import main
from mediadialog.discourse.labeller import Labeller

_label = Labeller.label_with_states


def waiting(*arguments):
    while not Path("go").exists():
        time.sleep(0.05)
    return _label(*arguments)


if __name__ == "__main__":
    Labeller.label_with_states = waiting
    main()
