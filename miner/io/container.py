"""A container holds a JSON header and some arrays. It is a safetensors file or, without arrays, plain JSON."""

import json
from typing import Any

import pyarrow as pa
from safetensors import SafetensorError
from safetensors.numpy import load, save

from miner.jit import Array


def pack(header: str, arrays: dict[str, Array]) -> bytes:
    return save(arrays, {"sluice-miner": header}) if arrays else header.encode()


def unpack(content: bytes) -> tuple[Any, dict[str, Array]]:
    """Return the header and the arrays. Raise ValueError if the content is no container."""
    size = int.from_bytes(content[:8], "little")
    if size > len(content):
        return json.loads(content), {}
    try:
        return json.loads(json.loads(content[8 : 8 + size])["__metadata__"]["sluice-miner"]), load(content)
    except (SafetensorError, KeyError, TypeError) as error:
        raise ValueError(error) from error


def compress(content: bytes) -> bytes:
    return pa.compress(content, "zstd", asbytes=True)


def decompress(content: bytes) -> bytes:
    return pa.input_stream(pa.py_buffer(content), "zstd").read()
