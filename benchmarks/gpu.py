"""`make test-gpu`: holds a GPU's results against the CPU's, runs it out of memory on purpose, and times it."""

import gc
import sys
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.harness import timed
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.labeller import SHIPPED_FOLDER, load_stored
from mediadialog.discourse.records import Exchange
from mediadialog.generation.config import DecodingConfig, GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.generator import Generator
from mediadialog.ingest.reading import Reading
from mediadialog.training.devices import device, device_of, for_inference, uses_bf16
from mediadialog.training.engine import start_engine
from mediadialog.training.loop import train_step
from mediadialog.training.passes import Budget, tokens_per_pass
from mediadialog.training.sequences import epoch_steps
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import MediaDialogError

SAMPLE = Path(__file__).parents[1] / "data" / "sample" / "transcripts"
CPU, COMPUTE, GREEDY = torch.device("cpu"), ComputeConfig(), DecodingConfig(top_k=1, max_new_tokens=32)


class Check(NamedTuple):
    title: str
    difference: float
    limit: float


def difference(found, expected):
    return float(np.linalg.norm(np.subtract(found, expected)) / np.linalg.norm(expected))


def loss_and_gradient(model, examples, group):
    model.train().zero_grad()
    loss = model(examples.batch(group, device_of(model)))[0]
    loss.backward()
    gradient = torch.cat([weight.grad.flatten().cpu() for weight in model.parameters() if weight.grad is not None])
    model.zero_grad()
    return loss.item(), gradient.numpy()


def with_half_the_memory(work):
    """The results of `work` with half of the memory that it takes, and with all of it."""
    torch.cuda.reset_peak_memory_stats()
    expected = work()
    gc.collect()
    torch.cuda.empty_cache()
    limit = (torch.cuda.memory_reserved() + torch.cuda.max_memory_allocated()) / 2
    torch.cuda.set_per_process_memory_fraction(limit / torch.cuda.get_device_properties(device()).total_memory)
    failures, found = torch.cuda.memory_stats()["num_ooms"], work()
    torch.cuda.set_per_process_memory_fraction(1.0)
    if torch.cuda.memory_stats()["num_ooms"] == failures:
        sys.exit("Memory did not run out, so going on after that is unchecked.")
    return found, expected


def check_training(config, dialogs, squeeze):
    exact = Generator.create(config.model_copy(update={"precision": "fp32", "dropout": 0}))
    examples = exact.encoder.encode(dialogs).sequences
    engine = start_engine(Generator.create(config.model_copy(update={"dropout": 0})).model, config, COMPUTE)
    found, expected = (loss_and_gradient(model, examples, [0, 1]) for model in (engine.module, exact.model.to(CPU)))
    yield Check("Loss, against the CPU in fp32", difference(found[0], expected[0]), 0.01)
    yield Check("Gradient, against the CPU in fp32", difference(found[1], expected[1]), 0.15)
    for group in engine.optimizer.param_groups:
        group["lr"] = 0.0
    step = epoch_steps(examples.lengths, config.tokens_per_step, seed=0, epoch=0)[0]

    def gradient_norm():
        train_step(engine, examples, step, Budget(tokens_per_pass(COMPUTE, engine.module), padded=False))
        return float(engine.get_global_grad_norm())

    yield Check("A step's gradient norm, short of memory", difference(*squeeze(gradient_norm)), 0.02)
    engine.destroy()


def check_inference(config, dialogs, squeeze):
    exact = config.model_copy(update={"precision": "fp32"})
    quick, ours, theirs = _ready(config, device()), _ready(exact, device()), _ready(exact, CPU)
    few, many = ours.encoder.encode(dialogs[:2]), ours.encoder.encode(dialogs)

    def turns(generator, encoded):
        return np.array([reply.text for reply in generator.write(encoded, GREEDY, COMPUTE)])

    yield Check("Scores, against the CPU in fp32", difference(*(g.score(few, COMPUTE) for g in (quick, theirs))), 0.01)
    yield Check("Scores, short of memory", difference(*squeeze(partial(ours.score, many, COMPUTE))), 1e-4)
    yield Check("Greedy turns unlike the CPU's", np.mean(turns(ours, few) != turns(theirs, few)), 0.1)
    yield Check(
        "Greedy turns changed, short of memory", np.mean(np.not_equal(*squeeze(partial(turns, ours, many)))), 0.1
    )


def check_labelling(dialogs):
    pairs = (pair for dialog in dialogs[:2] for pair in pairwise(dialog.turns) if pair[0].role == "host")
    exchanges = [Exchange(history="", question=asked.text, answer=reply.text) for asked, reply in pairs]
    network = ExchangeNetwork.from_stored(stored := load_stored(SHIPPED_FOLDER))
    for_inference(network, network.precision)
    found, expected = (model.probabilities(exchanges, COMPUTE) for model in (network, stored))
    yield Check("The labeller's probabilities, against ONNX Runtime", difference(found, expected), 0.1)


def speeds(config, dialogs):
    """Each is timed at its second try, when any compiling is done."""
    generator = Generator.create(config)
    encoded, engine = generator.encoder.encode(dialogs), start_engine(generator.model.train(), config, COMPUTE)
    examples, budget = encoded.sequences, Budget(tokens_per_pass(COMPUTE, generator.model), padded=False)
    steps, ready = epoch_steps(examples.lengths, config.tokens_per_step, seed=0, epoch=0), _ready(config, device())
    yield f"{budget.tokens:,} tokens a pass; {examples.lengths.sum() / len(encoded.targets):.0f} tokens a host turn"
    for title, work in {
        "Training": lambda: [float(train_step(engine, examples, step, budget)) for step in steps],
        "Scoring": partial(ready.score, encoded, COMPUTE),
        "Decoding": partial(ready.write, encoded, GREEDY, COMPUTE),
    }.items():
        work()
        with timed(len(encoded.targets)) as result:
            work()
        yield f"{title}: {result.rate:,.0f} host turns a second"
    engine.destroy()


def _ready(config, place):
    generator = Generator.create(config)
    generator.prepare_for_inference(place)
    return generator


def run(config, dialogs, *, timed_dialogs, squeeze=with_half_the_memory):
    """Prints each check and speed, and returns the titles of the checks that failed."""
    failed = []
    for checks in (
        check_training(config, dialogs, squeeze),
        check_inference(config, dialogs, squeeze),
        check_labelling(dialogs),
    ):
        for title, found, limit in checks:
            failed += [] if found <= limit else [title]
            print(f"{'FAILED' if title in failed else 'ok':6} {title}: {found:.2g}, at most {limit:g}", flush=True)
    for line in speeds(config, list(islice(cycle(dialogs), timed_dialogs))):
        print(line, flush=True)
    return failed


def main():
    try:
        if device().type != "cuda":
            sys.exit("There is no CUDA GPU here, or the CPU was chosen, so nothing was checked.")
        print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, {'bf16' if uses_bf16('auto') else 'fp32'}")
        config = GeneratorConfig(links="none", base="openai-community/gpt2", tokens_per_step=49_152)
        failed = run(config, make_dialogs(Reading().episodes(SAMPLE), {}, config), timed_dialogs=240)
    except MediaDialogError as error:
        sys.exit(str(error))
    sys.exit(f"Failed: {'; '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
