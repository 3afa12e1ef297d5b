"""What an exchange model reads: the end of the history, the end of the host's turn and the start of the reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Tokenizer

from mediadialog.discourse.records import Exchange

HISTORY_TOKENS, TURN_TOKENS, REPLY_TOKENS = 32, 96, 48
LONGEST = HISTORY_TOKENS + TURN_TOKENS + REPLY_TOKENS + 4
# Text is cut to this many characters for each token kept, so that a long turn costs no more than a short one.
_CHARACTERS = 12


class ExchangeTokens(NamedTuple):
    """[CLS] history [SEP], turn [SEP], and reply [SEP]."""

    history: list[int]
    turn: list[int]
    reply: list[int]


@dataclass(frozen=True)
class ExchangeTokenizer:
    words: Tokenizer
    first: int
    separator: int

    def __post_init__(self) -> None:
        self.words.no_padding()
        self.words.no_truncation()
        self.words.encode_special_tokens = True  # text that spells [SEP] stays text

    def __call__(self, exchanges: Sequence[Exchange]) -> list[ExchangeTokens]:
        histories = self._ids([exchange.history[-HISTORY_TOKENS * _CHARACTERS :] for exchange in exchanges])
        turns = self._ids([exchange.question[-TURN_TOKENS * _CHARACTERS :] for exchange in exchanges])
        replies = self._ids([(exchange.answer or "")[: REPLY_TOKENS * _CHARACTERS] for exchange in exchanges])
        return [
            ExchangeTokens(
                [self.first, *history[-HISTORY_TOKENS:], self.separator],
                [*turn[-TURN_TOKENS:], self.separator],
                [*reply[:REPLY_TOKENS], self.separator],
            )
            for history, turn, reply in zip(histories, turns, replies, strict=True)
        ]

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        # A byte-level vocabulary spells a word with the space before it. Half a surrogate pair is no character.
        spaced = [" ".join(["", *text.encode(errors="ignore").decode().split()]) for text in texts]
        return [encoding.ids for encoding in self.words.encode_batch_fast(spaced, add_special_tokens=False)]
