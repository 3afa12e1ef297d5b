"""Perplexity, host matching and link scoring, against batched forward passes of stock Transformers."""

import math
from dataclasses import replace
from functools import partial

from benchmarks.harness import Comparison, timed
from benchmarks.training import encode

# The two presets' linkers.
LINKERS = {"sample": {"width": 64, "max_tokens": 320}, "interview": {"width": 512}}
_CANDIDATES = 5


def ready(config, hosts=()):
    from mediadialog.generation.generator import Generator

    generator = Generator.create(config, hosts)
    generator.prepare_for_inference()
    return generator


def untuned_config(inputs, **settings):
    from mediadialog.generation.config import GeneratorConfig

    return GeneratorConfig(links="none", base=inputs.base, segments=False, **settings)


def our_perplexity(inputs):
    from mediadialog.workspace.compute import ComputeConfig

    config, episodes = untuned_config(inputs), inputs.two_party()
    generator, encoded = ready(config), encode(config, episodes[: 4 * inputs.steps])
    generator.score(encode(config, episodes[-2:]), ComputeConfig())
    with timed(len(encoded.targets)) as result:
        result.output = math.exp(generator.score(encoded, ComputeConfig()).sum() / encoded.sequences.counts.sum())
    return result


def stock_perplexity(inputs):
    from benchmarks.stock import inference_model, summed_loss

    config, episodes, model = untuned_config(inputs), inputs.two_party(), inference_model(inputs.base)
    encoded = encode(config, episodes[: 4 * inputs.steps])
    summed_loss(model, encode(config, episodes[-2:]).sequences)
    with timed(len(encoded.targets)) as result:
        result.output = math.exp(summed_loss(model, encoded.sequences) / encoded.sequences.counts.sum())
    return result


def _speaker_model(inputs):
    from mediadialog.generation.dialogs import make_dialogs
    from mediadialog.generation.generator import frequent_hosts

    config = untuned_config(inputs, speakers=True)
    dialogs = make_dialogs(inputs.two_party(), {}, config)
    return ready(config, frequent_hosts(dialogs)), dialogs[: inputs.steps // 2], dialogs[-1:]


def our_host_matching(inputs):
    from mediadialog.evaluation.host_matching import losses_by_host
    from mediadialog.workspace.compute import ComputeConfig

    generator, dialogs, spare = _speaker_model(inputs)
    generator.score(generator.encoder.encode(spare), ComputeConfig())
    with timed(sum(len(dialog.targets) for dialog in dialogs)) as result:
        result.output = losses_by_host(generator, dialogs, ComputeConfig()).sum()
    return result


def stock_host_matching(inputs):
    """A pass for each host. It is spared the adding of their embeddings, which are zero here."""
    from benchmarks.stock import inference_model, summed_loss
    from mediadialog.evaluation.host_matching import HOSTS

    generator, dialogs, spare = _speaker_model(inputs)
    encoder, model = generator.encoder, inference_model(inputs.base)
    del generator
    encoded = encoder.encode(dialogs)
    summed_loss(model, encoder.encode(spare).sequences)
    with timed(len(encoded.targets)) as result:
        result.output = sum(summed_loss(model, encoded.sequences) for _ in range(min(HOSTS, len(encoder.hosts))))
    return result


def _trials(inputs, shape):
    """Each of some dialogs with each of some headlines, as in one round of relinking."""
    from mediadialog.generation.dialogs import make_dialogs
    from mediadialog.linking.config import LinkerConfig

    config = LinkerConfig(links="retrieved", base=inputs.base, **shape)
    dialogs = make_dialogs(inputs.two_party()[: inputs.steps], {}, config)
    titles = [article.title for article in inputs.dated_articles()[:_CANDIDATES]]
    return config, [replace(dialog, grounding=[title]) for dialog in dialogs for title in titles]


def our_linking(inputs, shape):
    from mediadialog.generation.generator import Generator
    from mediadialog.workspace.compute import ComputeConfig

    config, trials = _trials(inputs, shape)
    linker = Generator.create(config)  # not prepared for inference, since it trains again after each round
    linker.model.eval()
    encoded = linker.encoder.encode(trials)
    linker.score(linker.encoder.encode(trials[:1]), ComputeConfig())
    with timed(len(encoded.targets)) as result:
        linker.score(encoded, ComputeConfig())
    return result


def stock_linking(inputs, shape):
    """BART of the same shape. Both sides have random weights, so only time is compared."""
    from benchmarks.stock import bart_inputs, bart_like, summed_loss
    from mediadialog.generation.encoding import Encoder
    from mediadialog.training.pretrained import load_tokenizer

    config, trials = _trials(inputs, shape)
    encoder = Encoder(load_tokenizer(config.base), config)
    model, encoded = bart_like(config, len(encoder.tokenizer)), encoder.encode(trials)
    summed_loss(model, encoder.encode(trials[:1]).sequences, bart_inputs)
    with timed(len(encoded.targets)) as result:
        summed_loss(model, encoded.sequences, bart_inputs)
    return result


def _compare(title, unit, ours, theirs, *arguments, **options):
    rivals = {"forward passes, grouped by length": partial(theirs, *arguments)}
    return Comparison(title, unit, partial(ours, *arguments), rivals, **options)


def scoring(inputs):
    yield _compare(
        "Perplexity", "turns", our_perplexity, stock_perplexity, inputs, agreement="{:.2f} and {:.2f}".format
    )
    yield _compare(
        "Host matching",
        "turns",
        our_host_matching,
        stock_host_matching,
        inputs,
        agreement="loss {:,.0f} and {:,.0f}".format,
    )


def linking(inputs):
    for preset, shape in LINKERS.items():
        yield _compare(f"Link scoring, `{preset}` preset", "pairs", our_linking, stock_linking, inputs, shape)
