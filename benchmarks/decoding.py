"""Greedy decoding against batched `generate`, on the same prompts and in the same precision."""

from functools import partial

from benchmarks.harness import Comparison, isolated, timed
from benchmarks.scoring import ready, untuned_config
from benchmarks.training import encode

NEW_TOKENS = 32


def _prompts(inputs, precision):
    config = untuned_config(inputs, precision=precision)
    return config, encode(config, inputs.two_party()[: inputs.steps])


def our_decoding(inputs, precision):
    from mediadialog.generation.config import DecodingConfig
    from mediadialog.workspace.compute import ComputeConfig

    config, encoded = _prompts(inputs, precision)
    generator, greedy = ready(config), DecodingConfig(top_k=1, max_new_tokens=NEW_TOKENS)
    with timed(len(encoded.targets)) as result:
        result.output = [reply.text for reply in generator.write(encoded, greedy, ComputeConfig())]
    return result


def stock_decoding(inputs, precision):
    from benchmarks.stock import inference_model
    from mediadialog.training.devices import device
    from mediadialog.training.pretrained import load_tokenizer

    (_, encoded), model = _prompts(inputs, precision), inference_model(inputs.base, precision)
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


def decoding(inputs):
    """Rounding in bf16 changes some greedy choices on either side, so both are held against `generate` in fp32."""
    exact = isolated(partial(stock_decoding, inputs, "fp32"))

    def agreement(*sides):
        ours, theirs = (sum(map(str.__eq__, texts, exact.output)) for texts in sides)
        return f"{ours} and {theirs} of {len(exact.output)} turns as `generate` writes them in fp32"

    for precision, rival in (("fp32", exact), ("auto", partial(stock_decoding, inputs, "auto"))):
        ours, rivals = partial(our_decoding, inputs, precision), {"`generate`, grouped by length": rival}
        yield Comparison(f"Decoding, {precision}", "turns", ours, rivals, agreement)
