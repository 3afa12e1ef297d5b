"""Writing with Transformers' own `generate`, for a model that the int8 writer does not know."""

from collections.abc import Sequence

import torch
import transformers

from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.prompts import MOST_TOKENS, TEMPERATURE, TOP_K
from mediadialog.suggestion.records import Draft, Prompt
from mediadialog.training.devices import answering_device
from mediadialog.training.pretrained import load_model, load_tokenizer


class StockWriter:
    drafts_a_point = 3

    def __init__(self, name: str, version: str) -> None:
        self.name, self.version = name, version
        self._chat = ChatFormat.of(load_tokenizer(name))
        self._model = load_model(transformers.AutoModelForCausalLM, name).to(answering_device())

    def write(self, prompts: Sequence[Prompt], seed: int) -> list[Draft]:
        chat = self._chat
        openings = [chat.replying(prompt.opening) for prompt in prompts]
        rows = [
            torch.tensor([*chat.asking(prompt.text), *opening], device=self._model.device)
            for prompt, opening in zip(prompts, openings, strict=True)
        ]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1, padding_side="left")
        torch.manual_seed(seed)
        written = self._model.generate(
            ids.clamp(min=0),
            attention_mask=(ids >= 0).long(),
            do_sample=True,
            temperature=TEMPERATURE,
            top_k=TOP_K,
            max_new_tokens=MOST_TOKENS,
            eos_token_id=chat.stops,
            pad_token_id=chat.stops[0],
        )
        replies = zip(openings, written[:, ids.shape[1] :].tolist(), strict=True)
        return [Draft(chat.words.decode(opening + rest)) for opening, rest in replies]
