"""From dialogs to token sequences: grounding, history, targets.

Where a sequence is cut depends only on earlier tokens and on a fixed budget for the target, never on the
target's own length. So nothing that a model sees for a target depends on that target or on a later turn.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from mediadialog.corpus.records import Turn
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import Dialog, Target
from mediadialog.generation.layouts import Ids, make_layout, requested_label
from mediadialog.training.pretrained import tokenize
from mediadialog.training.sequences import Sequences

CARRIED_TURNS = 5
NO_SPEAKER, GUEST, UNKNOWN_HOST, FIRST_HOST = range(4)
UNSCORED = -1


class Segment(IntEnum):
    GROUNDING = 0
    HOST = 1
    GUEST = 2
    TARGET = 3


@dataclass(frozen=True)
class Encoded:
    """Token columns: `ids`, `segments`, `speakers`, `documents` (from 1), and `targets`, the one it is scored for."""

    sequences: Sequences
    targets: list[Target]


class _Tape:
    """The sequences written so far, as runs of tokens that share a segment, speaker and target."""

    def __init__(self) -> None:
        self.ids, self.runs = array("i"), array("i")
        self.lengths: list[int] = []
        self.targets: list[Target] = []

    def write(
        self, ids: Ids, segment: Segment, speaker: int = NO_SPEAKER, target: int = UNSCORED, document: int = 0
    ) -> None:
        self.ids.extend(ids)
        self.runs.extend((len(ids), segment, speaker, target, document))
        self.lengths[-1] += len(ids)

    def finish(self) -> Encoded:
        sizes, *columns = np.array(self.runs, dtype=np.int32).reshape(-1, 5).T
        tokens = {"ids": np.array(self.ids, dtype=np.int32)}
        tokens |= {
            name: column.repeat(sizes)
            for name, column in zip(("segments", "speakers", "targets", "documents"), columns, strict=True)
        }
        counts = np.zeros((len(self.lengths), 1), dtype=np.int64)
        for target in self.targets:
            counts[target.sequence] += target.end - target.start
        return Encoded(Sequences(tokens, np.array(self.lengths, dtype=np.int64), counts), self.targets)


class Encoder:
    def __init__(self, tokenizer: Any, config: GeneratorConfig, hosts: Sequence[str] = ()) -> None:
        self.tokenizer, self.config, self.hosts = tokenizer, config, list(hosts)
        self.layout = make_layout(tokenizer, config)
        self._host_ids = {host: number for number, host in enumerate(hosts, FIRST_HOST)}
        self._requested = cache(lambda request: tokenize(tokenizer, [requested_label(request)])[0])
        self._whole_dialog = config.history == "dialog"
        self._most_turns, self._most_tokens = CARRIED_TURNS, config.max_tokens
        if isinstance(config.history, int):
            self._most_turns = config.history
        elif not self._whole_dialog:
            self._most_turns = self._most_tokens = int(config.history.split()[0])

    def encode(self, dialogs: Sequence[Dialog]) -> Encoded:
        tape = _Tape()
        for first in range(0, len(dialogs), 512):
            group = dialogs[first : first + 512]
            used = [[turn.text for turn in dialog.turns[: max(dialog.targets, default=-1) + 1]] for dialog in group]
            # Linking and host matching encode many versions of a dialog, whose texts are tokenized once.
            texts = list(dict.fromkeys(chain(*used, *(dialog.grounding for dialog in group))))
            ids = dict(zip(texts, tokenize(self.tokenizer, [f" {text}" for text in texts]), strict=True))
            for dialog, turns in zip(group, used, strict=True):
                self._write_dialog(
                    tape, dialog, [ids[text] for text in dialog.grounding], [ids[text] for text in turns]
                )
        return tape.finish()

    def speaker_id(self, turn: Turn) -> int:
        return self._host_ids.get(turn.speaker, UNKNOWN_HOST) if turn.role == "host" else GUEST

    def _write_dialog(self, tape: _Tape, dialog: Dialog, documents: list[Ids], turns: list[Ids]) -> None:
        layout, config = self.layout, self.config
        preamble = [(0, layout.opening), *enumerate(self._framed(documents).values(), 1), (0, layout.after_grounding)]
        sizes = [
            len(layout.before_turn[turn.role]) + len(ids) + len(layout.after_turn)
            for turn, ids in zip(dialog.turns, turns, strict=False)
        ]
        written = None  # how many turns the open sequence has come to, or None when it cannot go on
        for number, index in enumerate(dialog.targets):
            turn = dialog.turns[index]
            request = dialog.requests.get(index)
            cue = self._requested(request) if request else layout.before_target + layout.before_turn[turn.role]
            room = config.max_tokens - len(cue) - config.target_tokens
            if written is None or tape.lengths[-1] + sum(sizes[written:index]) > room:
                tape.lengths.append(0)
                for document, ids in preamble:
                    tape.write(ids, Segment.GROUNDING, document=document)
                room -= tape.lengths[-1]
                all_fit = self._whole_dialog and number == 0 and sum(sizes[:index]) <= room
                written, surplus = (0, 0) if all_fit else self._window(sizes, index, room)
            else:
                surplus = 0
            for earlier in range(written, index):
                self._write_turn(tape, dialog.turns[earlier], turns[earlier][surplus if earlier == written else 0 :])
            rest = self._write_target(tape, dialog, index, cue, turns[index])
            following = dialog.targets[number + 1 : number + 2]
            written = index + 1 if self._whole_dialog else None
            if rest and written and following:
                # The unscored end of a long target is history, if there is room to go on at all.
                if tape.lengths[-1] + len(rest) < config.max_tokens - config.target_tokens:
                    tape.write(rest, _segment(turn))
                else:
                    written = None

    def documents_that_fit(self, grounding: Sequence[str]) -> list[int]:
        return list(self._framed(tokenize(self.tokenizer, [f" {text}" for text in grounding])))

    def _framed(self, documents: list[Ids]) -> dict[int, Ids]:
        layout, pieces = self.layout, dict[int, Ids]()
        framing = len(layout.before_document) + len(layout.after_document)
        for number, document in enumerate(documents):
            room = self.config.grounding_tokens - sum(map(len, pieces.values())) - framing
            # Whole documents only, as in the paper, unless not even the first would fit.
            if len(document) <= room or (not pieces and room > 0):
                pieces[number] = layout.before_document + document[:room] + layout.after_document
        return pieces

    def _window(self, sizes: list[int], index: int, room: int) -> tuple[int, int]:
        """The first turn of the history that fits, and how many tokens to drop from that turn's start."""
        room, first = min(room, self._most_tokens), index
        while first > max(0, index - self._most_turns) and sizes[first - 1] <= room:
            first -= 1
            room -= sizes[first]
        return (first, 0) if first < index or not index else (index - 1, sizes[index - 1] - room)

    def _write_turn(self, tape: _Tape, turn: Turn, ids: Ids) -> None:
        tape.write(self.layout.before_turn[turn.role], _segment(turn), self.speaker_id(turn))
        tape.write(ids + self.layout.after_turn, _segment(turn))

    def _write_target(self, tape: _Tape, dialog: Dialog, index: int, cue: Ids, ids: Ids) -> Ids:
        """Returns the tokens beyond the target budget."""
        turn, budget = dialog.turns[index], self.config.target_tokens
        segment = Segment.TARGET if self.config.layout == "emnlp" else _segment(turn)
        tape.write(cue, segment, self.speaker_id(turn))
        start, whole = tape.lengths[-1], [*ids, self.layout.end]
        tape.write(whole[:budget], segment, target=len(tape.targets))
        cut = len(whole) > budget
        size = len(self.tokenizer.decode(ids[:budget]).lstrip().encode()) if cut else len(turn.text.encode()) + 1
        tape.targets.append(Target(dialog.id, index, len(tape.lengths) - 1, start, tape.lengths[-1], size, cut))
        return whole[budget:]


def _segment(turn: Turn) -> Segment:
    return Segment.HOST if turn.role == "host" else Segment.GUEST
