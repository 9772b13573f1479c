"""Bracketed trees, as bytes: finding them, and copying some without traces and function tags."""

import numpy as np

from miner.formats.scanned import SENTENCE, add_separator, add_token, is_wh_word
from miner.io.intrinsics import starts
from miner.io.search import after_blanks, before_blanks, count_brackets, count_byte, find, next_bracket, reserve
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type, kernel
from miner.limits import SENTENCE_TOKENS
from miner.syntax.columns import TAG, WORD
from miner.syntax.encoding import TOO_LONG

NO_TREE = -10
_END = item_type(byte=np.int64, token=np.int64, fault=np.int64)  # of a tree among the copies
_OPEN = item_type(byte=np.int64, token=np.int64)  # how much had been copied before a node
_LEFT, _RIGHT, _SPACE, _NEWLINE = b"() \n"
_BEFORE_FUNCTION_TAGS = tuple(b"-=|")
_MOST_BYTES = 500 * SENTENCE_TOKENS  # else empty nodes could make a tree of few words slow


@allocating_kernel
def piece_edges(data: Array, end: int, indent: int) -> tuple[Array, int]:
    """Divide before each bracket that is no further indented, and count the unbalanced pieces. Comments are blanked."""
    edges = np.zeros(count_byte(data, 0, end, _NEWLINE) + 2, np.int64)
    count, unbalanced, p = 1, 0, 0
    while p < end:
        line_end = find(data, p, end, _NEWLINE)
        if starts(data, p, "#") or starts(data, p, "*x*") or starts(data, p, ";;"):
            for i in range(p, line_end):
                data[i] = _SPACE
        if p > 0 and data[after_blanks(data, p, min(p + indent, line_end))] == _LEFT:
            edges[count], count = p, count + 1
        p = line_end + 1
    edges[count] = end
    for k in range(count):
        unbalanced += not _is_balanced(data, edges[k], edges[k + 1])
    return edges[: count + 1], unbalanced


@kernel
def _is_balanced(data: Array, start: int, end: int) -> bool:
    opening, closing = count_brackets(data, start, end)
    return opening == closing


@allocating_kernel
def scan(data: Array, edges: Array) -> tuple[Array, Array]:
    """Return SENTENCE[n] and their text: in each piece, the trees that follow one another, and whatever is left."""
    text, used = np.empty(len(data), np.uint8), 0
    sentences, n = np.empty(1024, SENTENCE), 0
    for k in range(len(edges) - 1):
        end, is_balanced = edges[k + 1], _is_balanced(data, edges[k], edges[k + 1])
        p = after_blanks(data, edges[k], end)
        while p < end:
            sentences = reserve(sentences, n, 1)
            sentences[n].text_start = sentences[n].text_end = used
            _scan_tree(sentences[n], text, data, p, end, is_balanced)
            used = sentences[n].text_end
            p, n = after_blanks(data, sentences[n].end, end), n + 1
    return sentences[:n], text


@kernel
def _scan_tree(sentence: Fields, text: Array, data: Array, p: int, end: int, is_balanced: bool) -> None:
    sentence.start, sentence.tokens, sentence.marked = p, 0, not is_balanced or data[p] != _LEFT
    depth, opened, sentence.end = 0, -1, end
    p = next_bracket(data, p, end)
    while p < end:
        if data[p] == _LEFT:
            depth, opened = depth + 1, p + 1
        else:
            if opened >= 0 and not _is_trace(data, opened):
                word_start, word_end = _word(data, opened, p)
                sentence.tokens += word_start < word_end
                add_separator(sentence, text)
                add_token(sentence, text, data, word_start, word_end)
                sentence.marked |= word_start == word_end or is_wh_word(data, word_start, word_end)
            depth, opened = depth - 1, -1
        if is_balanced and depth == 0:
            sentence.end = p + 1
            return
        p = next_bracket(data, p + 1, end)


@inlined_kernel
def _label_end(data: Array, p: int, end: int) -> int:
    while p < end and data[p] > _SPACE and data[p] != _LEFT and data[p] != _RIGHT:
        p += 1
    return p


@inlined_kernel
def _word(data: Array, start: int, end: int) -> tuple[int, int]:
    """In what lies between two brackets, such as `NN pump`. It is empty if that is no leaf."""
    label_end = _label_end(data, start, end)
    word_start = after_blanks(data, label_end, end) if label_end > start else end
    return word_start, before_blanks(data, word_start, end)


@inlined_kernel
def _is_trace(data: Array, label: int) -> bool:
    return starts(data, label, "-NONE-") and data[label + len("-NONE-")] <= _SPACE


@allocating_kernel
def cleaned(data: Array, edges: Array, nodes: int) -> tuple[Array, Array, Array]:
    """For the trees between the edges: their copies, the `Columns.fields` of their words there, and _END[trees]."""
    copy, fields = np.empty(edges[-1], np.uint8), np.zeros((nodes, 4, 2), np.int64)
    ends, stack = np.empty(len(edges) - 1, _END), np.empty(nodes, _OPEN)
    used = count = 0
    for n, end in enumerate(ends):
        end.byte, end.token, end.fault = used, count, 0
        if edges[n + 1] - edges[n] > _MOST_BYTES:
            end.fault = TOO_LONG
        else:
            _copy_tree(data, edges[n], edges[n + 1], copy, fields, stack, end)
        if end.token == count and _has_text(copy, used, end.byte):
            end.fault = NO_TREE
        used, count = end.byte, end.token
    return copy[:used], fields[:count], ends


@kernel
def _copy_tree(data: Array, p: int, end: int, copy: Array, fields: Array, stack: Array, done: Fields) -> None:
    """A trace is left out, and so is each node that this empties."""
    depth, is_innermost, has_trace = 0, False, False
    while p < end:
        byte, p = data[p], p + 1
        copy[done.byte] = byte
        done.byte += 1
        if byte == _LEFT:
            stack[depth].byte, stack[depth].token = done.byte - 1, done.token
            depth, is_innermost = depth + 1, True
            p = _copy_label(data, p, end, copy, done)
        elif byte == _RIGHT and depth:
            depth -= 1
            label = stack[depth].byte + 1
            is_trace = is_innermost and done.byte - label > len("-NONE-") and _is_trace(copy, label)
            if is_innermost and not is_trace:
                _note_leaf(copy, label, fields, done)
            is_innermost, has_trace = False, has_trace or is_trace
            if has_trace and done.token == stack[depth].token:
                done.byte = stack[depth].byte


@kernel
def _copy_label(data: Array, p: int, end: int, copy: Array, done: Fields) -> int:
    """`NP-SBJ=1` is copied as `NP`. Returns where to go on."""
    start = p
    while p < end and ord("A") <= data[p] <= ord("Z"):
        copy[done.byte] = data[p]
        done.byte, p = done.byte + 1, p + 1
    return _label_end(data, p, end) if p > start and data[p] in _BEFORE_FUNCTION_TAGS else p


@kernel
def _note_leaf(copy: Array, label: int, fields: Array, done: Fields) -> None:
    start, end = _word(copy, label, done.byte - 1)
    if start < end:
        own = fields[done.token]
        own[WORD, 0], own[WORD, 1], own[TAG, 0], own[TAG, 1] = start, end, label, _label_end(copy, label, start)
        done.token += 1


@kernel
def _has_text(data: Array, start: int, end: int) -> bool:
    for p in range(start, end):
        if _label_end(data, p, end) > p:
            return True
    return False
