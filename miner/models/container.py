"""One file for a JSON header and arrays: plain JSON if there are none, else safetensors."""

import json
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from miner.jit import Array


def pack(header: str, arrays: dict[str, Array]) -> bytes:
    return save(arrays, {"sluice-miner": header}) if arrays else header.encode()


def unpack(content: bytes) -> tuple[Any, dict[str, Array]]:
    """Raises ValueError for anything else."""
    size = int.from_bytes(content[:8], "little")
    if size > len(content):
        return json.loads(content), {}
    try:
        return json.loads(json.loads(content[8 : 8 + size])["__metadata__"]["sluice-miner"]), load(content)
    except (SafetensorError, KeyError, TypeError) as error:
        raise ValueError(error) from error
