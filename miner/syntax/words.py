"""This module counts words and fingerprints documents, in the same way for every format.

A word is a run of characters between spaces that has a letter or a digit in it. A fingerprint is a hash of a document's
letters and digits alone, so that neither tokenizing nor punctuation changes it.
"""

import numpy as np

from miner.io.intrinsics import BLOCK, equal_bytes, first_bit, matches
from miner.io.search import low_bits
from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.syntax.codes import code_at, lookup, table

SEPARATOR = "\x1f"  # This precedes a token where it is unknown whether the writer put a space.
_SEPARATOR, _SPACE, _JOINER = f"{SEPARATOR} -".encode()  # The joiner is neither a letter nor a space.
_LAST_CODE_POINT = 0x20000  # This stands for all later characters, which are nearly all ideographs.
_CHARACTERS = np.arange(_LAST_CODE_POINT + 1, dtype=np.uint32).view("U1")
IS_LETTER, IS_SPACE = np.strings.isalnum(_CHARACTERS), np.strings.isspace(_CHARACTERS)
_BASE, _MASK = 0x2545F4914F6CDD1D, (1 << 63) - 1
# These tables replace branches, which would be mispredicted at every word. Non-ASCII bytes count as letters, because
# `_erase_non_letters` has overwritten the rest.
_BYTE_IS_LETTER = np.r_[IS_LETTER[:0x80], np.ones(0x80, bool)].astype(np.int64)
_BYTE_IS_NOT_SPACE = np.r_[~IS_SPACE[:0x80], np.ones(0x80, bool)].astype(np.int64)
_FACTORS = np.where(_BYTE_IS_LETTER, _BASE, 1)
_TERMS = _BYTE_IS_LETTER * np.frombuffer(bytes(range(0x100)).lower(), np.uint8)
_CLITIC, _WORD_END, _HYPHEN = 1, 2, 3
_JOINED_TOKENS = table({_CLITIC: "n't 's 're 've 'll 'd 'm", _WORD_END: "na ta", _HYPHEN: "-"})  # "gon na"


@allocating_kernel
def count_and_fingerprint(text: Array, starts: Array, ends: Array, firsts: Array) -> tuple[Array, Array]:
    """Return each sentence's number of words, and each document's fingerprint.

    `text` is padded UTF-8, and is overwritten. Document d has the sentences from firsts[d] up to firsts[d + 1].
    """
    size = ends[-1] if len(ends) else 0
    _join_tokens(text, size)
    _erase_escapes(text, size)
    _erase_non_letters(text, size)
    words, fingerprints = np.zeros(len(starts), np.int64), np.zeros(len(firsts) - 1, np.int64)
    for d in range(len(firsts) - 1):
        fingerprint = 0
        for n in range(firsts[d], firsts[d + 1]):
            count = in_word = 0
            for byte in text[starts[n] : ends[n]]:
                count += _BYTE_IS_LETTER[byte] & ~in_word
                in_word = (_BYTE_IS_LETTER[byte] | in_word) & _BYTE_IS_NOT_SPACE[byte]
                fingerprint = (fingerprint * int(_FACTORS[byte]) + int(_TERMS[byte])) & _MASK
            words[n] = count
        fingerprints[d] = fingerprint
    return words, fingerprints


@kernel
def _join_tokens(text: Array, end: int) -> None:
    """Close the spaces that a tokenizer opens in "do n't" and "well - known"."""
    for block in range(0, end, BLOCK):
        apostrophes = matches(text, block, "_'") | matches(text, block, "__'")
        curly = matches(text, block, "_\xe2") | matches(text, block, "__\xe2")
        others = matches(text, block, "_-\x1f") | matches(text, block, "__a\x1f")
        spaces = matches(text, block, "\x1f") | matches(text, block, " ")
        candidates = spaces & (apostrophes | curly | others) & low_bits(end - block)
        while candidates:
            _join_token(text, block + first_bit(candidates), end)
            candidates &= candidates - 1


@kernel
def _join_token(text: Array, before: int, end: int) -> None:
    after = before + 1
    while after < end and text[after] > _SPACE:
        after += 1
    group, has_separator = lookup(_JOINED_TOKENS, code_at(text, before + 1, after)), text[before] == _SEPARATOR
    if group == _CLITIC or (group and has_separator):
        text[before] = _JOINER
    if group == _HYPHEN and has_separator:
        text[after] = _JOINER


@kernel
def _erase_escapes(text: Array, end: int) -> None:
    """Take the letters out of Penn's `-LRB-` and its like, which stand for brackets."""
    for block in range(0, end, BLOCK):
        escapes = (matches(text, block, "-L_B-") | matches(text, block, "-R_B-")) & low_bits(end - block)
        while escapes:
            p = block + first_bit(escapes)
            text[p + 1] = text[p + 2] = text[p + 3] = _JOINER
            escapes &= escapes - 1


@kernel
def _erase_non_letters(text: Array, end: int) -> None:
    """Overwrite with ASCII each non-ASCII character that is not alphanumeric, such as a dash or a no-break space."""
    p = 0
    while p < end:
        beyond_ascii = equal_bytes(text, p, 0xFF, 0x7F) & low_bits(end - p)
        if not beyond_ascii:
            p += BLOCK
            continue
        start = p + first_bit(beyond_ascii)
        character, p = decode_character(text, start)
        if not IS_LETTER[character]:
            for i in range(start, p):
                text[i] = _SPACE if IS_SPACE[character] else _JOINER


@inlined_kernel
def decode_character(text: Array, p: int) -> tuple[int, int]:
    """Return the code point at p and the offset after it. A byte that is not valid UTF-8 is read as Latin-1."""
    first = int(text[p])
    size = 1 + int(first >= 0xC0) + int(first >= 0xE0) + int(first >= 0xF0)
    point = first & (0x7F >> size) if size > 1 else first
    for i in range(p + 1, p + size):
        if text[i] & 0xC0 != 0x80:
            return first, p + 1
        point = point << 6 | int(text[i]) & 0x3F
    return min(point, _LAST_CODE_POINT), p + size
