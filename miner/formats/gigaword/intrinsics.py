"""The processor's instructions that the scanner is built on. Each is a plain function, and then its compiled form.

The plain one says what is meant, and is what runs under NUMBA_DISABLE_JIT=1. In the compiled ones, a line such as
`_ = data[last]` lets numba's bounds checks see a wide load; without checks, it is compiled away.
"""

import operator
import sys
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from miner.jit import INLINED, Array

BLOCK = 64  # bytes that are compared at once
SHORT = 16  # bytes that are copied at once
_LOWER_CASE_BIT = 0x20


def equal_bytes(data: Array, at: int, byte: int, ignored_bits: int) -> int:
    """A mask whose bit k says that data[at + k] is the byte, once it is given the ignored bits."""
    return sum(1 << k for k, own in enumerate(data[at : at + BLOCK].tolist()) if own | ignored_bits == byte)


def matches(data: Array, at: int, pattern: str) -> int:
    """A mask whose bit k says that a literal pattern starts at data[at + k].

    In the pattern `_` matches any byte, and `W`, `H` and `O` either case.
    """
    return reduce(operator.and_, (equal_bytes(data, at + k, byte, ignored) for k, byte, ignored in _steps(pattern)))


def _steps(pattern: str) -> tuple[tuple[int, int, int], ...]:
    ignored = dict.fromkeys("WHO", _LOWER_CASE_BIT)
    return tuple((k, ord(c) | ignored.get(c, 0), ignored.get(c, 0)) for k, c in enumerate(pattern) if c != "_")


def starts(data: Array, at: int, text: str) -> bool:
    """Whether data[at:] starts with a literal text."""
    return data[at : at + len(text)].tobytes() == text.encode()


def copy_short(data: Array, at: int, target: Array, to: int) -> None:
    target[to : to + SHORT] = data[at : at + SHORT]


def count_bits(bits: int) -> int:
    return bits.bit_count()


def first_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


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
def _move(context: Any, data: Any, at: Any, target: Any, to: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.IntType(8 * SHORT)
        loaded = builder.load(_address(context, builder, data, args[0], args[1], kind), align=1)
        builder.store(loaded, _address(context, builder, target, args[2], args[3], kind), align=1)

    return types.void(data, types.int64, target, types.int64), generate


@intrinsic
def _count_bits(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _first_bit(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], ir.IntType(1)(0))


_compiled_form = partial(overload, jit_options=INLINED, strict=False)
_compiled_form(count_bits)(lambda bits: lambda bits: _count_bits(bits))
_compiled_form(first_bit)(lambda bits: lambda bits: _first_bit(bits))


@_compiled_form(equal_bytes)
def _equal_bytes(*argument_types: Any) -> Any:
    def implementation(data: Array, at: int, byte: int, ignored_bits: int) -> int:
        _ = data[at + BLOCK - 1]
        return _compare(data, at, byte, ignored_bits)

    return implementation


@_compiled_form(copy_short)
def _copy_short(*argument_types: Any) -> Any:
    def implementation(data: Array, at: int, target: Array, to: int) -> None:
        _ = data[at + SHORT - 1], target[to + SHORT - 1]
        _move(data, at, target, to)

    return implementation


@_compiled_form(matches, prefer_literal=True)
def _matches(data: Any, at: Any, pattern: Any) -> Any:
    if not isinstance(pattern, types.StringLiteral):
        return None
    steps = _steps(pattern.literal_value)

    def implementation(data: Array, at: int, pattern: str) -> int:
        bits = -1
        for step in range(len(steps)):
            k, byte, ignored = steps[step]
            bits &= equal_bytes(data, at + k, byte, ignored)
        return bits

    return implementation


@_compiled_form(starts, prefer_literal=True)
def _starts(data: Any, at: Any, text: Any) -> Any:
    if not isinstance(text, types.StringLiteral):
        return None
    size, wanted = len(text.literal_value), int.from_bytes(text.literal_value.encode(), sys.byteorder)

    @intrinsic
    def equal(context: Any, data: Any, at: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            loaded = builder.load(_address(context, builder, data, args[0], args[1], ir.IntType(8 * size)), align=1)
            return builder.icmp_unsigned("==", loaded, loaded.type(wanted))

        return types.boolean(data, types.int64), generate

    def implementation(data: Array, at: int, text: str) -> bool:
        _ = data[at + size - 1]
        return equal(data, at)

    return implementation
