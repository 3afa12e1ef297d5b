"""How a file was read, for `convert --explain`."""

from collections.abc import Iterator
from typing import NamedTuple

from mediadialog.corpus.records import CastMember, Heading
from mediadialog.ingest.transcript import Removed

_MOST_PEOPLE = 40


class Explanation(NamedTuple):
    heading: Heading
    style: str
    cast: list[CastMember]
    removed: Removed

    def lines(self) -> Iterator[str]:
        heading = self.heading
        yield f"{heading.source}: episode {heading.id}, {sum(member.turns for member in self.cast):,} turns"
        yield f"  style: {self.style}"
        known = {"date": heading.date, "title": heading.title, "program": heading.program, **heading.metadata}
        yield from (f"  {name}: {value}" for name, value in known.items() if value)
        yield "  cast:"
        for member in sorted(self.cast, key=lambda member: (member.role != "host", -member.turns))[:_MOST_PEOPLE]:
            part = f"{member.kind or member.role}, {member.turns:,} turn{'s' * (member.turns != 1)}"
            doubt = f" (doubt {member.doubt:.2f})" if member.doubt else ""
            yield f"    {member.speaker}: {part}; {member.reason}{doubt}"
        if len(self.cast) > _MOST_PEOPLE:
            yield f"    and {len(self.cast) - _MOST_PEOPLE:,} more"
        yield "  removed:" if self.removed.counts else "  removed: nothing"
        for kind, count in self.removed.counts.items():
            example = self.removed.examples[kind]
            yield f"    {kind}: {count:,}" + f", such as {example[:80]!r}" * bool(example)
