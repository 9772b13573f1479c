"""Copy the text of XML elements as bytes, replacing entities such as `&amp;` with their characters."""

import numpy as np

from miner.io.intrinsics import SHORT, copy_short, equal_bytes, first_bit, matches
from miner.io.search import after_blanks, before_blanks, find
from miner.jit import Array, inlined_kernel, kernel
from miner.syntax.codes import code_at, lookup, table

_AMPERSAND, _SEMICOLON, _HASH, _LESS = b"&;#<"
_CONTROL_BITS = 0x1F  # a control character has no bits but these
_LONGEST_ENTITY = len("&#x10FFFF;")
_LEADING_BITS = (0, 0xC0, 0xE0, 0xF0)  # in UTF-8, by the number of bytes that follow
_DIGITS = np.array(["0123456789abcdef".find(chr(byte).lower()) for byte in range(256)])  # -1 for other bytes
_ENTITIES = table({ord("&"): "amp", ord("<"): "lt", ord(">"): "gt", ord('"'): "quot", ord("'"): "apos"})


@inlined_kernel
def text_span(data: Array, start: int, end: int) -> tuple[int, int]:
    """Return the start and end of the text from `start` to the next tag, without the white space around it."""
    end = find(data, start, end, _LESS)
    start = after_blanks(data, start, end)
    return start, before_blanks(data, start, end)


@inlined_kernel
def copy_text(data: Array, p: int, end: int, text: Array, used: int) -> int:
    """Append the element's text at p to text[:used], with its entities replaced, and return the new length."""
    blanks = matches(data, p, " ") | equal_bytes(data, p, _CONTROL_BITS, _CONTROL_BITS)
    size = first_bit(matches(data, p, "<") | matches(data, p, "&") | blanks | 1 << SHORT)
    if data[p + size] == _LESS and p + size <= end:
        copy_short(data, p, text, used)  # a loop over the letters would end on a mispredicted branch
        return used + size
    p, end = text_span(data, p, end)
    while p < end:
        code_point = 0
        if data[p] == _AMPERSAND:
            semicolon = find(data, p, min(end, p + _LONGEST_ENTITY), _SEMICOLON)
            if semicolon < end and data[semicolon] == _SEMICOLON:
                code_point = _decode_entity(data, p + 1, semicolon)
        if code_point:
            used, p = _append_utf8(code_point, text, used), semicolon + 1
        else:
            text[used] = data[p]
            used, p = used + 1, p + 1
    return used


@kernel
def _decode_entity(data: Array, start: int, end: int) -> int:
    """Return the code point that `amp`, `#233` or `#xe9` stands for, or 0 if the entity is unknown."""
    if data[start] != _HASH:
        return lookup(_ENTITIES, code_at(data, start, end))
    is_hexadecimal = data[start + 1] in (ord("x"), ord("X"))
    base, first = (16, start + 2) if is_hexadecimal else (10, start + 1)
    code_point = 0
    for i in range(first, end):
        digit = _DIGITS[data[i]]
        if not 0 <= digit < base:
            return 0
        code_point = code_point * base + digit
    return code_point if code_point <= 0x10FFFF else 0


@kernel
def _append_utf8(code_point: int, text: Array, used: int) -> int:
    extra = 0
    for threshold in (0x80, 0x800, 0x10000):
        if code_point >= threshold:
            extra += 1
    text[used] = _LEADING_BITS[extra] | (code_point >> (6 * extra))
    for k in range(1, extra + 1):
        text[used + k] = 0x80 | ((code_point >> (6 * (extra - k))) & 0x3F)
    return used + extra + 1
