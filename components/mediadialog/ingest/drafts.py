"""The first of two passes: each transcript alone, with what can only be settled across all of them counted."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mediadialog.corpus.records import Heading
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding, Ledger
from mediadialog.ingest.speakers.conduct import Conduct
from mediadialog.ingest.speakers.full_names import complete_names
from mediadialog.ingest.speakers.hosts import Regulars
from mediadialog.ingest.speakers.labels import Words
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.speakers.roles import apply_billing, conduct_of
from mediadialog.ingest.speakers.spellings import Spellings
from mediadialog.ingest.spool import Spool
from mediadialog.ingest.transcript import Removed, Transcript
from mediadialog.ingest.turns import Draft, merge_lines


class Drafted(NamedTuple):
    heading: Heading
    draft: Draft
    conducts: dict[Person, Conduct]
    style: str
    removed: Removed | None


class Drafts:
    def __init__(self, ledger: Ledger, apart: Collection[Words] = ()) -> None:
        self.spellings, self.regulars = Spellings(), Regulars()
        self._ledger, self._apart, self._spool = ledger, apart, Spool[Drafted]()
        self._ids: Counter[str] = Counter()
        self._places: list[int] = []

    def add(self, transcript: Transcript) -> Draft:
        heading = transcript.heading
        while self._ids[heading.id]:
            self._ids[heading.id] += 1
            heading.id = f"{heading.id}~{self._ids[heading.id]}"
            self._ledger.notes["episodes renamed because their id was taken"] += 1
        draft = merge_lines(transcript, self._ledger, self._apart)
        if not draft.runs:
            detail = f"{heading.source}: episode {heading.id} has no speech with a speaker."
            self._ledger.findings.append(Finding("episodes", heading.id, MALFORMED_RECORD, detail))
            return draft
        self._ids[heading.id] = 1
        if transcript.labels == "typed":
            complete_names(draft.people, f"{heading.title or ''}\n{transcript.preamble}")
        apply_billing(transcript.billing, draft.people)
        conducts = conduct_of(draft)
        hosts = self.regulars.count(draft.people, conducts)
        self.spellings.count(len(self._ids), draft.people, hosts, heading.program)
        for kind, count in transcript.removed.counts.items() if transcript.removed else ():
            self._ledger.notes[f"left out: {kind}"] += count
        self._places.append(self._spool.put(Drafted(heading, draft, conducts, transcript.style, transcript.removed)))
        return draft

    def __iter__(self) -> Iterator[Drafted]:
        return map(self._spool.get, self._places)

    def close(self) -> None:
        self._spool.close()
