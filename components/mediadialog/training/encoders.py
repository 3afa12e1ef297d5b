"""Running a bidirectional encoder, such as BERT, with no padding in its dense layers."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from mediadialog.training.attention import PACKED
from mediadialog.training.devices import device
from mediadialog.training.grid import Grid
from mediadialog.training.patches import attention_of, takes_our_attention
from mediadialog.training.sequences import Batch


def _attend(grid: Grid, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
    visible, longest = grid.mask[:, None, None, :], grid.mask.shape[1]
    window = getattr(layer, "sliding_window", None)
    if window and window < longest:
        offsets = torch.arange(longest, device=query.device)
        visible = visible & ((offsets[:, None] - offsets).abs() < window)
    key, value = (grid.spread(part).transpose(1, 2) for part in (key, value))
    return grid.attend(query, key, value, visible, scale)


def encode_tokens(encoder: Any, batch: Batch, embedded: Tensor) -> Tensor:
    """[tokens, width] from [tokens, width] word embeddings. The batch's `types` mark first and second texts."""
    has_types = getattr(encoder.config, "type_vocab_size", 0) > 1
    if attention_of(encoder) == PACKED:
        types = {"token_type_ids": batch.tokens["types"][None]} if has_types else {}
        positions, attender = batch.tokens["positions"][None], partial(_attend, Grid(batch.mask))
        return encoder(inputs_embeds=embedded[None], position_ids=positions, attender=attender, **types)[0][0]
    padded = nn.utils.rnn.pad_sequence(list(embedded.split(batch.lengths)), batch_first=True)
    types = {"token_type_ids": batch.padded("types")} if has_types else {}
    return encoder(inputs_embeds=padded, attention_mask=batch.mask.long(), **types)[0][batch.mask]


@torch.no_grad()
def try_packing(encoder: Any, longest: int) -> bool:
    """Switches to packed attention if a trial shows the same states. RoBERTa, for one, numbers positions otherwise."""
    if not takes_our_attention(encoder):
        return False
    encoder.to(device()).eval()
    positions = torch.cat([torch.arange(3), torch.arange(longest)]).to(device())
    batch = Batch({"positions": positions, "types": positions % 2}, {}, [3, longest])
    embedded = encoder.get_input_embeddings()(positions % 40 + 5)
    expected, stock = encode_tokens(encoder, batch, embedded), attention_of(encoder)
    encoder.set_attn_implementation(PACKED)
    try:
        if torch.allclose(encode_tokens(encoder, batch, embedded), expected, atol=1e-3):
            return True
    except (TypeError, RuntimeError):
        pass
    encoder.set_attn_implementation(stock)
    return False
