"""Stock Transformers' strongest recipes, with the same fused activation, precision and optimizer as ours."""

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AttentionInterface, AutoModelForCausalLM, BartConfig, BartForConditionalGeneration

from mediadialog.generation.encoding import Segment
from mediadialog.training.devices import autocast, device, uses_bf16
from mediadialog.training.pretrained import load_model
from mediadialog.training.sequences import by_length, fill


def _varlen(module, query, key, value, mask, *, cu_seq_lens_q, max_length_q, scaling=None, **_):
    from torch.nn.attention.varlen import varlen_attn

    parts = (part[0].transpose(0, 1).to(value.dtype) for part in (query, key, value))
    return varlen_attn(
        *parts, cu_seq_lens_q, cu_seq_lens_q, max_length_q, max_length_q, scale=scaling, window_size=(-1, 0)
    )[None], None


AttentionInterface.register("stock_varlen", _varlen)


def _for_inference(model, precision):
    return model.to(device(), torch.bfloat16 if uses_bf16(precision) else torch.float32).eval()


def inference_model(base, precision="auto"):
    return _for_inference(load_model(AutoModelForCausalLM, base), precision)


def bart_like(linker, vocabulary):
    sizes = {"layers": linker.layers, "attention_heads": linker.width // 32, "ffn_dim": 4 * linker.width}
    both = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = BartConfig(vocab_size=vocabulary, d_model=linker.width, **both)
    return _for_inference(BartForConditionalGeneration(config), "auto")


def padded_inputs(batch):
    ids = batch.padded("ids")
    return {
        "input_ids": ids,
        "attention_mask": batch.mask,
        "labels": ids.masked_fill(batch.padded("targets", -1) < 0, -100),
    }


def bart_inputs(batch):
    is_source = batch.padded("segments", Segment.TARGET) != Segment.TARGET
    ids, scored, longest = batch.padded("ids"), batch.padded("targets", -1) >= 0, is_source.sum(dim=1).max()
    labels = pad_sequence(ids[scored].split(scored.sum(dim=1).tolist()), batch_first=True, padding_value=-100)
    return {"input_ids": ids[:, :longest], "attention_mask": is_source[:, :longest], "labels": labels}


@torch.no_grad()
def summed_loss(model, examples, make_inputs=padded_inputs):
    groups = by_length(examples.lengths, 16384 if device().type == "cuda" else 2048, padded=True)
    batches = (make_inputs(examples.batch(group, device())) for group in groups)
    return sum(model(**inputs, use_cache=False, num_items_in_batch=1).loss.item() for inputs in batches)


def flattened_inputs(batch):
    """What Transformers' DataCollatorWithFlattening gives."""
    ids, positions = batch.tokens["ids"][None], batch.tokens["positions"][None]
    inputs = {
        "input_ids": ids,
        "position_ids": positions,
        "labels": ids.masked_fill(batch.tokens["targets"][None] < 0, -100),
    }
    if ids.is_cuda:
        bounds = torch.tensor([0, *batch.lengths], device=ids.device).cumsum(0).int()
        inputs |= {"cu_seq_lens_q": bounds, "max_length_q": 1024}
    return inputs


class StockTrainer:
    """`flatten` is padding-free. Otherwise each step's examples are grouped by length."""

    def __init__(self, config, *, flatten, compiled):
        self.model = load_model(AutoModelForCausalLM, config.base, dropout=config.dropout).to(device()).train()
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), config.learning_rate, weight_decay=config.weight_decay, fused=True
        )
        self._flatten, on_gpu = flatten, device().type == "cuda"
        # Without a fused kernel, attention over a flattened batch is quadratic in all of it, so passes stay short.
        self._budget = config.tokens_per_step if on_gpu else 1024 if flatten else 2048
        if flatten and on_gpu:
            self.model.set_attn_implementation("stock_varlen")
        for module in self.model.modules() if compiled else ():
            if type(module).__name__ in self.model._no_split_modules:
                module.compile(dynamic=True)

    def step(self, examples, step):
        order = sorted(step.tolist(), key=lambda index: -examples.lengths[index])
        for group in fill(order, examples.lengths, self._budget, padded=not self._flatten):
            inputs = (flattened_inputs if self._flatten else padded_inputs)(examples.batch(group, device()))
            with autocast("auto"):
                loss = self.model(**inputs, use_cache=False, num_items_in_batch=int(examples.counts[step].sum())).loss
            loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
