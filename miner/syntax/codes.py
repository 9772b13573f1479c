"""Words and labels as integers, and sets of them that kernels can search."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from miner.jit import Array, inlined_kernel


def _hash(data: Any, start: int, end: int) -> int:
    """63-bit FNV-1a of UTF-8 bytes, blind to ASCII case and to the curl of an apostrophe. Never 0."""
    value = 0x4BF29CE484222325
    i = start
    while i < end:
        byte = data[i] + 0
        if byte == 0xE2 and i + 2 < end and data[i + 1] == 0x80 and data[i + 2] == 0x99:
            byte = 39
            i += 2
        value = ((value ^ (byte + 32 * (65 <= byte <= 90))) * 0x100000001B3) & 0x7FFFFFFFFFFFFFFF
        i += 1
    return max(value, 1)


code_at = inlined_kernel(_hash)


def code(word: str) -> int:
    data = word.encode()
    return _hash(data, 0, len(data))


def table(groups: Mapping[int, str]) -> Array:
    """A hash table, int64[slots, 2], from each of the space-separated words to the number of its group.

    A small one is sparse, so that a look-up seldom has to branch.
    """
    values = {code(word): value for value, group in groups.items() for word in group.split()}
    slots = np.zeros((1 << (len(values) * (16 if len(values) < 200 else 2)).bit_length(), 2), np.int64)
    for key, value in values.items():
        slot = key >> 20
        while slots[slot % len(slots), 0]:
            slot += 1
        slots[slot % len(slots)] = key, value
    return slots


def words(group: str) -> Array:
    """A set of space-separated words."""
    return table({1: group})


@inlined_kernel
def lookup(slots: Array, key: int) -> int:
    """The value of a code in a `table`, or 0."""
    mask = len(slots) - 1
    slot = (key >> 20) & mask
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + 1) & mask
    return slots[slot, 1]
