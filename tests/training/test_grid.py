import pytest
import torch
import torch.nn.functional as F

from mediadialog.training.grid import Grid


@pytest.mark.parametrize("lengths", [[5, 1, 3], [4, 4]])
@pytest.mark.parametrize("causal", [False, True])
def test_attention_has_the_values_and_gradients_of_each_sequence_alone(lengths, causal):
    tokens = torch.randn(3, sum(lengths), 4, 8, generator=torch.Generator().manual_seed(0))
    together, apart = tokens.clone().requires_grad_(), tokens.clone().requires_grad_()
    columns = torch.arange(max(lengths))
    grid = Grid(columns < torch.tensor(lengths)[:, None])
    visible = grid.mask[:, None, None, :] & ((columns <= columns[:, None]) if causal else True)

    found = grid.attend(together[0], *(grid.spread(part).transpose(1, 2) for part in together[1:]), visible, 0.3)
    alone = apart.transpose(1, 2).split(lengths, dim=2)
    expected = torch.cat([F.scaled_dot_product_attention(*one, is_causal=causal, scale=0.3) for one in alone], dim=1)
    torch.testing.assert_close(found, expected.transpose(0, 1))
    for output in (found, expected):
        output.square().sum().backward()
    torch.testing.assert_close(together.grad, apart.grad, atol=1e-4, rtol=1e-4)
