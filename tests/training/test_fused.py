"""The GPU's kernels, stood in for on a CPU: fused attention over packed sequences, in compiled blocks."""

from functools import partial

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend

from benchmarks.gpu import difference, loss_and_gradient
from mediadialog.training import attention
from tests.training.test_loop import prepare


def attend(query, key, value, *, bounds, causal, scale):
    places = torch.arange(len(query))
    owners = torch.bucketize(places, bounds, right=True)
    visible = (owners[:, None] == owners) & ((places[:, None] >= places) | (not causal))
    scores = torch.einsum("qhw,khw->hqk", query, key) * (scale or query.shape[2] ** -0.5)
    weights = scores.masked_fill(~visible, -torch.inf).softmax(dim=2)
    return weights, torch.einsum("hqk,khw->qhw", weights, value)


def forward(query, key, value, bounds, _bounds, longest, _longest, causal=False, scale=None, *_):
    assert {query.dtype, key.dtype, value.dtype} == {torch.bfloat16}
    assert (bounds.dtype, bounds[0], bounds[-1]) == (torch.int32, 0, len(query))
    assert bounds.diff().max() <= longest
    _, output = attend(query.float(), key.float(), value.float(), bounds=bounds, causal=causal, scale=scale)
    return (
        torch.empty_like(query).copy_(output),
        torch.zeros(query.shape[1], len(query)),
        torch.zeros(2).to(torch.uint64),
    )


def backward(upstream, query, key, value, _output, _sums, bounds, _bounds, _q, _k, causal, _state, scale=None, *_):
    up, q, k, v = (part.float() for part in (upstream, query, key, value))
    weights, output = attend(q, k, v, bounds=bounds, causal=causal, scale=scale)
    scores = weights * (torch.einsum("qhw,khw->hqk", up, v) - (up * output).sum(dim=2).T[:, :, None])
    scores *= scale or q.shape[2] ** -0.5
    by_query, by_key = partial(torch.einsum, "hqk,khw->qhw"), partial(torch.einsum, "hqk,qhw->khw")
    gradients = by_query(scores, k), by_key(scores, q), by_key(weights, up)
    return tuple(
        torch.empty_like(part).copy_(found) for part, found in zip((query, key, value), gradients, strict=True)
    )


@pytest.fixture(scope="module", autouse=True)
def _cpu_kernels():
    torch.library.register_kernel("torch_attn::_varlen_attn", "cpu", forward)
    torch.library.register_kernel("torch_attn::_varlen_attn_backward", "cpu", backward)


@pytest.mark.parametrize("base", ["gpt2", "llama"])
def test_fused_and_compiled_training_matches_the_plain_path_and_new_shapes_compile_nothing(models, monkeypatch, base):
    exact, examples, *_ = prepare(getattr(models, base), max_tokens=512)
    groups = [[0, 1], [2, 3, 4]]
    expected = [loss_and_gradient(exact, examples, group) for group in groups]
    fused, compiler = (
        prepare(getattr(models, base), max_tokens=512, precision="bf16")[0],
        CompileCounterWithBackend("aot_eager"),
    )
    monkeypatch.setattr(attention, "is_ampere_or_later", lambda place: True)
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend=compiler, fullgraph=True))
    torch.compiler.reset()
    fused.compile_for_training()
    for group, (loss, gradient) in zip(groups, expected, strict=True):
        with torch._dynamo.config.patch(error_on_recompile=group != groups[0]):
            found = loss_and_gradient(fused, examples, group)
        assert difference(found[0], loss) < 1e-3
        assert difference(found[1], gradient) < 0.03
    assert "_varlen_attn" in compiler.graphs[-1].code
