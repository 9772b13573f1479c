"""These kernels find the sentences in the bytes of CoNLL-U, and split the requested ones into columns."""

import numpy as np

from miner.formats.scanned import SENTENCE, add_separator, add_token, is_wh_word
from miner.io.intrinsics import BLOCK, first_bit, matches, starts
from miner.io.search import after_blanks, before_blanks, count_byte, find, low_bits, reserve
from miner.jit import Array, ArrayItem, allocating_kernel, inlined_kernel, item_type, kernel
from miner.syntax.codes import code_at, lookup
from miner.syntax.tokens import TAGS

ID, FORM, LEMMA, UPOS, XPOS, FEATURES, HEAD, RELATION = range(8)
BAD_LINE, NO_HEAD = -10, -11  # fault codes
COLUMNS_READ = 8  # DEPS and MISC are not split off
_WORD = item_type(head=np.int64, lacks_penn_tag=np.bool_, no_space_before=np.bool_)
_STATUS = item_type(words=np.int64, fault=np.int64, line_start=np.int64)  # of a sentence, and its last line read
_TAB, _NEWLINE, _SPACE, _HASH, _UNDERSCORE = b"\t\n #_"
_ID_SEPARATORS = tuple(b"-.")  # in the ids of multiword tokens and of empty nodes


@allocating_kernel
def scan(data: Array, end: int) -> tuple[Array, Array, Array]:
    """Return the sentences as SENTENCE[n], the text of their tokens, and the offsets of the `# newdoc` comments."""
    sentences, newdocs = np.empty(1024, SENTENCE), np.empty(64, np.int64)
    text, text_size = np.empty(len(data), np.uint8), 0
    n = newdoc_count = p = 0
    range_first = range_last = 0  # the ids of the first and last word of the latest multiword token
    is_open = False  # whether sentence n - 1 may continue
    range_line = -1  # the offset of the previous line, if that is a sentence-initial multiword token
    while p < end:
        line_end = find(data, p, end, _NEWLINE)
        number, id_end = _read_number(data, p, line_end)
        is_word = id_end > p and data[id_end] in (_TAB, _SPACE)
        is_initial_range = number == 1 and data[id_end] == ord("-") and _is_non_word(data, p, line_end)
        if data[p] == _HASH and starts(data, after_blanks(data, p + 1, line_end), "newdoc"):
            newdocs = reserve(newdocs, newdoc_count, 1)
            newdocs[newdoc_count], newdoc_count, is_open = p, newdoc_count + 1, False
        elif is_word and (number == 1 or not is_open):
            sentences = reserve(sentences, n, 1)
            sentences[n].start = p if range_line < 0 else range_line
            sentences[n].tokens, sentences[n].marked = 0, False
            sentences[n].text_start = sentences[n].text_end = text_size
            add_separator(sentences[n], text)
            n, is_open = n + 1, True
            range_last = range_last if range_line >= 0 else 0
        if is_open and not is_initial_range and data[p] != _HASH and after_blanks(data, p, line_end) < line_end:
            sentence = sentences[n - 1]
            sentence.end = line_end
            sentence.tokens += is_word
            is_regular = (is_word or _is_non_word(data, p, line_end)) and count_byte(data, p, line_end, _TAB) == 9
            sentence.marked |= not is_regular or is_wh_word(data, id_end + 1, find(data, id_end + 1, line_end, _TAB))
            if is_word:
                _add_word(sentence, text, data, id_end, line_end, range_first <= number < range_last)
                text_size = sentence.text_end
        if id_end > p and data[id_end] == ord("-"):
            range_first, range_last = number, _read_number(data, id_end + 1, line_end)[0]
        if p < line_end:  # a CR LF has become an empty line
            range_line = p if is_initial_range else -1
        p = line_end + 1
    return sentences[:n], text, newdocs[:newdoc_count]


@inlined_kernel
def _add_word(sentence: ArrayItem, text: Array, data: Array, id_end: int, end: int, is_joined: bool) -> None:
    """Append a line's word to the sentence's text, with a separator unless the next word is known to touch it."""
    start = after_blanks(data, id_end, end)
    add_token(sentence, text, data, start, find(data, start, end, data[id_end]))
    if not (is_joined or _has_no_space_after(data, start, end)):
        add_separator(sentence, text)


@inlined_kernel
def _read_number(data: Array, p: int, end: int) -> tuple[int, int]:
    """Return the value of up to five digits at p, and where they end."""
    value, end = 0, min(end, p + 5)
    while p < end and ord("0") <= data[p] <= ord("9"):
        value, p = 10 * value + int(data[p]) - ord("0"), p + 1
    return value, p


@allocating_kernel
def split_lines(data: Array, edges: Array, line_count: int) -> tuple[Array, Array, Array]:
    """Return, for the sentences between the edges, `fields`, _WORD[words] and _STATUS[sentences].

    `fields` is int64[words, COLUMNS_READ, 2], and holds the start and end of each column in `data`.
    """
    fields, words = np.empty((line_count, COLUMNS_READ, 2), np.int64), np.empty(line_count, _WORD)
    statuses = np.empty(len(edges) - 1, _STATUS)
    count = 0
    for n, status in enumerate(statuses):
        status.words, status.fault, p = 0, 0, edges[n]
        while p < edges[n + 1] and not status.fault:
            line_end = find(data, p, edges[n + 1], _NEWLINE)
            start = after_blanks(data, p, line_end)
            end = before_blanks(data, start, line_end)
            if start < end and not _is_non_word(data, start, end):
                status.line_start = p
                status.fault = _read_word(data, start, end, status.words + 1, fields[count], words[count])
                if not status.fault:
                    status.words, count = status.words + 1, count + 1
            p = line_end + 1
        _mark_spacing(data, edges[n], edges[n + 1], words[count - status.words : count])
    return fields[:count], words[:count], statuses


@kernel
def _mark_spacing(data: Array, p: int, end: int, words: Array) -> None:
    """Set `no_space_before` on the words that follow `SpaceAfter=No` or continue a multiword token.

    On the first word, the flag means that the sentence has some `SpaceAfter=No`, and so records all its spacing.
    """
    records_spacing = False
    for word in words:
        word.no_space_before = False
    while p < end:
        line_end = find(data, p, end, _NEWLINE)
        first, first_end = _read_number(data, p, line_end)
        last = _read_number(data, first_end + 1, line_end)[0] if data[first_end] == ord("-") else first
        if first and data[first_end] != ord(".") and _has_no_space_after(data, p, line_end):
            records_spacing, last = True, last + 1
        for word in words[first : max(last, first)]:
            word.no_space_before = True
        p = line_end + 1
    for word in words[:1]:
        word.no_space_before = records_spacing


@kernel
def _has_no_space_after(data: Array, p: int, end: int) -> bool:
    for block in range(p, end, BLOCK):
        candidates = matches(data, block, "S____A") & low_bits(end - block)
        while candidates:
            if starts(data, block + first_bit(candidates), "SpaceAfter=No"):
                return True
            candidates &= candidates - 1
    return False


@kernel
def _is_non_word(data: Array, start: int, end: int) -> bool:
    """Return whether the line is a comment, a multiword token (`2-3`) or an empty node (`5.1`)."""
    _, first_end = _read_number(data, start, end)
    _, second_end = _read_number(data, first_end + 1, end)
    has_two_numbers = start < first_end < second_end - 1 and data[second_end] <= _SPACE
    return data[start] == _HASH or (has_two_numbers and data[first_end] in _ID_SEPARATORS)


@kernel
def _read_word(data: Array, start: int, end: int, number: int, fields: Array, word: ArrayItem) -> int:
    """Fill in `fields` and `word` from a line that should have the id `number`. Return a fault code, or 0."""
    if not _split_columns(data, start, end, fields) or _read_number(data, start, end) != (number, fields[ID, 1]):
        return BAD_LINE
    head, head_end = _read_number(data, fields[HEAD, 0], fields[HEAD, 1])
    if not fields[HEAD, 0] < head_end == fields[HEAD, 1]:
        return NO_HEAD
    if _is_blank(data, fields, LEMMA):
        fields[LEMMA, 1] = fields[LEMMA, 0]
    has_penn_tag = lookup(TAGS, code_at(data, fields[XPOS, 0], fields[XPOS, 1])) != 0  # XPOS may use another tagset
    word.head = head - 1
    word.lacks_penn_tag = not (has_penn_tag or _is_blank(data, fields, UPOS))
    return 0


@kernel
def _split_columns(data: Array, p: int, end: int, fields: Array) -> bool:
    """Fill in `fields`, splitting at tabs or else at runs of spaces. Return whether there are enough columns."""
    separator = _TAB if find(data, p, end, _TAB) < end else _SPACE
    for column in range(COLUMNS_READ):
        if p > end:
            return False
        fields[column, 0], fields[column, 1] = p, find(data, p, end, separator)
        p = fields[column, 1] + 1
        if separator == _SPACE:
            p = after_blanks(data, p, end)
    return True


@kernel
def _is_blank(data: Array, fields: Array, column: int) -> bool:
    start, end = fields[column, 0], fields[column, 1]
    return end == start + 1 and data[start] == _UNDERSCORE
