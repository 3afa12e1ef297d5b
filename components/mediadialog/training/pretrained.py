"""Loading Hugging Face models and tokenizers, by name or from a folder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from mediadialog.training.hub import loading_failure
from mediadialog.training.patches import use_fused_gelu
from mediadialog.training.weights import check_weights, unusable_weights
from mediadialog.workspace.errors import InputError


def from_pretrained(kind: Any, name: str | Path, *, cache_first: bool = True, **options: Any) -> Any:
    # A cached copy goes first: it needs no network, and cannot change between two stages of a run.
    if cache_first:
        with suppress(OSError, ValueError):
            return kind.from_pretrained(name, local_files_only=True, **options)
    try:
        return kind.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise loading_failure(name, error) from None


def load_tokenizer(name: str | Path) -> Any:
    # From a cache or folder that has only the model's config, Transformers makes an empty tokenizer and no error.
    for cache_first in (True, False):
        tokenizer = from_pretrained(transformers.AutoTokenizer, name, cache_first=cache_first)
        if len(tokenizer) > len(tokenizer.all_special_ids):
            return tokenizer
    raise InputError(f"The model '{name}' has no tokenizer. Save one with it, or choose another model.")


def load_model(kind: Any, name: str | Path, *, dropout: float | None = None) -> Any:
    """`dropout` replaces the model's own rates, and turns attention dropout off: fused attention has none."""
    config = from_pretrained(transformers.AutoConfig, name)
    for key, value in config.to_dict().items() if dropout is not None else ():
        if isinstance(value, float) and (key.endswith("pdrop") or "dropout" in key):
            setattr(config, key, 0.0 if key.startswith(("attn", "attention")) or not value else dropout)
    use_fused_gelu(config)
    try:
        model, found = from_pretrained(
            kind, name, config=config, dtype=torch.float32, output_loading_info=True, ignore_mismatched_sizes=True
        )
    except SafetensorError as error:
        raise unusable_weights(name, str(error)) from None
    # Transformers leaves these random. A pooler, which we never use, may be missing, and heads may be left over.
    missing = [key for key in found["missing_keys"] if "pooler" not in key.split(".")]
    check_weights(name, missing=missing, misshapen=[key for key, *_ in found["mismatched_keys"]])
    return model


def tokenize(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    """Text that spells a special token, such as <|endoftext|>, stays text."""
    options = {
        "add_special_tokens": False,
        "split_special_tokens": True,
        "return_attention_mask": False,
        "verbose": False,
    }
    chunks = (list(texts[start : start + 4096]) for start in range(0, len(texts), 4096))
    return [ids for chunk in chunks for ids in tokenizer(chunk, **options)["input_ids"]]
