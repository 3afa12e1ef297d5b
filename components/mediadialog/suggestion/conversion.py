"""Turning a Hugging Face model, with an adapter if it has one, into the folder that the int8 writer runs."""

from pathlib import Path
from typing import Any

import transformers
from torch import Tensor

from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.int8_graph import is_supported, write_graph
from mediadialog.training.pretrained import from_pretrained, load_model, load_tokenizer
from mediadialog.training.weights import read_weights
from mediadialog.workspace.outputs import atomic_folder, read_json
from mediadialog.workspace.progress import note


def convert_model(name: str, adapter: Path | None, folder: Path) -> None:
    """Writes nothing for a model of another family."""
    if not is_supported(from_pretrained(transformers.AutoConfig, name)):
        return
    note(f"Fetching {name} and storing it in int8 in {folder.parent}. This happens once.")
    chat, model = ChatFormat.of(load_tokenizer(name)), load_model(transformers.AutoModelForCausalLM, name)
    with atomic_folder(folder) as draft:
        chat.save(draft)
        write_graph(model, _changes(model, adapter) if adapter else {}, draft / "model.onnx")


def _changes(model: Any, adapter: Path) -> dict[Any, Tensor]:
    """By layer, from a LoRA adapter in PEFT's format."""
    config, weights = read_json(adapter / "adapter_config.json"), read_weights(adapter / "adapter_model.safetensors")
    changes = {}
    for name in (key.removesuffix(".lora_A.weight") for key in weights if "lora_A" in key):
        product = weights[f"{name}.lora_B.weight"].float() @ weights[f"{name}.lora_A.weight"].float()
        changes[model.get_submodule(name.removeprefix("base_model.model."))] = (
            product * config["lora_alpha"] / config["r"]
        )
    return changes
