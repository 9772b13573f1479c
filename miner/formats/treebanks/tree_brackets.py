"""These kernels find bracketed trees in bytes, and copy the requested ones without traces and function tags."""

import numpy as np

from miner.formats.scanned import SENTENCE, add_separator, add_token, is_wh_word
from miner.io.intrinsics import starts
from miner.io.search import after_blanks, before_blanks, count_brackets, count_byte, find, next_bracket, reserve
from miner.jit import Array, ArrayItem, allocating_kernel, inlined_kernel, item_type, kernel
from miner.limits import SENTENCE_TOKENS
from miner.syntax.columns import TAG, WORD
from miner.syntax.encoding import TOO_LONG

NO_TREE = -10  # a fault code
_CURSOR = item_type(byte=np.int64, token=np.int64, fault=np.int64)  # the output written up to a tree's end
_OPEN_NODE = item_type(byte=np.int64, token=np.int64)  # the output written before a node's opening bracket
_LEFT, _RIGHT, _SPACE, _NEWLINE = b"() \n"
_FUNCTION_TAG_MARKS = tuple(b"-=|")
_MAX_TREE_BYTES = 500 * SENTENCE_TOKENS  # without a limit, empty nodes could make a tree of few words slow


@allocating_kernel
def split_at_indent(data: Array, end: int, indent: int) -> tuple[Array, int]:
    """Split before each line that opens a bracket within `indent` columns, and blank the comments in `data`.

    Return the edges of the pieces, and how many of them have unbalanced brackets.
    """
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
    """Return the trees as SENTENCE[n], and the text of their tokens. An unbalanced piece counts as one tree."""
    text, size = np.empty(len(data), np.uint8), 0
    sentences, n = np.empty(1024, SENTENCE), 0
    for k in range(len(edges) - 1):
        end, is_balanced = edges[k + 1], _is_balanced(data, edges[k], edges[k + 1])
        p = after_blanks(data, edges[k], end)
        while p < end:
            sentences = reserve(sentences, n, 1)
            sentences[n].text_start = sentences[n].text_end = size
            _scan_tree(sentences[n], text, data, p, end, is_balanced)
            size = sentences[n].text_end
            p, n = after_blanks(data, sentences[n].end, end), n + 1
    return sentences[:n], text


@kernel
def _scan_tree(sentence: ArrayItem, text: Array, data: Array, p: int, end: int, is_balanced: bool) -> None:
    sentence.start, sentence.tokens, sentence.marked = p, 0, not is_balanced or data[p] != _LEFT
    depth, leaf_start, sentence.end = 0, -1, end
    p = next_bracket(data, p, end)
    while p < end:
        if data[p] == _LEFT:
            depth, leaf_start = depth + 1, p + 1
        else:
            if leaf_start >= 0 and not _is_trace(data, leaf_start):
                word_start, word_end = _word_span(data, leaf_start, p)
                sentence.tokens += word_start < word_end
                add_separator(sentence, text)
                add_token(sentence, text, data, word_start, word_end)
                sentence.marked |= word_start == word_end or is_wh_word(data, word_start, word_end)
            depth, leaf_start = depth - 1, -1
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
def _word_span(data: Array, start: int, end: int) -> tuple[int, int]:
    """Return the span of the word in a leaf such as `NN pump`, or an empty span if data[start:end] is not a leaf."""
    label_end = _label_end(data, start, end)
    word_start = after_blanks(data, label_end, end) if label_end > start else end
    return word_start, before_blanks(data, word_start, end)


@inlined_kernel
def _is_trace(data: Array, label_start: int) -> bool:
    return starts(data, label_start, "-NONE-") and data[label_start + len("-NONE-")] <= _SPACE


@allocating_kernel
def strip_trees(data: Array, edges: Array, node_count: int) -> tuple[Array, Array, Array]:
    """Return the stripped trees' bytes, the `Columns.fields` of their words in those bytes, and _CURSOR[trees]."""
    copy, fields = np.empty(edges[-1], np.uint8), np.zeros((node_count, 4, 2), np.int64)
    cursors, stack = np.empty(len(edges) - 1, _CURSOR), np.empty(node_count, _OPEN_NODE)
    size = count = 0
    for n, cursor in enumerate(cursors):
        cursor.byte, cursor.token, cursor.fault = size, count, 0
        if edges[n + 1] - edges[n] > _MAX_TREE_BYTES:
            cursor.fault = TOO_LONG
        else:
            _copy_tree(data, edges[n], edges[n + 1], copy, fields, stack, cursor)
        if cursor.token == count and _has_text(copy, size, cursor.byte):
            cursor.fault = NO_TREE
        size, count = cursor.byte, cursor.token
    return copy[:size], fields[:count], cursors


@kernel
def _copy_tree(data: Array, p: int, end: int, copy: Array, fields: Array, stack: Array, cursor: ArrayItem) -> None:
    """Copy a tree and advance the cursor, leaving out its traces and the nodes that hold nothing else."""
    depth, is_innermost, has_trace = 0, False, False
    while p < end:
        byte, p = data[p], p + 1
        copy[cursor.byte] = byte
        cursor.byte += 1
        if byte == _LEFT:
            stack[depth].byte, stack[depth].token = cursor.byte - 1, cursor.token
            depth, is_innermost = depth + 1, True
            p = _copy_label(data, p, end, copy, cursor)
        elif byte == _RIGHT and depth:
            depth -= 1
            label_start = stack[depth].byte + 1
            is_trace = is_innermost and cursor.byte - label_start > len("-NONE-") and _is_trace(copy, label_start)
            if is_innermost and not is_trace:
                _add_leaf(copy, label_start, fields, cursor)
            is_innermost, has_trace = False, has_trace or is_trace
            if has_trace and cursor.token == stack[depth].token:
                cursor.byte = stack[depth].byte


@kernel
def _copy_label(data: Array, p: int, end: int, copy: Array, cursor: ArrayItem) -> int:
    """Copy a label without its function tags, `NP-SBJ=1` as `NP`. Return the offset at which to resume reading."""
    start = p
    while p < end and ord("A") <= data[p] <= ord("Z"):
        copy[cursor.byte] = data[p]
        cursor.byte, p = cursor.byte + 1, p + 1
    return _label_end(data, p, end) if p > start and data[p] in _FUNCTION_TAG_MARKS else p


@kernel
def _add_leaf(copy: Array, label_start: int, fields: Array, cursor: ArrayItem) -> None:
    start, end = _word_span(copy, label_start, cursor.byte - 1)
    if start < end:
        spans = fields[cursor.token]
        spans[WORD, 0], spans[WORD, 1] = start, end
        spans[TAG, 0], spans[TAG, 1] = label_start, _label_end(copy, label_start, start)
        cursor.token += 1


@kernel
def _has_text(data: Array, start: int, end: int) -> bool:
    for p in range(start, end):
        if _label_end(data, p, end) > p:
            return True
    return False
