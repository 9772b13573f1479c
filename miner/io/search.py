"""Search bytes in kernels, 64 at a time. A buffer needs PADDING readable bytes past the end of its content."""

import numpy as np

from miner.io.intrinsics import BLOCK, count_bits, equal_bytes, first_bit, matches
from miner.jit import Array, allocating_kernel, inlined_kernel

PADDING = 2 * BLOCK
_LEFT, _RIGHT, _SPACE = b"() "


def padded(content: bytes) -> Array:
    """Return a copy that the searches may read past the end of."""
    data = np.zeros(len(content) + PADDING, np.uint8)
    data.data[: len(content)] = content
    return data


@inlined_kernel
def low_bits(count: int) -> int:
    """Return a mask with the lowest `count` bits set, which selects the first bytes of a block."""
    return ~0 if count >= BLOCK else ~(~0 << int(count))


@inlined_kernel
def find(data: Array, at: int, end: int, byte: int) -> int:
    """Return the index of the first `byte` in data[at:end], or `end`."""
    while at < end:
        bits = equal_bytes(data, at, byte, 0)
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end


@inlined_kernel
def next_tag(data: Array, at: int, end: int) -> int:
    """Return the index of the first opening XML tag in data[at:end], or `end`."""
    while at < end:
        bits = matches(data, at, "<") & ~matches(data, at, "_/")
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end


@inlined_kernel
def next_bracket(data: Array, at: int, end: int) -> int:
    """Return the index of the first round bracket in data[at:end], or `end`."""
    while at < end:
        bits = matches(data, at, "(") | matches(data, at, ")")
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end


@inlined_kernel
def count_byte(data: Array, at: int, end: int, byte: int) -> int:
    count = 0
    for block in range(at, end, BLOCK):
        count += count_bits(equal_bytes(data, block, byte, 0) & low_bits(end - block))
    return count


@inlined_kernel
def count_brackets(data: Array, at: int, end: int) -> tuple[int, int]:
    """Return the numbers of opening and of closing round brackets in data[at:end]."""
    return count_byte(data, at, end, _LEFT), count_byte(data, at, end, _RIGHT)


@inlined_kernel
def after_blanks(data: Array, at: int, end: int) -> int:
    while at < end and data[at] <= _SPACE:
        at += 1
    return at


@inlined_kernel
def before_blanks(data: Array, start: int, end: int) -> int:
    while start < end and data[end - 1] <= _SPACE:
        end -= 1
    return end


@allocating_kernel
def reserve(array: Array, used: int, extra: int) -> Array:
    """Return the array if `extra` more items fit after the `used` ones, or else a larger copy of those."""
    if used + extra <= len(array):
        return array
    larger = np.empty(2 * used + extra, array.dtype)
    for i in range(used):  # slice assignment compiles slowly
        larger[i] = array[i]
    return larger
