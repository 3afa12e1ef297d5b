"""Leaving out reporters, callers or clips."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from mediadialog.corpus.records import Episode, SpeakerKind, Turn, append_turn
from mediadialog.ingest.ledger import Ledger


def without_kinds(episodes: Iterable[Episode], kinds: Collection[SpeakerKind], ledger: Ledger) -> Iterator[Episode]:
    for episode in episodes:
        if not kinds:
            yield episode
            continue
        turns: list[Turn] = []
        for turn in episode.turns:
            if turn.kind in kinds:
                ledger.notes[f"{turn.kind} turns left out"] += 1
            else:
                append_turn(turns, turn)
        if turns:
            yield replace(episode, turns=turns)
