import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from mediadialog.evaluation.discourse_scores import read_states, score_discourse
from mediadialog.generation.config import DecodingConfig, GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.generator import Generator
from mediadialog.generation.sampling import _top
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

COMPUTE, ONE_AT_A_TIME = ComputeConfig(), ComputeConfig(tokens_per_pass=1)
SCRATCH = {"layout": "emnlp", "history": 5, "layers": 2, "width": 32}


def make(base, sample, **settings):
    config = GeneratorConfig(
        **{"links": "none", "base": base, "precision": "fp32", "max_tokens": 512, "dropout": 0} | settings
    )
    generator = Generator.create(config, ["Noor Halvorsen"], ["polar"])
    generator.model.eval()
    dialogs = [replace(made, grounding=["A bridge", "Rain in May"]) for made in make_dialogs(sample[:2], {}, config)]
    return generator, dialogs, generator.encoder.encode(dialogs)


def shake(generator):
    """Gives the parts that start at zero something to do."""
    with torch.no_grad():
        gates = [weight for name, weight in generator.model.named_parameters() if name.endswith(".gate")]
        for weight in (*generator.model.new_parameters(), *gates):
            weight += torch.randn_like(weight) * 0.3


def rows_of(encoded):
    sequences = encoded.sequences
    batch = sequences.batch(np.arange(len(sequences)), torch.device("cpu"))
    labels = batch.padded("ids").masked_fill(batch.padded("targets", -1) < 0, -100)
    return batch, labels


@pytest.mark.parametrize(("base", "packs"), [("gpt2", True), ("llama", True), ("neo", False)])
def test_packed_padded_and_single_inputs_give_the_loss_and_gradient_of_stock_transformers(models, sample, base, packs):
    generator, _, encoded = make(getattr(models, base), sample)
    assert generator.model.packs == packs
    batch, labels = rows_of(encoded)
    stock = AutoModelForCausalLM.from_pretrained(getattr(models, base)).eval()
    padded = stock(input_ids=batch.padded("ids"), attention_mask=batch.mask, labels=labels).loss
    packed = generator.model(batch)[0] / encoded.sequences.counts.sum()
    assert packed.item() == pytest.approx(padded.item(), rel=1e-5)
    np.testing.assert_allclose(generator.score(encoded, ONE_AT_A_TIME), generator.score(encoded, COMPUTE), rtol=1e-5)
    padded.backward()
    packed.backward()
    for ours, theirs in zip(generator.model.lm.parameters(), stock.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("base", ["gpt2", "llama"])
def test_bf16_stays_close_to_fp32(models, sample, base):
    exact, _, encoded = make(getattr(models, base), sample)
    quick = make(getattr(models, base), sample, precision="bf16")[0]
    quick.prepare_for_inference()
    np.testing.assert_allclose(quick.score(encoded, COMPUTE), exact.score(encoded, COMPUTE), rtol=3e-3)


@pytest.mark.parametrize("model", ["rezero", "memnet"])
def test_an_encoder_decoder_in_bf16_stays_close_to_fp32(models, sample, model):
    exact, _, encoded = make(models.gpt2, sample, model=model, **SCRATCH)
    shake(exact)
    quick = make(models.gpt2, sample, model=model, precision="bf16", **SCRATCH)[0]
    quick.model.load_state_dict(exact.model.state_dict())
    np.testing.assert_allclose(quick.score(encoded, COMPUTE), exact.score(encoded, COMPUTE), rtol=1e-2)


@pytest.mark.parametrize(("base", "tokens"), [("gpt2", 90), ("llama", 90), ("neo", 3)])
def test_greedy_decoding_matches_generate(models, sample, base, tokens):
    generator, _, encoded = make(getattr(models, base), sample)
    stock, tokenizer = AutoModelForCausalLM.from_pretrained(getattr(models, base)), generator.encoder.tokenizer
    ids = rows_of(encoded)[0].padded("ids")
    for target, reply in zip(
        encoded.targets, generator.write(encoded, DecodingConfig(top_k=1, max_new_tokens=tokens), COMPUTE), strict=True
    ):
        prompt = ids[None, target.sequence, : target.start]
        written = stock.generate(
            prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=tokens, do_sample=False, pad_token_id=0
        )
        assert (
            reply.text
            == tokenizer.decode(written[0, target.start :]).partition("<|endoftext|>")[0].partition("\n")[0].strip()
        )


@pytest.mark.parametrize(
    "settings", [{"speakers": True}, {"model": "rezero", **SCRATCH}, {"model": "memnet", **SCRATCH}]
)
def test_scores_and_samples_depend_on_neither_batching_nor_the_future(models, sample, settings):
    generator, dialogs, encoded = make(models.gpt2, sample, **settings)
    shake(generator)
    decoding = DecodingConfig(max_new_tokens=12)
    replies = [reply.text for reply in generator.write(encoded, decoding, COMPUTE)]
    assert replies == [reply.text for reply in generator.write(encoded, decoding, ONE_AT_A_TIME)]
    assert replies != [
        reply.text for reply in generator.write(encoded, decoding.model_copy(update={"seed": 1}), COMPUTE)
    ]
    np.testing.assert_allclose(generator.score(encoded, ONE_AT_A_TIME), generator.score(encoded, COMPUTE), rtol=1e-4)

    first, turn = dialogs[0], dialogs[0].targets[1]
    edited = replace(
        first, turns=[t._replace(text="Something else?") if n >= turn else t for n, t in enumerate(first.turns)]
    )
    changed = generator.encoder.encode([edited])
    assert [reply.text for reply in generator.write(changed, decoding, COMPUTE)][:2] == replies[:2]
    assert generator.score(changed, COMPUTE)[0] == pytest.approx(generator.score(encoded, COMPUTE)[0], rel=1e-4)


@pytest.mark.parametrize(
    "settings", [{"speakers": True}, {"model": "rezero", **SCRATCH}, {"model": "memnet", **SCRATCH}]
)
def test_decoding_step_by_step_agrees_with_one_pass(models, sample, settings):
    generator, _, encoded = make(models.gpt2, sample, **settings)
    shake(generator)
    target = encoded.targets[0]
    batch = encoded.sequences.batch([0], torch.device("cpu"))
    gold = batch.tokens["ids"][target.start : target.end]
    with torch.inference_mode():
        decoder = generator.model.decoder(batch, torch.tensor([0]), torch.tensor([target.start]))
        logits = torch.cat([decoder.start(), *(decoder.advance(torch.tensor([0]), token[None]) for token in gold[:-1])])
    loss = torch.nn.functional.cross_entropy(logits, gold, reduction="sum").item()
    assert loss == pytest.approx(generator.score(encoded, COMPUTE)[0], rel=1e-4)


def test_top_k_by_blocks_is_top_k():
    logits = torch.randn(9, 50257, generator=torch.Generator().manual_seed(0))
    logits[0, -1] = 99
    assert torch.equal(_top(logits, 5)[1], logits.topk(5).indices)


@pytest.mark.parametrize("settings", [{"speakers": True, "pattern_weight": 1}, {"model": "memnet", **SCRATCH}])
def test_a_saved_generator_reloads_the_same(models, sample, tmp_path, settings):
    generator, _, encoded = make(models.gpt2, sample, **settings)
    shake(generator)
    generator.save(tmp_path)
    np.testing.assert_allclose(
        Generator.load(tmp_path).score(encoded, COMPUTE), generator.score(encoded, COMPUTE), rtol=1e-6
    )


def test_a_targets_heads_see_nothing_after_it(models, sample):
    generator, (first, _), _ = make(
        models.gpt2, sample, labels="labelled", max_tokens=1024, pattern_weight=1, types_weight=1
    )
    edited = replace(
        first, turns=[t._replace(text="No.") if n > first.targets[0] else t for n, t in enumerate(first.turns)]
    )

    def logits(made):
        batch = rows_of(generator.encoder.encode([made]))[0]
        return torch.cat(list(generator.model.head_logits(generator.model.views(batch)).values()), dim=1)

    torch.testing.assert_close(logits(first)[0], logits(edited)[0])
    assert not torch.allclose(logits(first)[1], logits(edited)[1])
    states = [read_states(generator, [made], COMPUTE)[0]["probe"][0] for made in (first, edited)]
    np.testing.assert_allclose(*states, atol=1e-5)


def test_each_head_learns_a_constructed_signal(models, tmp_path):
    draw = random.Random(0)
    config = GeneratorConfig(
        links="none",
        labels="labelled",
        base=models.gpt2,
        pattern_weight=1,
        types_weight=1,
        epochs=12,
        patience=12,
        learning_rate=0.001,
        tokens_per_step=512,
    )

    def made(number):
        polar, asks_back, follows_up = (draw.random() < 0.5 for _ in range(3))
        target = f"{['what', 'did'][polar]} {['money', 'water'][asks_back]} {['people', 'school'][follows_up]}?"
        texts = ["a", "b", "c", "d", target, "e" + "?" * asks_back, "f" + "?" * follows_up]
        return replace(make_dialogs([dialog(str(number), texts)], {}, config)[0], types={4: {"polar": polar}})

    dialogs = [made(number) for number in range(400)]
    generator, _ = fit_generator(
        dialogs[:320], dialogs[320:340], config, COMPUTE, checkpoints=tmp_path, attributes=["polar"]
    )
    scores = score_discourse(generator, dialogs[:320], dialogs[320:340], dialogs[340:], COMPUTE)
    assert scores["head"]["pattern_exact"].value >= 95
    assert scores["head"]["types_f1"].value >= 95
    assert all(scores["head"][name].value >= scores["probe"][name].value - 2 for name in scores["head"])
    assert max(scores[reader]["pattern_exact"].value for reader in ("majority", "context_probe")) < 45
