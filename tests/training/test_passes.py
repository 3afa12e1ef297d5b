import numpy as np
import pytest
import torch
import transformers

from benchmarks import gpu
from mediadialog import MediaDialogError
from mediadialog.generation.config import DecodingConfig, GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.training.objective import Objective
from mediadialog.training.passes import bytes_a_token, tokens_that_fit
from mediadialog.workspace.compute import ComputeConfig
from tests.generation.test_models import make
from tests.training.test_loop import memory_for, prepare, trained

COMPUTE = ComputeConfig()


@pytest.mark.parametrize("base", ["gpt2", "llama"])
def test_the_estimate_covers_what_training_keeps_of_a_token(models, base):
    model, examples, *_ = prepare(getattr(models, base))
    weights, kept = {weight.untyped_storage().data_ptr() for weight in model.parameters()}, {}

    def keep(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        model.train()(examples.batch([0], torch.device("cpu")))
    states = sum(size for address, size in kept.items() if address not in weights) / examples.lengths[0]
    assert 1 < bytes_a_token(model) / (states + 4 * model.lm.config.vocab_size) < 4


def test_passes_shrink_with_a_larger_model_a_wider_precision_and_a_smaller_gpu():
    def tokens(precision, gibibytes, **shape):
        with torch.device("meta"):
            model = Objective()
            model.lm, model.precision = transformers.GPT2LMHeadModel(transformers.GPT2Config(**shape)), precision
        return tokens_that_fit(model, gibibytes * 2**30)

    medium = {"n_embd": 1024, "n_layer": 24, "n_head": 16}
    assert tokens("fp32", 15, **medium) < tokens("fp32", 15) < tokens("bf16", 15) < 49_152 <= tokens("bf16", 79)


def test_training_goes_on_after_memory_runs_out_in_a_backward_pass(models, tmp_path, capsys):
    expected = trained(models.gpt2, tmp_path / "roomy", epochs=1)
    with memory_for(1100):
        torch.testing.assert_close(trained(models.gpt2, tmp_path / "short", epochs=1), expected, atol=1e-5, rtol=0)
    assert 1 <= capsys.readouterr().err.count("ran out of memory") <= 3
    with memory_for(1100), pytest.raises(MediaDialogError, match=r"Set compute\.tokens_per_pass to \d+"):
        trained(models.gpt2, tmp_path / "zero", {"zero_stage": 2})


def test_scoring_and_decoding_go_on_after_memory_runs_out_unless_nothing_fits(models, sample, capsys):
    generator, _, encoded = make(models.gpt2, sample[:1])
    decoding = DecodingConfig(max_new_tokens=4)
    scores, replies = generator.score(encoded, COMPUTE), generator.write(encoded, decoding, COMPUTE, samples=2)
    with memory_for(600):
        np.testing.assert_allclose(generator.score(encoded, COMPUTE), scores, rtol=1e-5)
        assert "ran out of memory" in capsys.readouterr().err
        again = generator.write(encoded, decoding, COMPUTE, samples=2)
        assert "ran out of memory" in capsys.readouterr().err
    assert [reply[:3] for reply in again] == [reply[:3] for reply in replies]
    with memory_for(10), pytest.raises(MediaDialogError, match="even one sequence"):
        generator.score(encoded, COMPUTE)


def test_the_gpu_check_runs_through_on_a_cpu(models, sample, capsys):
    def squeeze(work):
        with memory_for(600):
            found = work()
        return found, work()

    config = GeneratorConfig(links="none", base=models.gpt2, max_tokens=512, tokens_per_step=2000)
    assert gpu.run(config, make_dialogs(sample[:1], {}, config), timed_dialogs=2, squeeze=squeeze) == []
    assert "Decoding: " in capsys.readouterr().out
