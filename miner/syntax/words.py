"""Counting words and fingerprinting documents, in one way for every format.

A word is a run of characters between spaces that has a letter or a digit in it. A fingerprint is a hash of a document's
letters and digits alone, so that neither tokenizing nor punctuation changes it.
"""

import numpy as np

from miner.io.intrinsics import BLOCK, equal_bytes, first_bit, matches
from miner.io.search import below
from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.syntax.codes import code_at, lookup, table

SEPARATOR = "\x1f"  # goes before a token where it is not known whether the writer put a space
_SEPARATOR, _SPACE, _JOINT = f"{SEPARATOR} -".encode()
_LAST = 0x20000  # it stands for all later characters, which are nearly all ideographs
_CHARACTERS = np.arange(_LAST + 1, dtype=np.uint32).view("U1")
_IS_LETTER, _IS_SPACE = np.strings.isalnum(_CHARACTERS), np.strings.isspace(_CHARACTERS)
_BASE, _MASK = 0x2545F4914F6CDD1D, (1 << 63) - 1
# By byte. Tables stand in for branches, which would be mispredicted at every word.
_OF_LETTER = np.r_[_IS_LETTER[:0x80], np.ones(0x80, bool)].astype(np.int64)  # all else beyond ASCII is erased
_OF_NO_SPACE = np.r_[~_IS_SPACE[:0x80], np.ones(0x80, bool)].astype(np.int64)
_FACTORS = np.where(_OF_LETTER, _BASE, 1)
_TERMS = _OF_LETTER * np.frombuffer(bytes(range(0x100)).lower(), np.uint8)
_CLITIC, _WORD_END, _HYPHEN = 1, 2, 3
_TOKENS = table({_CLITIC: "n't 's 're 've 'll 'd 'm", _WORD_END: "na ta", _HYPHEN: "-"})  # "gon na", "got ta"


@allocating_kernel
def measured(text: Array, starts: Array, ends: Array, firsts: Array) -> tuple[Array, Array]:
    """Return each sentence's number of words, and each document's fingerprint.

    The text is UTF-8 with PADDING after it, and is changed. `firsts` are the documents' edges among the sentences.
    """
    size = ends[-1] if len(ends) else 0
    _join_tokens(text, size)
    _erase_escapes(text, size)
    _erase_marks(text, size)
    words, fingerprints = np.zeros(len(starts), np.int64), np.zeros(len(firsts) - 1, np.int64)
    for d in range(len(firsts) - 1):
        value = in_word = 0
        for n in range(firsts[d], firsts[d + 1]):
            count = 0
            for byte in text[starts[n] : ends[n]]:
                count += _OF_LETTER[byte] & ~in_word
                in_word = (_OF_LETTER[byte] | in_word) & _OF_NO_SPACE[byte]
                value = (value * int(_FACTORS[byte]) + int(_TERMS[byte])) & _MASK
            words[n] = count
        fingerprints[d] = value
    return words, fingerprints


@kernel
def _join_tokens(text: Array, end: int) -> None:
    """Close the spaces that a tokenizer opens in "do n't" and "well - known"."""
    for block in range(0, end, BLOCK):
        apostrophes = matches(text, block, "_'") | matches(text, block, "__'")
        curly = matches(text, block, "_\xe2") | matches(text, block, "__\xe2")
        others = matches(text, block, "_-\x1f") | matches(text, block, "__a\x1f")
        spaces = matches(text, block, "\x1f") | matches(text, block, " ")
        candidates = spaces & (apostrophes | curly | others) & below(end - block)
        while candidates:
            _join_token(text, block + first_bit(candidates), end)
            candidates &= candidates - 1


@kernel
def _join_token(text: Array, before: int, end: int) -> None:
    after = before + 1
    while after < end and text[after] > _SPACE:
        after += 1
    kind, is_token = lookup(_TOKENS, code_at(text, before + 1, after)), text[before] == _SEPARATOR
    if kind == _CLITIC or (kind and is_token):
        text[before] = _JOINT
    if kind == _HYPHEN and is_token:
        text[after] = _JOINT


@kernel
def _erase_escapes(text: Array, end: int) -> None:
    """Take the letters out of Penn's `-LRB-` and its like, which stand for brackets."""
    for block in range(0, end, BLOCK):
        escapes = (matches(text, block, "-L_B-") | matches(text, block, "-R_B-")) & below(end - block)
        while escapes:
            p = block + first_bit(escapes)
            text[p + 1] = text[p + 2] = text[p + 3] = _JOINT
            escapes &= escapes - 1


@kernel
def _erase_marks(text: Array, end: int) -> None:
    """Put ASCII in the place of each other character that is no letter, such as a dash or a no-break space."""
    p = 0
    while p < end:
        beyond_ascii = equal_bytes(text, p, 0xFF, 0x7F) & below(end - p)
        if not beyond_ascii:
            p += BLOCK
            continue
        start = p + first_bit(beyond_ascii)
        character, p = _character(text, start)
        if not _IS_LETTER[character]:
            for i in range(start, p):
                text[i] = _SPACE if _IS_SPACE[character] else _JOINT


@inlined_kernel
def _character(text: Array, p: int) -> tuple[int, int]:
    """Return the code point at p and the place after it. A byte that is not UTF-8 is read as Latin-1."""
    first = int(text[p])
    size = 1 + int(first >= 0xC0) + int(first >= 0xE0) + int(first >= 0xF0)
    point = first & (0x7F >> size) if size > 1 else first
    for i in range(p + 1, p + size):
        if text[i] & 0xC0 != 0x80:
            return first, p + 1
        point = point << 6 | int(text[i]) & 0x3F
    return min(point, _LAST), p + size
