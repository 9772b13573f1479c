"""This module gives kernels the processor's vector and bit instructions.

Each has a Python function, which defines it and runs under NUMBA_DISABLE_JIT=1, and further down its LLVM lowering.
"""

import operator
import sys
from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba import types

from miner.jit import Array, lowering_for

BLOCK = 64  # bytes that are compared at once
SHORT = 16  # bytes that are copied at once
_LOWER_CASE_BIT = 0x20
_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def equal_bytes(data: Array, at: int, byte: int, ignored_bits: int) -> int:
    """Return a mask whose bit k is set if data[at + k] equals `byte` once `ignored_bits` are set in it."""
    return sum(1 << k for k, value in enumerate(data[at : at + BLOCK].tolist()) if value | ignored_bits == byte)


def matches(data: Array, at: int, pattern: str) -> int:
    """Return a mask whose bit k is set if a literal starts at data[at + k]. `_` is any byte; W, H, O ignore case."""
    masks = (equal_bytes(data, at + k, byte, ignored) for k, byte, ignored in _byte_tests(pattern))
    return reduce(operator.and_, masks)


def _byte_tests(pattern: str) -> list[tuple[int, int, int]]:
    """Return (offset, byte, ignored bits) for each character of the pattern that is not a wildcard."""
    ignored = [_LOWER_CASE_BIT if char in "WHO" else 0 for char in pattern]
    return [(k, ord(char) | ignored[k], ignored[k]) for k, char in enumerate(pattern) if char != "_"]


def starts(data: Array, at: int, text: str) -> bool:
    """Return whether data[at:] starts with `text`, which must be a string literal."""
    return data[at : at + len(text)].tobytes() == text.encode()


def copy_short(data: Array, at: int, target: Array, to: int) -> None:
    target[to : to + SHORT] = data[at : at + SHORT]


def count_bits(bits: int) -> int:
    return bits.bit_count()


def first_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _byte_at(data: Array, at: int) -> int:
    return data[at]


def _emit_pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any, llvm_type: Any, size: int) -> Any:
    """Emit a pointer of the given type to the `size` bytes at array[at]."""
    if numba.config.BOUNDSCHECK:
        last = builder.add(at, at.type(size - 1))
        context.compile_internal(builder, _byte_at, types.uint8(array_type, types.int64), [array, last])
    start = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [at]), llvm_type.as_pointer())


def _emit_equal_bytes(context: Any, builder: Any, array_type: Any, data: Any, at: Any, byte: Any, ignored: Any) -> Any:
    block = ir.VectorType(_BYTE, BLOCK)

    def broadcast(value: Any) -> Any:
        first = builder.insert_element(block(None), builder.trunc(value, _BYTE), ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

    loaded = builder.load(_emit_pointer(context, builder, array_type, data, at, block, BLOCK), align=1)
    equal = builder.icmp_unsigned("==", builder.or_(loaded, broadcast(ignored)), broadcast(byte))
    return builder.bitcast(equal, _WORD)


@lowering_for(equal_bytes, types.int64, types.Array, types.int64, types.int64, types.int64)
def _equal_bytes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _emit_equal_bytes(context, builder, signature.args[0], *args)


@lowering_for(matches, types.int64, types.Array, types.int64, types.StringLiteral)
def _matches(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (array_type, _, pattern), (data, at, _) = signature.args, args
    masks = (
        _emit_equal_bytes(context, builder, array_type, data, builder.add(at, _WORD(k)), _WORD(byte), _WORD(ignored))
        for k, byte, ignored in _byte_tests(pattern.literal_value)
    )
    return reduce(builder.and_, masks)


@lowering_for(starts, types.boolean, types.Array, types.int64, types.StringLiteral)
def _starts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (array_type, _, text), (data, at, _) = signature.args, args
    literal = text.literal_value.encode()
    llvm_type = ir.IntType(8 * len(literal))
    loaded = builder.load(_emit_pointer(context, builder, array_type, data, at, llvm_type, len(literal)), align=1)
    return builder.icmp_unsigned("==", loaded, llvm_type(int.from_bytes(literal, sys.byteorder)))


@lowering_for(copy_short, types.none, types.Array, types.int64, types.Array, types.int64)
def _copy_short(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (data_type, _, target_type, _), (data, at, target, to) = signature.args, args
    llvm_type = ir.IntType(8 * SHORT)
    loaded = builder.load(_emit_pointer(context, builder, data_type, data, at, llvm_type, SHORT), align=1)
    builder.store(loaded, _emit_pointer(context, builder, target_type, target, to, llvm_type, SHORT), align=1)
    return context.get_dummy_value()


@lowering_for(count_bits, types.int64, types.int64)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@lowering_for(first_bit, types.int64, types.int64)
def _first_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))
