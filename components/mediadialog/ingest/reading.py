"""From files to episodes with settled speakers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Unpack

from mediadialog.corpus.records import Episode
from mediadialog.ingest.context import Context
from mediadialog.ingest.drafts import Drafts
from mediadialog.ingest.episodes import Finisher
from mediadialog.ingest.explanation import Explanation
from mediadialog.ingest.inputs import FRAME_NAME, Frame, Sources, as_sources, source_paths, storable
from mediadialog.ingest.ledger import UNREADABLE_FILE, Finding, Ledger
from mediadialog.ingest.metadata import Metadata
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.transcripts import read_transcripts
from mediadialog.ingest.selection import without_kinds
from mediadialog.ingest.speakers.overrides import read_overrides
from mediadialog.ingest.speakers.roles import named
from mediadialog.ingest.speakers.table import SpeakerTable
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import progress


class Reading:
    """One reading of some transcripts. The ledger and speaker table fill as episodes are taken."""

    def __init__(self, **options: Unpack[ReadingOptions]) -> None:
        if isinstance(host := options.get("hosts"), str):
            options["hosts"] = [host]
        self.options, self.ledger, self.speakers = options, Ledger(), SpeakerTable()
        self.metadata_columns: dict[str, None] = {}
        self._context = Context(options, self.ledger)

    def input_paths(self, sources: Sources) -> list[Path]:
        """Everything that this reading opens, so that no output replaces it."""
        own = (self.options.get("speakers"), self.options.get("metadata"))
        return [*source_paths(sources), *(Path(path) for path in own if path)]

    def episodes(
        self, sources: Sources, *, explain: Callable[[Explanation], None] | None = None, lists_doubts: bool = False
    ) -> Iterator[Episode]:
        """Reads every file now, so that bad input fails before anything is written.

        With `lists_doubts`, a file that was not understood is listed even when it was named, and not in a folder.
        """
        overrides = read_overrides(self.options.get("speakers"))
        self.speakers.user_columns = overrides.columns
        with ExitStack() as on_failure:
            drafts = on_failure.enter_context(closing(Drafts(self.ledger, overrides.apart)))
            set_aside = self._draft(as_sources(sources), drafts, lists_doubts)
            on_failure.pop_all()
        drafts.spellings.settle(keep=overrides.pinned)
        finisher = Finisher(self._context, drafts, overrides, self.speakers)
        return without_kinds(finisher.episodes(set_aside, explain), self.options.get("without") or (), self.ledger)

    def _draft(self, sources: Sequence[Path | Frame], drafts: Drafts, lists_doubts: bool) -> set[str]:
        """Returns the sources whose drafts are to be left out."""
        metadata = Metadata(self.options.get("date_order"))
        table = File.at(Path(path)) if (path := self.options.get("metadata")) else None
        if table:
            metadata.read(table)
        unmatched, names = set(self.options.get("hosts") or ()), Counter[str]()
        dates: defaultdict[str, set[str | None]] = defaultdict(set)
        transcripts = read_transcripts(sources, self._context, metadata, lists_doubts=lists_doubts)
        for transcript in progress(transcripts, "Reading", unit="episodes"):
            heading = transcript.heading
            metadata.describe(heading)
            self.metadata_columns |= dict.fromkeys(heading.metadata)
            if people := drafts.add(transcript).people:
                dates[heading.source].add(heading.unreadable_date)
            if unmatched:
                unmatched -= {host for host in unmatched if named(host, people)}
                names.update(person.name for person in people)
        given = [storable(str(source)) if isinstance(source, Path) else FRAME_NAME for source in sources]
        set_aside = self._with_ambiguous_dates(dates, given)
        if dates.keys() <= set_aside and not (lists_doubts and self.ledger.doubted_files):
            causes = [f.detail for f in self.ledger.findings if f.table in ("files", "episodes")][:5]
            raise InputError(" ".join([f"No transcript was found in {', '.join(given)}.", *causes]))
        if unmatched and names:
            speakers = ", ".join(name for name, _ in names.most_common(12))
            raise InputError(f"The host '{min(unmatched)}' matches no single speaker. They include: {speakers}.")
        if table and dates and not metadata.joins(table.name):
            raise InputError(f"No row of {table.name} matches an episode. Name each by its file, such as {min(dates)}.")
        for name, keys in metadata.unused().items():
            if keys:
                self.ledger.notes[f"rows of {name} that match no episode, such as '{keys[0]}'"] = len(keys)
        return set_aside

    def _with_ambiguous_dates(self, dates: dict[str, set[str | None]], given: Sequence[str]) -> set[str]:
        set_aside = set()
        for source, text, error in self._context.dates.unsettled():
            if text in dates.get(source, ()) and source not in set_aside:  # else the metadata has dated it
                if source in given:
                    raise error
                set_aside.add(source)
                self.ledger.findings.append(Finding("files", source, UNREADABLE_FILE, str(error)))
                self.ledger.files_read -= 1
        return set_aside
