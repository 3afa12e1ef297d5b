"""What a pretrained sentence encoder knows: how alike two texts are, and how rare a word is."""

import math
from collections.abc import Iterable

import numpy as np
import torch
import torch.nn.functional as F
import transformers
from numpy.typing import NDArray

from mediadialog.training.devices import autocast, device, for_inference
from mediadialog.training.pretrained import load_model, load_tokenizer, tokenize
from mediadialog.training.sequences import by_length

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_COMMON = 100  # words
_LONGEST = 160  # tokens
_TOKENS_AT_ONCE = 1024


class Meaning:
    def __init__(self) -> None:
        self._tokenizer, self._model = load_tokenizer(ENCODER), load_model(transformers.AutoModel, ENCODER)
        for_inference(self._model, "auto")
        # The vocabulary lists words from the commonest down. Ten articles could not tell which words are rare.
        vocabulary = self._tokenizer.get_vocab()
        words = sorted((word for word in vocabulary if len(word) > 1 and word.isalnum()), key=vocabulary.get)
        span = math.log(2 * len(words) / _COMMON)
        self._rarity = {word: max(0, math.log(rank / _COMMON) / span) for rank, word in enumerate(words, 1)}

    def rarity(self, word: str) -> float:
        """From 0, for the commonest words, to 1 for one that the vocabulary lacks."""
        return self._rarity.get(word, 1)

    @torch.inference_mode()
    def vectors(self, texts: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        """Each of length 1."""
        texts = list(dict.fromkeys(texts))
        start, end = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        ids = [torch.tensor([start, *own[:_LONGEST], end]) for own in tokenize(self._tokenizer, texts)]
        lengths = np.array([len(own) for own in ids])
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        for group in by_length(lengths, _TOKENS_AT_ONCE, padded=True):
            padded = torch.nn.utils.rnn.pad_sequence([ids[row] for row in group], batch_first=True).to(device())
            mask = (torch.arange(padded.shape[1]) < torch.tensor(lengths[group])[:, None]).to(device())
            with autocast("auto"):
                states = self._model(input_ids=padded, attention_mask=mask.long())[0]
            vectors[group] = F.normalize((states.float() * mask[..., None]).sum(dim=1)).cpu().numpy()
        return dict(zip(texts, vectors, strict=True))
