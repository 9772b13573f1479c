"""Byte searches for kernels, 64 bytes at a time. Buffers need PADDING readable bytes past the end of their content."""

import sys
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload

from miner.jit import INLINED, Array, inlined_kernel

BLOCK = 64
PADDING = 2 * BLOCK
SHORT = 16


def _address(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any) -> Any:
    """Emit a pointer to a value of some kind at a place in a byte array."""
    start = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [at]), kind.as_pointer())


@intrinsic
def _compare(context: Any, data: Any, at: Any, byte: Any, fold: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(ir.IntType(8), BLOCK)

        def spread(value: Any) -> Any:
            first = builder.insert_element(block(None), builder.trunc(value, ir.IntType(8)), ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

        loaded = builder.load(_address(context, builder, data, args[0], args[1], block), align=1)
        equal = builder.icmp_unsigned("==", builder.or_(loaded, spread(args[3])), spread(args[2]))
        return builder.bitcast(equal, ir.IntType(64))

    return types.int64(data, types.int64, types.int64, types.int64), generate


@intrinsic
def count_bits(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _move(context: Any, data: Any, at: Any, target: Any, to: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.IntType(8 * SHORT)
        loaded = builder.load(_address(context, builder, data, args[0], args[1], kind), align=1)
        builder.store(loaded, _address(context, builder, target, args[2], args[3], kind), align=1)

    return types.void(data, types.int64, target, types.int64), generate


@inlined_kernel
def copy_short(data: Array, at: int, target: Array, to: int) -> None:
    """Copy SHORT bytes."""
    _ = data[at + SHORT - 1], target[to + SHORT - 1]
    _move(data, at, target, to)


def matches(data: Array, at: int, pattern: str) -> int:
    """In kernels: a mask whose bit k says that a literal pattern starts at data[at + k].

    In the pattern `_` matches any byte, and `W`, `H` and `O` either case.
    """
    raise TypeError("matches() is for kernels only")


@overload(matches, prefer_literal=True, jit_options=INLINED)
def _matches(data, at, pattern):  # type: ignore[no-untyped-def]
    if not isinstance(pattern, types.StringLiteral):
        return None
    text = pattern.literal_value
    steps = tuple(
        (k, ord(letter) | 32 * (letter in "WHO"), 32 * (letter in "WHO"))
        for k, letter in enumerate(text)
        if letter != "_"
    )
    reach, count = len(text) + BLOCK - 2, len(steps)

    def implementation(data, at, pattern):  # type: ignore[no-untyped-def]
        _ = data[at + reach]  # lets numba's bounds checks see the vector loads; compiled away without them
        bits = -1
        for k in range(count):
            bits &= _compare(data, at + steps[k][0], steps[k][1], steps[k][2])
        return bits

    return implementation


def starts(data: Array, at: int, text: str) -> bool:
    """In kernels: whether data[at:] starts with a literal text."""
    raise TypeError("starts() is for kernels only")


@overload(starts, prefer_literal=True, jit_options=INLINED)
def _starts(data, at, text):  # type: ignore[no-untyped-def]
    if not isinstance(text, types.StringLiteral):
        return None
    size, wanted = len(text.literal_value), int.from_bytes(text.literal_value.encode(), sys.byteorder)

    @intrinsic
    def equal(context: Any, data: Any, at: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            loaded = builder.load(_address(context, builder, data, args[0], args[1], ir.IntType(8 * size)), align=1)
            return builder.icmp_unsigned("==", loaded, loaded.type(wanted))

        return types.boolean(data, types.int64), generate

    def implementation(data, at, text):  # type: ignore[no-untyped-def]
        _ = data[at + size - 1]
        return equal(data, at)

    return implementation


@inlined_kernel
def first_bit(bits: int) -> int:
    return trailing_zeros(bits)


@inlined_kernel
def below(count: int) -> int:
    """The mask of a block's first places."""
    return -1 if count >= BLOCK else ~(-1 << count)


@inlined_kernel
def find(data: Array, at: int, end: int, byte: int) -> int:
    """The first place of a byte in data[at:end], or `end`."""
    while at < end:
        _ = data[at + BLOCK - 1]
        bits = _compare(data, at, byte, 0)
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end


@inlined_kernel
def next_tag(data: Array, at: int, end: int) -> int:
    """The first place of an opening tag in data[at:end], or `end`."""
    while at < end:
        bits = matches(data, at, "<") & ~matches(data, at, "_/")
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end


@inlined_kernel
def count_brackets(data: Array, at: int, end: int) -> tuple[int, int]:
    """The numbers of opening and closing round brackets in data[at:end]."""
    opening = closing = 0
    for block in range(at, end, BLOCK):
        inside = below(end - block)
        opening += count_bits(matches(data, block, "(") & inside)
        closing += count_bits(matches(data, block, ")") & inside)
    return opening, closing
