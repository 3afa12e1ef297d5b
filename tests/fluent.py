"""The command line with a model that always asks, since no test may rest on what a tiny one happens to sample."""

import itertools

from mediadialog.cli import main
from mediadialog.suggestion.row_suggester import RowSuggester

_sample, _words = RowSuggester.sample, (f"thing{number}" for number in itertools.count())


def asking(*arguments):
    """The model still writes, and each of its replies becomes a question."""
    return [f"{next(_words)} {next(_words)} {next(_words)}?" for _ in _sample(*arguments)]


if __name__ == "__main__":
    RowSuggester.sample = asking
    main()
