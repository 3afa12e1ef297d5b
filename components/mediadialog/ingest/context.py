"""What every reader is told, and what it reports to."""

import codecs
import re
from typing import get_args

from mediadialog.corpus.records import DateOrder, SpeakerKind
from mediadialog.ingest.episode_dates import EpisodeDates
from mediadialog.ingest.layout.styles import compile_label_pattern
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.errors import ParameterError


class Context:
    def __init__(self, options: ReadingOptions, ledger: Ledger) -> None:
        _check(options)
        self.options, self.ledger = options, ledger
        self.dates = EpisodeDates(options.get("date_order"))
        pattern = options.get("label_pattern")
        self.label_pattern: re.Pattern[str] | None = compile_label_pattern(pattern) if pattern else None


def _check(options: ReadingOptions) -> None:
    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    if options.get("date_order") not in (None, *get_args(DateOrder)):
        raise ParameterError(f"The date order is dmy or mdy (got '{options['date_order']}').")
    if kinds := set(options.get("without") or ()) - set(get_args(SpeakerKind)):
        raise ParameterError(f"Cannot leave out '{min(kinds)}'. Choose {', '.join(get_args(SpeakerKind))}.")
    if encoding := options.get("encoding"):
        try:
            codecs.lookup(encoding)
            "a".encode(encoding)
        except (LookupError, ValueError):
            raise ParameterError(f"There is no encoding '{encoding}'. Try utf-8, utf-16 or cp1252.") from None
