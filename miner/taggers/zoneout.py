"""This module implements a bidirectional LSTM with ZoneOut on its cells.

PyTorch's own LSTM has no ZoneOut, and a loop over its cells in Python is several times slower than these kernels.
Sequences are concatenated: sequence i is the rows starts[i]:starts[i + 1].
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from miner.jit import Array, inlined_kernel, kernel

_BEFORE, _AFTER = range(2)  # the first axis of `cells` and `states`: their values before and after each token


class ZoneoutLstm(nn.Module):
    def __init__(self, inputs: int, hidden: int, zoneout: float) -> None:
        super().__init__()
        self.zoneout = zoneout
        self.gates = nn.Linear(inputs, 2 * 4 * hidden)  # by direction: input, forget, output, candidate
        self.recurrent = nn.Parameter(torch.empty(2, hidden, 4 * hidden).uniform_(-(hidden**-0.5), hidden**-0.5))
        _, forget, _, _ = self.gates.bias.data.view(2, 4, hidden).unbind(1)
        forget.fill_(1)  # remember by default

    def forward(self, inputs: Tensor, starts: Array) -> Tensor:
        """Map [tokens, inputs] to [tokens, 2 * hidden]. `kept` is the share of a cell's old value that stays."""
        gates = self.gates(inputs).float().view(len(inputs), 2, -1)
        kept = torch.full((len(inputs), 2, self.recurrent.shape[1]), self.zoneout)
        return _Recurrence.apply(gates, self.recurrent, kept.bernoulli() if self.training else kept, starts).flatten(1)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, gates: Tensor, weights: Tensor, kept: Tensor, starts: Array) -> Tensor:
        gates = gates.clone()
        cells, states = torch.zeros(2, *kept.shape), torch.zeros(2, *kept.shape)
        _forward(gates.numpy(), weights.numpy(), kept.numpy(), starts, cells.numpy(), states.numpy())
        context.saved = gates, weights, kept, starts, cells, states[_BEFORE]
        return states[_AFTER].clone()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        gates, weights, kept, starts, cells, before = context.saved
        grad_gates, scratch = torch.empty_like(gates), np.zeros((2, kept.shape[2]), np.float32)
        arrays = gates, weights.detach().transpose(1, 2), kept, cells, gradients[0]
        _backward(*(array.contiguous().numpy() for array in arrays), starts, grad_gates.numpy(), scratch)  # type: ignore[call-arg]
        return grad_gates, torch.einsum("tdh,tdg->dhg", before, grad_gates), None, None


_ONE, _HALF, _TANH_LIMIT = np.float32(1), np.float32(0.5), np.float32(4.97)
_PADE = tuple(map(np.float32, (135135, 17325, 378, 62370, 3150, 28)))


@inlined_kernel
def _tanh(x: Any) -> Any:
    """Return a Padé approximant of tanh, within 1e-4. Unlike the library's tanh, it vectorizes."""
    a, b, c, d, e, f = _PADE
    x = min(max(x, -_TANH_LIMIT), _TANH_LIMIT)
    y = x * x
    return x * (a + y * (b + y * (c + y))) / (a + y * (d + y * (e + y * f)))


@inlined_kernel
def _add_product(total: Array, vector: Array, matrix: Array) -> None:
    for j in range(len(vector)):
        factor, row = vector[j], matrix[j]
        for k in range(len(total)):
            total[k] += factor * row[k]


@kernel
def _forward(gates: Array, weights: Array, kept: Array, starts: Array, cells: Array, states: Array) -> None:
    """Fill `cells` and `states`. Add the recurrent term to `gates`, [tokens, 2, 4 * hidden], and activate them."""
    size = kept.shape[2]
    for d in range(2):
        for i in range(len(starts) - 1):
            for step in range(starts[i + 1] - starts[i]):
                t = starts[i] + step if d == 0 else starts[i + 1] - 1 - step
                previous = t - 1 if d == 0 else t + 1
                g, keep = gates[t, d], kept[t, d]
                old, new, state = cells[_BEFORE, t, d], cells[_AFTER, t, d], states[_AFTER, t, d]
                for k in range(size if step else 0):
                    old[k], states[_BEFORE, t, d, k] = cells[_AFTER, previous, d, k], states[_AFTER, previous, d, k]
                _add_product(g, states[_BEFORE, t, d], weights[d])
                for k in range(3 * size):
                    g[k] = _HALF + _HALF * _tanh(_HALF * g[k])
                in_gate, forget, out_gate, value = g[:size], g[size:], g[2 * size :], g[3 * size :]
                for k in range(size):
                    value[k] = _tanh(value[k])
                for k in range(size):
                    new[k] = keep[k] * old[k] + (_ONE - keep[k]) * (forget[k] * old[k] + in_gate[k] * value[k])
                for k in range(size):
                    state[k] = out_gate[k] * _tanh(new[k])


@kernel
def _backward(
    gates: Array,
    transposed: Array,
    kept: Array,
    cells: Array,
    grad_states: Array,
    starts: Array,
    grad_gates: Array,
    scratch: Array,
) -> None:
    """Fill `grad_gates` with the gradient of the gates before activation. `scratch` is [2, hidden]."""
    size = kept.shape[2]
    grad_state, grad_cell = scratch[0], scratch[1]
    for d in range(2):
        for i in range(len(starts) - 1):
            for k in range(size):
                grad_state[k] = grad_cell[k] = 0
            for step in range(starts[i + 1] - starts[i]):
                t = starts[i + 1] - 1 - step if d == 0 else starts[i] + step
                g, out = gates[t, d], grad_gates[t, d]
                for k in range(size):
                    in_gate, forget, out_gate, value = g[k], g[size + k], g[2 * size + k], g[3 * size + k]
                    squashed, total = _tanh(cells[_AFTER, t, d, k]), grad_state[k] + grad_states[t, d, k]
                    cell = grad_cell[k] + total * out_gate * (_ONE - squashed * squashed)
                    updated = cell * (_ONE - kept[t, d, k])
                    out[k] = updated * value * in_gate * (_ONE - in_gate)
                    out[size + k] = updated * cells[_BEFORE, t, d, k] * forget * (_ONE - forget)
                    out[2 * size + k] = total * squashed * out_gate * (_ONE - out_gate)
                    out[3 * size + k] = updated * in_gate * (_ONE - value * value)
                    grad_cell[k], grad_state[k] = cell * kept[t, d, k] + updated * forget, 0
                _add_product(grad_state, out, transposed[d])
