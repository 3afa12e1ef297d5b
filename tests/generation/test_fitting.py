import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

from mediadialog.generation import fitting
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

COMPUTE = ComputeConfig()


def row(models, **settings):
    small = {"links": "none", "base": models.gpt2, "precision": "fp32", "epochs": 1, "tokens_per_step": 128}
    return GeneratorConfig(**small | settings)


def saying(text, config):
    return make_dialogs([dialog(str(n), ["a", "b", "c", "d", text, "e", "f"]) for n in range(12)], {}, config)


def test_the_search_takes_the_step_size_that_is_best_on_dev_and_is_not_run_twice(models, tmp_path, monkeypatch):
    config = row(models, learning_rate=0.001, rate_factors=[0.01, 10, 0.1], search_share=0.5)
    dialogs, runs, train = saying("Who paid?", config), [], fitting.train

    def watched(model, examples, dev, config, *others, **options):
        runs.append((len(examples), config.learning_rate))
        return train(model, examples, dev, config, *others, **options)

    monkeypatch.setattr(fitting, "train", watched)
    first, again = (fit_generator(dialogs, dialogs, config, COMPUTE, checkpoints=tmp_path)[1] for _ in range(2))
    np.testing.assert_allclose(runs, [(6, 1e-5), (6, 0.01), (6, 1e-4), (12, 0.01), (12, 0.01)])
    assert first == again
    assert (first["learning_rate"], first["best_epoch"], len(first["search"])) == (0.01, 1, 3)


def test_tuning_cannot_make_a_model_worse_on_dev(models, tmp_path):
    config = row(models, learning_rate=0.05, epochs=2)
    dev = saying("water money school people city year night house", config)
    generator, fit = fit_generator(saying("Why? " * 20, config), dev, config, COMPUTE, checkpoints=tmp_path / "c")
    assert fit["best_epoch"] == 0
    assert min(point["dev_loss"] for point in fit["curve"]) > fit["untuned_dev_loss"]
    generator.save(tmp_path)
    encoded = generator.encoder.encode(dev)
    loss = Generator.load(tmp_path).score(encoded, COMPUTE).sum() / encoded.sequences.counts.sum()
    assert loss == pytest.approx(fit["untuned_dev_loss"], rel=1e-5)


@pytest.mark.parametrize(("model", "width"), [("memnet", 32), ("rezero", 64)])
def test_an_encoder_decoder_starts_with_the_likenesses_of_its_bases_words(models, model, width):
    network = Generator.create(row(models, model=model, layout="emnlp", history=5, layers=1, width=width)).model
    base = AutoModelForCausalLM.from_pretrained(models.gpt2).get_input_embeddings().weight.detach()
    own, base = network.words.weight.detach()[:, :32], base - base.mean(dim=0)
    torch.testing.assert_close(torch.cosine_similarity(own[:1], own), torch.cosine_similarity(base[:1], base))
    assert own.std().item() == pytest.approx(width**-0.5)


def test_the_heads_inputs_are_standardised_and_heads_stored_without_that_still_open(models, sample, tmp_path):
    config = row(models, pattern_weight=0.01, dropout=0, learning_rate=1e-6, tokens_per_step=4096)
    dialogs = make_dialogs(sample[:3], {}, config)
    generator, _ = fit_generator(dialogs, dialogs, config, COMPUTE, checkpoints=tmp_path / "c")
    generator.save(tmp_path)
    sequences = generator.encoder.encode(dialogs).sequences
    model = Generator.load(tmp_path).model
    pooled = model.views(sequences.batch(np.arange(len(sequences)), torch.device("cpu"))).pooled()
    np.testing.assert_allclose(model.head_inputs.pooled(pooled).mean(dim=0), 0, atol=0.1)
    np.testing.assert_allclose(model.head_inputs.pooled(pooled).std(dim=0, correction=0), 1, atol=0.1)

    path = tmp_path / "additions.safetensors"
    save_file({name: weight.clone() for name, weight in load_file(path).items() if "head_inputs" not in name}, path)
    assert torch.equal(Generator.load(tmp_path).model.head_inputs.pooled(pooled), pooled)
