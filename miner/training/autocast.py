"""Faster training on processors that multiply 16-bit floats."""

import torch


def half_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported())
