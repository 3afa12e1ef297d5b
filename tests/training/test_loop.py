import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mediadialog import MediaDialogError
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.generator import Generator
from mediadialog.ingest.reading import Reading
from mediadialog.training import loop
from mediadialog.training.devices import rank
from mediadialog.training.patches import use_quick_dropout
from mediadialog.training.sequences import epoch_steps, split_step
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.processes import free_port
from tests.tiny import ROOT, SAMPLE

ON_RANKS = {"max_tokens": 512}  # several sequences for each rank in a step


def prepare(base, **settings):
    config = GeneratorConfig(
        **{
            "links": "none",
            "base": base,
            "precision": "fp32",
            "dropout": 0,
            "learning_rate": 0.01,
            "optimizer": "radam",
            "tokens_per_step": 2000,
        }
        | settings
    )
    generator = Generator.create(config)
    dialogs = make_dialogs(Reading().episodes(SAMPLE / "transcripts" / "far-afield.json"), {}, config)
    return (
        generator.model,
        generator.encoder.encode(dialogs[:5]).sequences,
        generator.encoder.encode(dialogs[5:]).sequences,
        config,
    )


def weights_of(model):
    return torch.cat([weight.detach().flatten() for weight in model.parameters()])


def trained(base, folder, compute=None, **settings):
    model, examples, dev, config = prepare(base, **settings)
    loop.train(model, examples, dev, config, ComputeConfig(**compute or {}), checkpoints=folder)
    return weights_of(model)


def memory_for(tokens):
    """Larger passes fail in a GPT-2 block. In training that is on the way back, with some gradients already added."""

    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    def watch(module, inputs):
        if type(module).__name__ == "GPT2Block" and inputs[0].shape[1] > tokens:
            inputs[0].register_hook(fail) if inputs[0].requires_grad else fail()

    return torch.nn.modules.module.register_module_forward_pre_hook(watch)


@given(st.lists(st.integers(1, 50), min_size=1, max_size=40), st.integers(1, 3), st.booleans())
def test_an_epoch_uses_each_example_once_within_the_budgets(lengths, ranks, padded):
    lengths, used = np.array(lengths), []
    for step in epoch_steps(lengths, 120, seed=0, epoch=0):
        shares = split_step(step, lengths, budget=60, ranks=ranks, padded=padded)
        assert lengths[step].sum() <= 120
        assert len({len(share) for share in shares}) == 1
        for group in (group for share in shares for group in share if len(group)):
            assert (lengths[group].max() * len(group) if padded else lengths[group].sum()) <= 60
            used += group.tolist()
    assert sorted(used) == list(range(len(lengths)))


def test_deepspeed_steps_as_plain_pytorch_does_however_a_step_is_cut(models, tmp_path):
    settings = {"epochs": 1, "warmup": 0, "weight_decay": 0, "segments": False}
    model, examples, _, config = prepare(models.gpt2, **settings)
    start, optimizer = weights_of(model), torch.optim.RAdam(model.parameters())
    steps = epoch_steps(examples.lengths, config.tokens_per_step, seed=0, epoch=0)
    for number, step in enumerate(steps):
        optimizer.param_groups[0]["lr"] = config.learning_rate * (1 - number / len(steps))
        optimizer.zero_grad()
        (model(examples.batch(step, torch.device("cpu")))[0] / examples.counts[step].sum()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    assert (weights_of(model) - start).abs().max() > 1e-3
    for compute in ({}, {"tokens_per_pass": 1}, {"tokens_per_pass": 1, "zero_stage": 2}):
        torch.testing.assert_close(
            trained(models.gpt2, tmp_path, compute, **settings), weights_of(model), atol=1e-5, rtol=0
        )


def test_two_ranks_match_one_even_when_one_is_short_of_memory(models, tmp_path):
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    command = [*launcher, "--module", "tests.training.test_loop", models.gpt2, tmp_path]
    done = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stderr
    assert "ran out of memory" in done.stderr
    alone = trained(models.gpt2, tmp_path / "alone", **ON_RANKS)
    for stage in (0, 1, 2, "short"):
        torch.testing.assert_close(torch.load(tmp_path / f"zero-{stage}.pt"), alone, atol=2e-5, rtol=0)


@pytest.mark.parametrize("zero_stage", [0, 2])
def test_a_resumed_run_ends_as_an_unbroken_one_and_other_settings_start_afresh(
    models, tmp_path, monkeypatch, capsys, zero_stage
):
    compute, settings = {"checkpoint_minutes": 0, "zero_stage": zero_stage}, {"dropout": 0.1, "optimizer": "adamw"}
    unbroken, step, calls = trained(models.gpt2, tmp_path / "unbroken", compute, **settings), loop.train_step, []

    def dying_step(*arguments):
        calls.append(1)
        if len(calls) == 7:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(loop, "train_step", dying_step)
    with pytest.raises(KeyboardInterrupt):
        trained(models.gpt2, tmp_path / "broken", compute, **settings)
    assert torch.equal(trained(models.gpt2, tmp_path / "broken", compute, **settings), unbroken)
    assert "Resuming from step 6" in capsys.readouterr().err
    assert len([path for path in (tmp_path / "broken").iterdir() if path.is_dir()]) == 1
    trained(models.gpt2, tmp_path / "broken", compute, **settings, seed=1)
    assert "Resuming" not in capsys.readouterr().err


def test_early_stopping_keeps_the_best_epoch(models, tmp_path):
    model, examples, dev, config = prepare(models.gpt2, epochs=40, optimizer="adamw", learning_rate=0.03, warmup=0)
    outcome = loop.train(model, examples, dev, config, ComputeConfig(), checkpoints=tmp_path)
    assert len(outcome.curve) == outcome.best_epoch + 1 < 40
    assert loop.mean_loss(model, dev, ComputeConfig()) == pytest.approx(
        min(point["dev_loss"] for point in outcome.curve)
    )


def test_divergence_is_an_error(models, tmp_path):
    with pytest.raises(MediaDialogError, match="Lower learning_rate"):
        trained(models.gpt2, tmp_path, learning_rate=1e30)


def test_quick_dropout_drops_its_share_and_keeps_the_mean():
    dropout = torch.nn.Dropout(0.1)
    use_quick_dropout(dropout)
    torch.manual_seed(0)
    dropped = dropout(torch.ones(301, 333))
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(dropped) is dropped


if __name__ == "__main__":
    from pathlib import Path

    for zero in (0, 1, 2):
        result = trained(
            sys.argv[1], Path(sys.argv[2]) / str(zero), {"zero_stage": zero, "tokens_per_pass": 700}, **ON_RANKS
        )
        if rank() == 0:
            torch.save(result, Path(sys.argv[2]) / f"zero-{zero}.pt")
    with memory_for(9999 if rank() else 600):
        result = trained(sys.argv[1], Path(sys.argv[2]) / "short", **ON_RANKS)
    if rank() == 0:
        torch.save(result, Path(sys.argv[2]) / "zero-short.pt")
