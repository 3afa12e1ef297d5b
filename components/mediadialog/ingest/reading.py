"""From files to episodes with settled speakers."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import IO, Unpack

from mediadialog.corpus.records import CastMember, Episode, Heading, RoleSource, Turn, append_turn
from mediadialog.ingest.inputs import Sources, source_paths
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding, Ledger
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.readers.transcripts import read_transcripts
from mediadialog.ingest.selection import without_kinds
from mediadialog.ingest.speakers.labels import name_words, read_label
from mediadialog.ingest.speakers.overrides import Overrides, read_overrides
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.speakers.roles import infer_host
from mediadialog.ingest.speakers.spellings import Spellings
from mediadialog.ingest.speakers.table import SpeakerTable
from mediadialog.ingest.turns import Draft, merge_lines
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import progress

_SPOOL_IN_MEMORY = 64 << 20
_HEADING_FIELDS = [heading_field.name for heading_field in fields(Heading)]


class Reading:
    """One reading of some transcripts. The ledger and speaker table fill as episodes are taken."""

    def __init__(self, **options: Unpack[ReadingOptions]) -> None:
        if unknown := options.keys() - ReadingOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        self.options, self.hosts = options, options.get("hosts") or ()
        self.ledger, self.speakers = Ledger(), SpeakerTable()

    def input_paths(self, sources: Sources) -> list[Path]:
        """Everything that this reading opens, so that no output replaces it."""
        own = (self.options.get("speakers"), self.options.get("metadata"))
        return [*source_paths(sources), *(Path(path) for path in own if path)]

    def episodes(self, sources: Sources) -> Iterator[Episode]:
        """Reads every file now, so that bad input fails before anything is written."""
        overrides, spellings = read_overrides(self.options.get("speakers")), Spellings()
        self.speakers.user_columns = overrides.columns
        # A name's usual spelling is known only at the end, so drafts wait in a private temporary file.
        spool = tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115
        try:
            count = self._draft(source_paths(sources), spool, spellings)
        except BaseException:
            spool.close()
            raise
        spellings.settle(keep=overrides.pinned)
        episodes = self._finish(spool, count, spellings, overrides)
        return without_kinds(episodes, self.options.get("without") or (), self.ledger)

    def _draft(self, paths: list[Path], spool: IO[bytes], spellings: Spellings) -> int:
        ids: Counter[str] = Counter()
        unmatched_hosts, names = set(self.hosts), Counter[str]()
        transcripts = read_transcripts(paths, self.ledger, self.options.get("date_order"))
        for transcript in progress(transcripts, "Reading", unit="episodes"):
            heading = transcript.heading
            while ids[heading.id]:
                ids[heading.id] += 1
                heading.id = f"{heading.id}~{ids[heading.id]}"
                self.ledger.notes["episodes renamed because their id was taken"] += 1
            draft = merge_lines(transcript, self.ledger)
            if not draft.runs:
                detail = f"{heading.source}: episode {heading.id} has no speech with a speaker."
                self.ledger.findings.append(Finding("episodes", heading.id, MALFORMED_RECORD, detail))
                continue
            ids[heading.id] = 1
            spellings.count(len(ids), draft.people)
            if unmatched_hosts:
                unmatched_hosts -= {host for host in unmatched_hosts if _named(host, draft.people)}
                names.update(person.name for person in draft.people)
            pickle.dump((heading, draft), spool, pickle.HIGHEST_PROTOCOL)
        if not ids:
            causes = [f.detail for f in self.ledger.findings if f.table in ("files", "episodes")][:5]
            raise InputError(" ".join([f"No transcript was found in {', '.join(map(str, paths))}.", *causes]))
        if unmatched_hosts:
            speakers = ", ".join(name for name, _ in names.most_common(12))
            raise InputError(f"The host '{min(unmatched_hosts)}' matches no single speaker. They include: {speakers}.")
        return len(ids)

    def _finish(self, spool: IO[bytes], count: int, spellings: Spellings, overrides: Overrides) -> Iterator[Episode]:
        with spool:
            spool.seek(0)
            for _ in range(count):
                heading, draft = pickle.load(spool)
                yield self._settle(heading, draft, spellings, overrides)
        if unused := list(overrides.unused.values()):
            self.ledger.notes[f"rows of the speaker file that match nobody, such as '{unused[0]}'"] = len(unused)

    def _settle(self, heading: Heading, draft: Draft, spellings: Spellings, overrides: Overrides) -> Episode:
        found = {person: overrides.find(heading.id, person.name, spellings.usual(person)) for person in draft.people}
        for person, override in found.items():
            if override and override.role:
                person.role, person.kind = override.role, override.kind
        roles_from = self._assign_host(draft)
        self.ledger.notes["episodes whose host was inferred"] += roles_from == "inferred"
        self.ledger.notes["episodes whose date could not be read"] += heading.unreadable_date is not None

        names = {person: (override and override.name) or spellings.usual(person) for person, override in found.items()}
        turns: list[Turn] = []
        for person, text, start, end, lines, seconds in draft.runs:
            append_turn(
                turns, Turn(names[person], person.role or "guest", text, person.kind, start, end, lines, seconds)
            )
        for person, override in found.items():
            self.speakers.add(names[person], person, override.columns if override else {})
        values = {name: getattr(heading, name) for name in _HEADING_FIELDS}
        counts = Counter((turn.speaker, turn.role, turn.kind) for turn in turns)
        cast = [CastMember(*who, count, roles_from, float(roles_from == "inferred")) for who, count in counts.items()]
        return Episode(**values, turns=turns, roles_from=roles_from, cast=cast)

    def _assign_host(self, draft: Draft) -> RoleSource:
        given = [person for host in self.hosts if (person := _named(host, draft.people))]
        if any(person.role != "host" for person in given):
            for person in draft.people:
                if person in given:
                    person.role, person.kind = "host", None
                elif person.role == "host":
                    person.role = "guest"
            return "given"
        if any(person.role == "host" for person in draft.people):
            return "labels"
        candidates = [person for person in draft.people if person.role is None]
        if len(draft.people) < 2 or not candidates:
            return "none"
        infer_host([(run[0], run[1]) for run in draft.runs], candidates).role = "host"
        return "inferred"


def _named(host: str, people: Sequence[Person]) -> Person | None:
    """The one person whom `host` names in full, or by first name or surname."""
    words = read_label(host).words
    matches = [person for person in people if name_words(host) == name_words(person.name)]
    matches = matches or [person for person in people if person.words == words]
    matches = matches or [person for person in people if words in (person.words[:1], person.words[-1:])]
    return matches[0] if len(matches) == 1 else None
