"""Scoring, decoding and labelling against stock Transformers, on the same tokens and in the same precision."""

import math
from functools import partial

from benchmarks.harness import Comparison, timed
from benchmarks.training import encode

NEW_TOKENS = 32


def _generator(inputs, dialogs, precision="auto"):
    from mediadialog.generation.config import GeneratorConfig

    config = GeneratorConfig(links="none", base=inputs.base, segments=False, precision=precision)
    return config, encode(config, inputs.two_party()[:dialogs])


def _ready(config):
    from mediadialog.generation.generator import Generator

    generator = Generator.create(config)
    generator.prepare_for_inference()
    return generator


def our_scoring(inputs):
    from mediadialog.training.config import ComputeConfig

    config, encoded = _generator(inputs, 2 * inputs.steps)
    generator = _ready(config)
    generator.score(_generator(inputs, 2)[1], ComputeConfig())
    with timed(len(encoded.targets)) as result:
        result.output = math.exp(generator.score(encoded, ComputeConfig()).sum() / encoded.sequences.counts.sum())
    return result


def stock_scoring(inputs):
    import torch

    from benchmarks.stock import inference_model, padded_inputs
    from mediadialog.training.devices import device
    from mediadialog.training.sequences import by_length

    (_, encoded), model = _generator(inputs, 2 * inputs.steps), inference_model(inputs.base)
    examples = encoded.sequences
    groups = by_length(examples.lengths, 16384 if device().type == "cuda" else 2048, padded=True)

    @torch.inference_mode()
    def loss(group):
        return model(
            **padded_inputs(examples.batch(group, device())), use_cache=False, num_items_in_batch=1
        ).loss.item()

    loss(groups[0])
    with timed(len(encoded.targets)) as result:
        result.output = math.exp(sum(map(loss, groups)) / examples.counts.sum())
    return result


def our_decoding(inputs, precision):
    from mediadialog.generation.config import DecodingConfig
    from mediadialog.training.config import ComputeConfig

    config, encoded = _generator(inputs, inputs.steps, precision)
    generator, greedy = _ready(config), DecodingConfig(top_k=1, max_new_tokens=NEW_TOKENS)
    with timed(len(encoded.targets)) as result:
        result.output = [reply.text for reply in generator.write(encoded, greedy, ComputeConfig())]
    return result


def stock_decoding(inputs, precision):
    from benchmarks.stock import inference_model
    from mediadialog.training.devices import device
    from mediadialog.training.pretrained import load_tokenizer

    (_, encoded), model = _generator(inputs, inputs.steps, precision), inference_model(inputs.base, precision)
    tokenizer, examples = load_tokenizer(inputs.base), encoded.sequences
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
    prompts = [examples.tokens["ids"][examples.offsets[t.sequence] :][: t.start].tolist() for t in encoded.targets]
    order, size = (
        sorted(range(len(prompts)), key=lambda index: len(prompts[index])),
        128 if device().type == "cuda" else 16,
    )
    options = {"max_new_tokens": NEW_TOKENS, "do_sample": False, "pad_token_id": tokenizer.eos_token_id}
    stops, texts = [tokenizer.eos_token_id, tokenizer.encode("\n")[-1]], {}
    with timed(len(prompts)) as result:
        for first in range(0, len(order), size):
            batch = tokenizer.pad(
                {"input_ids": [prompts[index] for index in order[first : first + size]]}, return_tensors="pt"
            ).to(device())
            written = model.generate(**batch, eos_token_id=stops, **options)[:, batch["input_ids"].shape[1] :]
            texts.update(zip(order[first:], tokenizer.batch_decode(written, skip_special_tokens=True), strict=False))
        result.output = [texts[index].lstrip().partition("\n")[0].strip() for index in range(len(prompts))]
    return result


def _questions(inputs):
    episodes = inputs.two_party()
    pairs = [
        (e.turns[n - 1].text, t.text)
        for e in episodes
        for n, t in enumerate(e.turns)
        if n and t.role == "host" and "?" in t.text
    ]
    return pairs[: 40 * inputs.steps]


def our_labelling(inputs):
    from mediadialog.discourse.labeller_choice import find_labeller

    labeller, pairs = find_labeller(inputs.labeller), _questions(inputs)
    labeller.columns(pairs[:16])
    with timed(len(pairs)) as result:
        labeller.columns(pairs)
    return result


def stock_labelling(inputs, *, by_length):
    """The same encoder on the same shortened text. The pipeline's head is untrained, so only time is compared."""
    import torch
    from transformers import pipeline

    from mediadialog.discourse.labeller import encode_questions
    from mediadialog.discourse.labeller_choice import find_labeller
    from mediadialog.training.devices import device, uses_bf16

    classifier = find_labeller(inputs.labeller).classifier
    encoded = encode_questions(classifier, _questions(inputs))
    ids = [
        encoded.tokens["ids"][start + 1 : start + length - 1]
        for start, length in zip(encoded.offsets, encoded.lengths, strict=True)
    ]
    texts = classifier.tokenizer.batch_decode(
        [piece.tolist() for piece in (sorted(ids, key=len) if by_length else ids)]
    )
    classify = pipeline(
        "text-classification",
        classifier.config.base,
        device=device(),
        dtype=torch.bfloat16 if uses_bf16("auto") else torch.float32,
    )
    classify(texts[:16], batch_size=16)
    with timed(len(texts)) as result:
        classify(texts, batch_size=256 if device().type == "cuda" else 32)
    return result


def _same_text(ours, theirs):
    return f"{sum(map(str.__eq__, ours, theirs))} of {len(ours)} turns the same"


def scoring(inputs):
    def agreement(ours, theirs):
        return f"perplexity {ours:.2f} and {theirs:.2f}"

    return [
        Comparison(
            "Scoring",
            "turns",
            partial(our_scoring, inputs),
            {"forward pass, grouped by length": partial(stock_scoring, inputs)},
            agreement,
        )
    ]


def decoding(inputs):
    return [
        Comparison(
            f"Decoding, {precision}",
            "turns",
            partial(our_decoding, inputs, precision),
            {"`generate`, grouped by length": partial(stock_decoding, inputs, precision)},
            _same_text,
        )
        for precision in ("fp32", "auto")
    ]


def labelling(inputs):
    rivals = {
        name: partial(stock_labelling, inputs, by_length=sort)
        for name, sort in (("pipeline, batched", False), ("the same, grouped by length", True))
    }
    return [Comparison("Labelling", "questions", partial(our_labelling, inputs), rivals)]
