"""This module speeds up training with bfloat16, on processors that support it."""

import torch
from llvmlite import binding

_HAS_BFLOAT16 = bool(binding.get_host_cpu_features().get("avx512bf16"))


def half_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=_HAS_BFLOAT16 and torch.backends.mkldnn.is_available())
