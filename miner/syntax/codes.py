"""This module hashes words and labels to integer codes, and builds tables of them that kernels can search."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from miner.jit import Array, inlined_kernel, item_type

_SLOT = item_type(key=np.int64, value=np.int64)
_CAPITAL_A, _CAPITAL_Z, _APOSTROPHE = b"AZ'"
_TO_LOWER_CASE = ord("a") - ord("A")
_CURLY_APOSTROPHE = tuple("’".encode())
_SMALL_TABLE = 200  # A table with fewer words is made sparse, so that a look-up seldom has to branch.


def _hash(data: Any, start: int, end: int) -> int:
    """Return a nonzero 63-bit FNV-1a hash of UTF-8 bytes that ignores ASCII case and the shape of an apostrophe."""
    value = 0x4BF29CE484222325
    i = start
    while i < end:
        byte = int(data[i])
        if _CAPITAL_A <= byte <= _CAPITAL_Z:
            byte += _TO_LOWER_CASE
        if byte == _CURLY_APOSTROPHE[0] and i + 2 < end and (data[i], data[i + 1], data[i + 2]) == _CURLY_APOSTROPHE:
            byte = _APOSTROPHE
            i += 2
        value = ((value ^ byte) * 0x100000001B3) & 0x7FFFFFFFFFFFFFFF
        i += 1
    return max(value, 1)


code_at = inlined_kernel(_hash)


def code(word: str) -> int:
    data = word.encode()
    return _hash(data, 0, len(data))


def table(groups: Mapping[int, str]) -> Array:
    """Build a hash table that maps the code of each space-separated word to the number of its group."""
    values = {code(word): value for value, group in groups.items() for word in group.split()}
    capacity = len(values) * (16 if len(values) < _SMALL_TABLE else 2)
    slots = np.zeros(2 ** capacity.bit_length(), _SLOT)
    for key, value in values.items():
        slot = key >> 20
        while slots[slot % len(slots)].key:
            slot += 1
        slots[slot % len(slots)] = key, value
    return slots


@cache
def words(group: str) -> Array:
    """Build a set of the space-separated words, for `says` and `lookup`."""
    return table({1: group})


@inlined_kernel
def lookup(slots: Array, key: int) -> int:
    """Return the value of a code in a `table`, or 0 if it is absent."""
    mask = len(slots) - 1
    slot = (key >> 20) & mask
    while slots[slot].key != key and slots[slot].key != 0:
        slot = (slot + 1) & mask
    return slots[slot].value
