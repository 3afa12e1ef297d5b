import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from mediadialog import MediaDialogError
from mediadialog.discourse.classifier import TextClassifier
from mediadialog.discourse.config import TextModelConfig
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.generator import Generator
from mediadialog.training.pretrained import load_model


@pytest.fixture
def saved(models):
    (folder := Path("saved")).mkdir()
    Generator.create(GeneratorConfig(links="none", base=models.gpt2)).save(folder)
    return folder


def change(path, tensors):
    changed = load_file(path) | tensors
    save_file({name: tensor.clone() for name, tensor in changed.items() if tensor is not None}, path)


@pytest.mark.parametrize(
    ("file", "name", "tensor", "fault"),
    [
        ("additions", "segments.weight", None, "missing"),
        ("additions", "segments.weight", torch.zeros(1), "of another shape"),
        ("additions", "spare.weight", torch.zeros(1), "unknown to the model"),
        ("model", "transformer.ln_f.bias", None, "missing"),
        ("model", "transformer.ln_f.bias", torch.zeros(1), "of another shape"),
    ],
)
def test_a_tensor_that_does_not_fit_is_named(saved, file, name, tensor, fault):
    change(saved / f"{file}.safetensors", {name: tensor})
    with pytest.raises(MediaDialogError, match=f"saved.*{fault}: {name}"):
        Generator.load(saved)


@pytest.mark.parametrize("file", ["additions.safetensors", "model.safetensors"])
def test_a_file_cut_short_or_lost_is_explained(saved, file):
    (saved / file).write_bytes((saved / file).read_bytes()[:-9])
    with pytest.raises(MediaDialogError, match="cannot be used"):
        Generator.load(saved)
    (saved / file).unlink()
    with pytest.raises(MediaDialogError, match=file):
        Generator.load(saved)


def test_a_model_with_no_tokenizer_is_refused(saved):
    for file in saved.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(MediaDialogError, match="no tokenizer"):
        Generator.load(saved)


def test_an_encoder_needs_no_pooler_and_may_bring_a_head(models):
    weights = Path(shutil.copytree(models.bert, "bert"), "model.safetensors")
    change(weights, {"pooler.dense.weight": None, "pooler.dense.bias": None, "cls.bias": torch.zeros(1)})
    words = load_model(AutoModel, "bert").get_input_embeddings().weight
    assert torch.equal(words, load_file(weights)["embeddings.word_embeddings.weight"])


@pytest.mark.parametrize("model", ["encoder", "mlp"])
@pytest.mark.parametrize("name", ["head.weight", "head.bias"])
def test_a_classifier_misses_no_tensor(models, tmp_path, model, name):
    config = TextModelConfig(base=models.bert, model=model, frozen_layers=0)
    TextClassifier.create(config, 2).save(tmp_path)
    TextClassifier.load(tmp_path, config, packs=False)
    change(tmp_path / "additions.safetensors", {name: None})
    with pytest.raises(MediaDialogError, match=f"missing: {name}"):
        TextClassifier.load(tmp_path, config, packs=False)
