"""Loading Hugging Face models and tokenizers, by name or from a folder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers

from mediadialog.workspace.errors import ServiceError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def from_pretrained(kind: Any, name: str | Path, **options: Any) -> Any:
    # A cached copy goes first: it needs no network, and cannot change between two stages of a run.
    with suppress(OSError, ValueError):
        return kind.from_pretrained(name, local_files_only=True, **options)
    try:
        return kind.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ServiceError(f"Could not load the model '{name}': {cause} Check its name, or give a folder.") from None


def load_tokenizer(name: str | Path) -> Any:
    # From a cache that has only the model's config, Transformers makes an empty tokenizer and no error.
    tokenizer = from_pretrained(transformers.AutoTokenizer, name)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    return tokenizer


def load_model(kind: Any, name: str | Path, *, dropout: float | None = None) -> Any:
    """`dropout` replaces the model's own rates, and turns attention dropout off: fused attention has none."""
    config = from_pretrained(transformers.AutoConfig, name)
    for key, value in config.to_dict().items() if dropout is not None else ():
        if isinstance(value, float) and (key.endswith("pdrop") or "dropout" in key):
            setattr(config, key, 0.0 if key.startswith(("attn", "attention")) or not value else dropout)
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # the same function, in one kernel
    return from_pretrained(kind, name, config=config, dtype=torch.float32)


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
