"""Writing with Transformers' own `generate`, for a model that the int8 writer does not know."""

from collections.abc import Sequence

import torch
import transformers

from mediadialog.corpus.records import Episode
from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.prompts import MOST_TOKENS, TEMPERATURE, TOP_K, opening_for, prompt_for
from mediadialog.suggestion.records import Draft, Request
from mediadialog.suggestion.scene import scene_of
from mediadialog.training.devices import device
from mediadialog.training.pretrained import load_model, load_tokenizer


class StockWriter:
    def __init__(self, name: str, version: str) -> None:
        self.name, self.version = name, version
        self._chat = ChatFormat.of(load_tokenizer(name))
        self._model = load_model(transformers.AutoModelForCausalLM, name).to(device())

    def write(self, episode: Episode, requests: Sequence[Request], seed: int) -> list[Draft]:
        chat, scene = self._chat, scene_of(episode.turns)
        openings = [chat.replying(opening_for(request.kind, seed + row)) for row, request in enumerate(requests)]
        rows = [
            torch.tensor([*chat.asking(prompt_for(scene, request)), *opening], device=device())
            for request, opening in zip(requests, openings, strict=True)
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
