"""The processor's instructions that the scanners are built on. Each is a plain function, and then its compiled form.

The plain one says what is meant, and is what runs under NUMBA_DISABLE_JIT=1.
"""

import operator
import sys
from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba import types

from miner.jit import Array, in_kernels

BLOCK = 64  # bytes that are compared at once
SHORT = 16  # bytes that are copied at once
_LOWER_CASE_BIT = 0x20
_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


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


def _byte_at(data: Array, at: int) -> int:
    return data[at]


def _address(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any, size: int) -> Any:
    """Emit a pointer to `size` bytes at a place in a byte array, as a value of some kind."""
    if numba.config.BOUNDSCHECK:
        last = builder.add(at, at.type(size - 1))
        context.compile_internal(builder, _byte_at, types.uint8(array_type, types.int64), [array, last])
    start = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [at]), kind.as_pointer())


def _compared(context: Any, builder: Any, array_type: Any, data: Any, at: Any, byte: Any, ignored_bits: Any) -> Any:
    """Emit `equal_bytes`."""
    block = ir.VectorType(_BYTE, BLOCK)

    def spread(value: Any) -> Any:
        first = builder.insert_element(block(None), builder.trunc(value, _BYTE), ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

    loaded = builder.load(_address(context, builder, array_type, data, at, block, BLOCK), align=1)
    equal = builder.icmp_unsigned("==", builder.or_(loaded, spread(ignored_bits)), spread(byte))
    return builder.bitcast(equal, _WORD)


@in_kernels(equal_bytes, types.int64, types.Array, types.int64, types.int64, types.int64)
def _equal_bytes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _compared(context, builder, signature.args[0], *args)


@in_kernels(matches, types.int64, types.Array, types.int64, types.StringLiteral)
def _matches(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (array_type, _, pattern), (data, at, _) = signature.args, args
    masks = (
        _compared(context, builder, array_type, data, builder.add(at, _WORD(k)), _WORD(byte), _WORD(ignored))
        for k, byte, ignored in _steps(pattern.literal_value)
    )
    return reduce(builder.and_, masks)


@in_kernels(starts, types.boolean, types.Array, types.int64, types.StringLiteral)
def _starts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (array_type, _, text), (data, at, _) = signature.args, args
    wanted = text.literal_value.encode()
    kind = ir.IntType(8 * len(wanted))
    loaded = builder.load(_address(context, builder, array_type, data, at, kind, len(wanted)), align=1)
    return builder.icmp_unsigned("==", loaded, kind(int.from_bytes(wanted, sys.byteorder)))


@in_kernels(copy_short, types.none, types.Array, types.int64, types.Array, types.int64)
def _copy_short(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (data_type, _, target_type, _), (data, at, target, to) = signature.args, args
    kind = ir.IntType(8 * SHORT)
    loaded = builder.load(_address(context, builder, data_type, data, at, kind, SHORT), align=1)
    builder.store(loaded, _address(context, builder, target_type, target, to, kind, SHORT), align=1)
    return context.get_dummy_value()


@in_kernels(count_bits, types.int64, types.int64)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@in_kernels(first_bit, types.int64, types.int64)
def _first_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))
