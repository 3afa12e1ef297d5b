"""Question labelling against the Transformers pipeline, with the same encoder and precision."""

from functools import partial

from benchmarks.harness import Comparison, timed


def host_questions(inputs):
    episodes = inputs.two_party()
    return [
        (e.turns[n - 1].text, t.text)
        for e in episodes
        for n, t in enumerate(e.turns)
        if n and t.role == "host" and "?" in t.text
    ]


def our_labelling(inputs):
    from mediadialog.discourse.labeller_choice import find_labeller

    labeller, pairs = find_labeller(inputs.labeller), host_questions(inputs)[: 80 * inputs.steps]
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
    encoded = encode_questions(classifier, host_questions(inputs)[: 80 * inputs.steps])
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


def labelling(inputs):
    rivals = {
        name: partial(stock_labelling, inputs, by_length=sort)
        for name, sort in (("pipeline, batched", False), ("the same, grouped by length", True))
    }
    return [Comparison("Labelling", "questions", partial(our_labelling, inputs), rivals)]
