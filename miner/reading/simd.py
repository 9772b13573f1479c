"""Byte searches for kernels, 64 bytes at a time. Buffers need PADDING readable bytes past the end of their content."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload

from miner.jit import Array, kernel

BLOCK = 64
PADDING = 2 * BLOCK


@intrinsic
def _compare(context: Any, data: Any, at: Any, byte: Any, fold: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(ir.IntType(8), BLOCK)

        def spread(value: Any) -> Any:
            first = builder.insert_element(block(None), builder.trunc(value, ir.IntType(8)), ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

        array = context.make_array(signature.args[0])(context, builder, args[0])
        loaded = builder.load(builder.bitcast(builder.gep(array.data, [args[1]]), block.as_pointer()), align=1)
        equal = builder.icmp_unsigned("==", builder.or_(loaded, spread(args[3])), spread(args[2]))
        return builder.bitcast(equal, ir.IntType(64))

    return types.int64(data, types.int64, types.int64, types.int64), generate


@intrinsic
def count_bits(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def matches(data: Array, at: int, pattern: str) -> int:
    """In kernels: a mask whose bit k says that a literal pattern starts at data[at + k].

    In the pattern `_` matches any byte, and a lower-case letter either case.
    """
    raise TypeError("matches() is for kernels only")


@overload(matches, prefer_literal=True)
def _matches(data, at, pattern):  # type: ignore[no-untyped-def]
    if not isinstance(pattern, types.StringLiteral):
        return None
    text = pattern.literal_value
    steps = tuple((k, ord(letter), 32 * letter.islower()) for k, letter in enumerate(text) if letter != "_")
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


@overload(starts, prefer_literal=True)
def _starts(data, at, text):  # type: ignore[no-untyped-def]
    if not isinstance(text, types.StringLiteral):
        return None
    letters = tuple(text.literal_value.encode())
    count = len(letters)

    def implementation(data, at, text):  # type: ignore[no-untyped-def]
        for k in range(count):
            if data[types.uint64(at + k)] != letters[k]:
                return False
        return True

    return implementation


@kernel
def first_bit(bits: int) -> int:
    return trailing_zeros(bits)


@kernel
def find(data: Array, at: int, end: int, byte: int) -> int:
    """The first place of a byte in data[at:end], or `end`."""
    while at < end:
        _ = data[at + BLOCK - 1]
        bits = _compare(data, at, byte, 0)
        if bits:
            return min(at + first_bit(bits), end)
        at += BLOCK
    return end
