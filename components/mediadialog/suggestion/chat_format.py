"""A prompt as a model's tokens, kept in a form that needs no Transformers to load."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from mediadialog.workspace.outputs import read_json, write_json

_SLOT = "\ue000"
_LONGEST_PROMPT = 800


@dataclass(frozen=True)
class ChatFormat:
    """`before` and `after` are the tokens that the model's template puts round the user's words."""

    words: Tokenizer
    before: list[int]
    after: list[int]
    stops: list[int]
    space: str = ""

    @classmethod
    def of(cls, tokenizer: Any) -> Self:
        """From a tokenizer of Transformers. A model with no template continues the transcript."""
        if tokenizer.chat_template:
            message = [{"role": "user", "content": _SLOT}]
            text = tokenizer.apply_chat_template(
                message, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
        else:
            text = f"{tokenizer.bos_token or ''}{_SLOT}\nHost:"
        before, after = (tokenizer.encode(part, add_special_tokens=False) for part in text.split(_SLOT))
        words = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        return cls(words, before, after, tokenizer.all_special_ids, "" if tokenizer.chat_template else " ")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Tokenizer.from_file(str(folder / "tokenizer.json")), **read_json(folder / "format.json"))

    def save(self, folder: Path) -> None:
        self.words.save(str(folder / "tokenizer.json"))
        write_json(folder / "format.json", {key: value for key, value in vars(self).items() if key != "words"})

    def asking(self, prompt: str) -> list[int]:
        return [*self.before, *self._encode(prompt)[-_LONGEST_PROMPT:], *self.after]

    def replying(self, reply: str) -> list[int]:
        return self._encode(self.space + reply) if reply else []

    def _encode(self, text: str) -> list[int]:
        self.words.encode_special_tokens = True  # so text that spells a special token stays text
        return self.words.encode(text, add_special_tokens=False).ids
