"""Decode Annotated Gigaword's <sentence> elements into token arrays. Throughout, `p` is an offset in `data`."""

import numpy as np

from miner.formats.gigaword.entities import copy_text, text_span
from miner.io.intrinsics import BLOCK, SHORT, count_bits, matches, starts
from miner.io.search import after_blanks, count_brackets, find, low_bits, next_tag, reserve
from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.limits import SENTENCE_TOKENS, TREE_DEPTH
from miner.syntax import encoding
from miner.syntax.codes import code, code_at
from miner.syntax.encoding import BOUND, TOO_LONG, add_syntax
from miner.syntax.tokens import TOKEN, encode, relation
from miner.syntax.trees import EXTENT, NODE

BAD_TOKEN, BAD_DEPENDENCY = -10, -11
FAULTS = encoding.FAULTS | {
    BAD_TOKEN: "its <token> and <word> tags do not pair up",
    BAD_DEPENDENCY: "a dependency does not point to its tokens",
}
_LESS, _GREATER, _QUOTE = b'<>"'
_NO_TAG = code("")
_NUMBER_LIMIT = 1 << 31  # offsets and token numbers must fit in int32


@allocating_kernel
def decode_sentences(data: Array, scanned: Array, full: bool) -> tuple[Array, Array, Array, Array, Array]:
    """Decode the scanner's SENTENCE[n]. Return the four fields of `Sentences`, and each sentence's fault or 0.

    A sentence with a fault is left empty. Unless `full` is true, character offsets and clauses may be left out.
    """
    size = 0
    for sentence in scanned:
        size += sentence.end - sentence.start
    tokens = np.empty(size // 400 + SENTENCE_TOKENS, TOKEN)  # these sizes suit Gigaword, and grow if need be
    text = np.empty(size // 25 + 65536, np.uint8)
    clauses = np.empty(size // 2000 + 1024, EXTENT)
    nodes = np.empty(1024, NODE)
    bounds = np.zeros(len(scanned) + 1, BOUND)
    faults = np.zeros(len(scanned), np.int64)
    for n in range(len(scanned)):
        start, end, before, after = scanned[n].start, scanned[n].end, bounds[n], bounds[n + 1]
        after.token, after.byte, after.clause = before.token, before.byte, before.clause
        tokens = reserve(tokens, before.token, SENTENCE_TOKENS)
        text = reserve(text, before.byte, end - start + SHORT)
        faults[n], token_count, byte_count, p = _read_tokens(
            data, start, end, tokens[before.token :], text[before.byte :], full
        )
        if faults[n]:
            continue
        s = tokens[before.token : before.token + token_count]
        faults[n], tree_start, tree_end = _read_syntax(data, p, end, s)
        if faults[n]:
            continue
        if not full and _can_skip_tree(data, tree_start, tree_end, s):
            tree_end = tree_start
        node_count, _ = count_brackets(data, tree_start, tree_end)
        nodes, clauses = reserve(nodes, 0, node_count), reserve(clauses, before.clause, node_count)
        clause_count = add_syntax(s, text[before.byte :], data[tree_start:tree_end], nodes, clauses[before.clause :])
        if clause_count < 0:
            faults[n] = clause_count
            continue
        after.token += token_count
        after.byte += byte_count
        after.clause += clause_count
    total = bounds[-1]
    return tokens[: total.token], text[: total.byte], clauses[: total.clause], bounds, faults


@kernel
def _can_skip_tree(data: Array, start: int, end: int, s: Array) -> bool:
    """Return whether the sentence has dependencies, and its tree's counts of brackets and leaves show no damage."""
    opening, closing = count_brackets(data, start, end)
    leaves = closing
    for block in range(start, end, BLOCK):
        leaves -= count_bits(matches(data, block, "))") & low_bits(end - block))
    has_dependencies = len(s) > 1 and max(s[0].head, s[1].head) >= 0
    return has_dependencies and opening == closing and closing < TREE_DEPTH and leaves == len(s)


@kernel
def _read_tokens(data: Array, start: int, end: int, s: Array, text: Array, full: bool) -> tuple[int, int, int, int]:
    """Fill `s` and `text`. Return a fault or 0, the counts of tokens and bytes written, and where the tokens end."""
    count = used = 0
    p = next_tag(data, start + 1, end)
    if starts(data, p, "<tokens"):
        p = next_tag(data, p + 1, end)
    while p < end and (starts(data, p, "<token ") or starts(data, p, "<token>")):
        if count == SENTENCE_TOKENS:
            return TOO_LONG, 0, 0, p
        token = s[count]
        token.head, token.rel, token.begin, token.end = -1, 0, -1, -1
        word = lemma = -1
        penn_tag = _NO_TAG
        while True:
            p = next_tag(data, p + len("<POS>"), end)  # no tag is shorter
            if p >= end:
                break
            if starts(data, p, "<word") and word < 0:
                word = p + len("<word>") if starts(data, p, "<word>") else end
            elif starts(data, p, "<lemma>"):
                lemma = p + len("<lemma>")
            elif not full and data[p + 1] == ord("C"):  # <CharacterOffsetBegin> or <CharacterOffsetEnd>
                continue
            elif starts(data, p, "<CharacterOffsetBegin>"):
                token.begin = _read_number(data, p + len("<CharacterOffsetBegin>"), end)
            elif starts(data, p, "<CharacterOffsetEnd>"):
                token.end = _read_number(data, p + len("<CharacterOffsetEnd>"), end)
            elif starts(data, p, "<POS>"):
                first, last = text_span(data, p + len("<POS>"), end)
                penn_tag = code_at(data, first, last)
            elif data[p + 1] >= ord("a") and not starts(data, p, "<lemma") and not starts(data, p, "<sentiment"):
                break  # a token's other fields are capitalized
        if word < 0:
            return BAD_TOKEN, 0, 0, p
        token.word_start = used
        token.word_end = copy_text(data, word, end, text, used)
        token.lemma_end = copy_text(data, lemma, end, text, token.word_end) if lemma >= 0 else token.word_end
        used = token.lemma_end
        encode(token, text, penn_tag)
        count += 1
    return 0, count, used, p


@kernel
def _read_syntax(data: Array, p: int, end: int, s: Array) -> tuple[int, int, int]:
    """Set the tokens' basic dependencies. Return a fault or 0, and where the tree starts and ends."""
    tree_start = tree_end = 0
    has_dependencies = False
    while p < end and not (has_dependencies and tree_start):
        if starts(data, p, "<parse>"):
            tree_start = p + len("<parse>")
            tree_end = find(data, tree_start, end, _LESS)
        elif starts(data, p, "<word") or starts(data, p, "<token"):
            return BAD_TOKEN, 0, 0
        elif starts(data, p, "<basic-dependencies") or starts(data, p, '<dependencies type="basic-'):
            p, has_dependencies = _read_dependencies(data, next_tag(data, p + 1, end), end, s), True
            if p < 0:
                return BAD_DEPENDENCY, 0, 0
            continue
        p = next_tag(data, p + 1, end)
    return 0, tree_start, tree_end


@kernel
def _read_dependencies(data: Array, p: int, end: int, s: Array) -> int:
    """Set heads and relations, and return the next tag's offset, or -1 if damaged. Of two heads, the first is kept."""
    while p < end and starts(data, p, "<dep "):
        if not starts(data, p, '<dep type="'):
            return -1
        p += len('<dep type="')
        quote = find(data, p, end, _QUOTE)
        label = relation(data, p, quote)
        p = next_tag(data, quote, end)
        governor = _read_index(data, p + len("<governor"), end) if p < end and starts(data, p, "<governor") else -1
        p = next_tag(data, p + len("<governor"), end)
        dependent = _read_index(data, p + len("<dependent"), end) if p < end and starts(data, p, "<dependent") else -1
        if not (0 <= governor <= len(s) and 0 < dependent <= len(s)):
            return -1
        if s[dependent - 1].head < 0:
            s[dependent - 1].head, s[dependent - 1].rel = governor - 1, label
        p = next_tag(data, p + len("<dependent"), end)
    return -1 if p < end and (starts(data, p, "<governor") or starts(data, p, "<dependent")) else p


@inlined_kernel
def _read_index(data: Array, p: int, end: int) -> int:
    """Return the token number in `<governor>3` or `<governor idx="3">`, or -1. `p` is just after the tag's name."""
    if starts(data, p, ' idx="'):
        return _read_number(data, p + len(' idx="'), end)
    return _read_number(data, p + 1, end) if data[p] == _GREATER else -1


@inlined_kernel
def _read_number(data: Array, p: int, end: int) -> int:
    """Return the decimal number at p, or -1 if there is none or it is too large."""
    p = after_blanks(data, p, end)
    value, first = 0, p
    while p < end and ord("0") <= data[p] <= ord("9") and value < _NUMBER_LIMIT:
        value = 10 * value + int(data[p]) - ord("0")
        p += 1
    return value if p > first and value < _NUMBER_LIMIT else -1
