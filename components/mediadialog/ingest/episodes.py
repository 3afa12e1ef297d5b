"""The second of two passes: each draft gets its final names, roles and date."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, fields

from mediadialog.corpus.records import CastMember, Episode, Heading, Turn, append_turn
from mediadialog.ingest.context import Context
from mediadialog.ingest.drafts import Drafted, Drafts
from mediadialog.ingest.explanation import Explanation
from mediadialog.ingest.speakers.overrides import Overrides
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.speakers.roles import assign_roles
from mediadialog.ingest.speakers.table import SpeakerTable
from mediadialog.ingest.transcript import Removed

_HEADING_FIELDS = [field.name for field in fields(Heading)]


@dataclass
class Finisher:
    context: Context
    drafts: Drafts
    overrides: Overrides
    speakers: SpeakerTable

    def episodes(self, set_aside: Collection[str], explain: Callable[[Explanation], None] | None) -> Iterator[Episode]:
        with closing(self.drafts):
            for drafted in self.drafts:
                if drafted.heading.source in set_aside:
                    continue
                episode = self._finish(drafted)
                if explain:
                    removed = drafted.removed or Removed()
                    if drafted.draft.notes_removed:
                        removed.add("sound notes", "", drafted.draft.notes_removed)
                    explain(Explanation(drafted.heading, drafted.style, episode.cast, removed))
                yield episode
        if unused := list(self.overrides.unused.values()):
            self.context.ledger.notes[f"rows of the speaker file that match nobody, such as '{unused[0]}'"] = len(
                unused
            )

    def _finish(self, drafted: Drafted) -> Episode:
        heading, draft, notes = drafted.heading, drafted.draft, self.context.ledger.notes
        if heading.unreadable_date and not self.context.dates.complete(heading):
            notes["episodes left undated, since day and month could be either way round (see --date-order)"] += 1
        notes["episodes whose date could not be read"] += heading.unreadable_date is not None

        usual = self.drafts.spellings.usual_names(draft.people, heading.program, [run[2] for run in draft.runs])
        found = {
            person: self.overrides.find(heading.id, person.name, usual[person], person.as_labelled or person.name)
            for person in draft.people
        }
        for person, override in found.items():
            if override and override.role:
                person.role, person.kind = override.role, override.kind
                person.reason, person.doubt = "in your speaker file", 0
        roles_from = assign_roles(
            draft, self.context.options.get("hosts") or (), drafted.conducts, self.drafts.regulars
        )
        notes["episodes whose host was inferred"] += roles_from == "inferred"

        names = {person: (override and override.name) or usual[person] for person, override in found.items()}
        turns: list[Turn] = []
        for person, is_clip, text, start, end, lines, seconds in draft.runs:
            turn = Turn(names[person], person.role or "guest", text, person.kind, start, end, lines, seconds)
            append_turn(turns, turn._replace(role="other", kind="clip") if is_clip and person.heard_live else turn)
        for person, override in found.items():
            self.speakers.add(names[person], person, override.columns if override else {})
        values = {name: getattr(heading, name) for name in _HEADING_FIELDS}
        return Episode(**values, turns=turns, roles_from=roles_from, cast=_cast(names, turns))


def _cast(names: dict[Person, str], turns: list[Turn]) -> list[CastMember]:
    counts = Counter([turn.speaker for turn in turns])
    return [
        CastMember(name, p.role or "guest", p.kind, counts.pop(name), p.reason or _plain_reason(p), p.doubt)
        for p, name in names.items()
        if name in counts
    ]


def _plain_reason(person: Person) -> str:
    return "labelled so" if person.role else "not named as a host"
