"""Annotated Gigaword's <sentence> elements to token arrays."""

import numpy as np

from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.limits import SENTENCE_TOKENS, TREE_DEPTH
from miner.reading.gigaword_scan import stripped
from miner.reading.simd import (
    BLOCK,
    SHORT,
    below,
    copy_short,
    count_bits,
    count_brackets,
    find,
    matches,
    next_tag,
    starts,
)
from miner.syntax import trees
from miner.syntax.codes import code, code_at, lookup, table
from miner.syntax.sentences import add_syntax
from miner.syntax.tokens import TOKEN, encode, relation
from miner.syntax.trees import NODE

BAD_TOKEN, BAD_DEPENDENCY, TOO_LONG = -4, -5, -6
FAULTS = trees.FAULTS | {
    BAD_TOKEN: "its <token> and <word> tags do not pair up",
    BAD_DEPENDENCY: "a dependency does not point to its tokens",
    TOO_LONG: f"it is longer than {SENTENCE_TOKENS} tokens",
}
_LESS, _GREATER, _QUOTE, _AMPERSAND, _SEMICOLON, _HASH, _SPACE = b'<>"&;# '
_ENTITIES = table({ord("&"): "amp", ord("<"): "lt", ord(">"): "gt", ord('"'): "quot", ord("'"): "apos"})
_NO_TAG = code("")


@allocating_kernel
def decode(data: Array, spans: Array, whole: bool) -> tuple[Array, Array, Array, Array, Array]:
    """Decode the sentences at spans, int64[n, 2]. Returns the fields of `Sentences`, and each one's fault or 0.

    A sentence with a fault is left empty. Unless `whole`, offsets and clauses may be left out.
    """
    size = 0
    for n in range(len(spans)):
        size += spans[n, 1] - spans[n, 0]
    tokens = np.empty(size // 400 + SENTENCE_TOKENS, TOKEN)  # enough for Gigaword itself; they grow if need be
    text = np.empty(size // 25 + 65536, np.uint8)
    clauses = np.empty((size // 2000 + 1024, 2), np.int32)
    nodes = np.empty(1024, NODE)
    bounds = np.zeros((3, len(spans) + 1), np.int64)
    faults = np.zeros(len(spans), np.int64)
    for n in range(len(spans)):
        start, end = spans[n, 0], spans[n, 1]
        at_token, at_text, at_clause = bounds[0, n], bounds[1, n], bounds[2, n]
        tokens = _with_room(tokens, at_token, SENTENCE_TOKENS)
        text = _with_room(text, at_text, end - start + SHORT)
        count, size, p = _read_tokens(data, start, end, tokens[at_token:], text[at_text:], whole)
        found = count
        if count >= 0:
            s = tokens[at_token : at_token + count]
            tree_start, tree_end, found = _read_syntax(data, p, end, s)
            if not whole and _can_spare_tree(data, tree_start, tree_end, s):
                tree_end = tree_start
            if found >= 0:
                room = count_brackets(data, tree_start, tree_end)[0]
                nodes, clauses = _with_room(nodes, 0, room), _with_room(clauses, at_clause, room)
                found = add_syntax(s, text[at_text:], data[tree_start:tree_end], nodes, clauses[at_clause:])
        if found < 0:
            faults[n] = found
            count = size = found = 0
        bounds[0, n + 1], bounds[1, n + 1], bounds[2, n + 1] = at_token + count, at_text + size, at_clause + found
    return tokens[: bounds[0, -1]], text[: bounds[1, -1]], clauses[: bounds[2, -1]], bounds, faults


@allocating_kernel
def _with_room(array: Array, used: int, room: int) -> Array:
    if used + room <= len(array):
        return array
    larger = np.empty((2 * used + room, *array.shape[1:]), array.dtype)
    old, new = array[:used].reshape(-1).view(np.uint8), larger.reshape(-1).view(np.uint8)
    for i in range(len(old)):  # slice assignment compiles slowly
        new[i] = old[i]
    return larger


@kernel
def _can_spare_tree(data: Array, start: int, end: int, s: Array) -> bool:
    """Whether there are dependencies, and the tree's counts of brackets and leaves show no damage."""
    opening, closing = count_brackets(data, start, end)
    leaves = closing
    for block in range(start, end, BLOCK):
        leaves -= count_bits(matches(data, block, "))") & below(end - block))
    return opening == closing < TREE_DEPTH and leaves == len(s) > 1 and max(s[0].head, s[1].head) >= 0


@kernel
def _read_tokens(data: Array, start: int, end: int, s: Array, text: Array, whole: bool) -> tuple[int, int, int]:
    """Returns the number of tokens or a fault, the bytes of text used, and where the tokens end."""
    count = used = 0
    p = next_tag(data, start + 1, end)
    if starts(data, p, "<tokens"):
        p = next_tag(data, p + 1, end)
    while p < end and (starts(data, p, "<token ") or starts(data, p, "<token>")):
        if count == SENTENCE_TOKENS:
            return TOO_LONG, 0, p
        token = s[count]
        token.head, token.rel, token.begin, token.end = -1, 0, -1, -1
        word = lemma = -1
        penn = _NO_TAG
        while True:
            p = next_tag(data, p + 5, end)
            if p >= end:
                break
            if starts(data, p, "<word") and word < 0:
                word = p + 6 if data[p + 5] == _GREATER else end
            elif starts(data, p, "<lemma>"):
                lemma = p + 7
            elif not whole and data[p + 1] == ord("C"):
                continue
            elif starts(data, p, "<CharacterOffsetBegin>"):
                token.begin = _number(data, p + 22, end)
            elif starts(data, p, "<CharacterOffsetEnd>"):
                token.end = _number(data, p + 20, end)
            elif starts(data, p, "<POS>"):
                first, last = stripped(data, p + 5, end)
                penn = code_at(data, first, last)
            elif data[p + 1] >= ord("a") and not starts(data, p, "<lemma") and not starts(data, p, "<sentiment"):
                break  # a token's other fields are capitalized
        if word < 0:
            return BAD_TOKEN, 0, p
        token.text = used
        token.split = _copy_text(data, word, end, text, used)
        token.stop = used = _copy_text(data, lemma, end, text, token.split) if lemma >= 0 else token.split
        encode(token, text, penn)
        count += 1
    return count, used, p


@kernel
def _read_syntax(data: Array, p: int, end: int, s: Array) -> tuple[int, int, int]:
    """Set the basic dependencies. Returns where the tree starts and ends, and 0 or a fault."""
    tree_start = tree_end = 0
    done = False
    while p < end and not (done and tree_start):
        if starts(data, p, "<parse>"):
            tree_start, tree_end = p + 7, find(data, p + 7, end, _LESS)
        elif starts(data, p, "<word") or starts(data, p, "<token"):
            return 0, 0, BAD_TOKEN
        elif starts(data, p, "<basic-dependencies") or starts(data, p, '<dependencies type="basic-'):
            p, done = _read_dependencies(data, next_tag(data, p + 1, end), end, s), True
            if p < 0:
                return 0, 0, BAD_DEPENDENCY
            continue
        p = next_tag(data, p + 1, end)
    return tree_start, tree_end, 0


@kernel
def _read_dependencies(data: Array, p: int, end: int, s: Array) -> int:
    """Returns the first tag after them, or -1. A token with two heads keeps the first."""
    while p < end and starts(data, p, "<dep "):
        quote = find(data, p + 11, end, _QUOTE)
        if not starts(data, p, '<dep type="'):
            return -1
        label = relation(data, p + 11, quote)
        p = next_tag(data, quote, end)
        governor = _index(data, p + 9, end) if p < end and starts(data, p, "<governor") else -1
        p = next_tag(data, p + 9, end)
        dependent = _index(data, p + 10, end) if p < end and starts(data, p, "<dependent") else -1
        if not (0 <= governor <= len(s) and 0 < dependent <= len(s)):
            return -1
        if s[dependent - 1].head < 0:
            s[dependent - 1].head, s[dependent - 1].rel = governor - 1, label
        p = next_tag(data, p + 10, end)
    return -1 if p < end and (starts(data, p, "<governor") or starts(data, p, "<dependent")) else p


@inlined_kernel
def _index(data: Array, p: int, end: int) -> int:
    """The token number of `<governor>3` or `<governor idx="3">`, from just after the name."""
    if starts(data, p, ' idx="'):
        return _number(data, p + 6, end)
    return _number(data, p + 1, end) if data[p] == _GREATER else -1


@inlined_kernel
def _number(data: Array, p: int, end: int) -> int:
    """The number at p, or -1."""
    while p < end and data[p] <= _SPACE:
        p += 1
    value, first = 0, p
    while p < end and 48 <= data[p] <= 57 and value < 1 << 31:
        value = 10 * value + data[p] - 48
        p += 1
    return value if p > first and value < 1 << 31 else -1


@inlined_kernel
def _copy_text(data: Array, p: int, end: int, text: Array, used: int) -> int:
    """Append an element's text with its entities spelled out, and return the new length."""
    p, end = stripped(data, p, end)
    if end - p <= SHORT and find(data, p, end, _AMPERSAND) == end:
        copy_short(data, p, text, used)  # a loop over the letters would end on a mispredicted branch
        return used + end - p
    while p < end:
        point = 0
        if data[p] == _AMPERSAND:
            close = find(data, p, min(end, p + 10), _SEMICOLON)
            if close < end and data[close] == _SEMICOLON:
                point = _entity(data, p + 1, close)
        if point:
            used, p = _append_utf8(point, text, used), close + 1
        else:
            text[used] = data[p]
            used, p = used + 1, p + 1
    return used


@kernel
def _entity(data: Array, start: int, end: int) -> int:
    """The code point that `amp`, `#233` or `#xe9` stands for, or 0."""
    if data[start] != _HASH:
        return lookup(_ENTITIES, code_at(data, start, end))
    base = 16 if data[start + 1] | 32 == ord("x") else 10
    point = 0
    for i in range(start + 1 + (base == 16), end):
        digit = data[i] - 48 if data[i] <= 57 else (data[i] | 32) - 87
        if not 0 <= digit < base:
            return 0
        point = point * base + digit
    return point if point <= 0x10FFFF else 0


@kernel
def _append_utf8(point: int, text: Array, used: int) -> int:
    extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
    text[used] = (0, 0xC0, 0xE0, 0xF0)[extra] | point >> 6 * extra
    for k in range(1, extra + 1):
        text[used + k] = 0x80 | (point >> 6 * (extra - k)) & 0x3F
    return used + extra + 1
