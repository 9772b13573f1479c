"""CoNLL-U's lines, as bytes: finding the sentences, and dividing some of them into their columns."""

import numpy as np

from miner.formats.scanned import SENTENCE, add_separator, add_token, is_wh_word
from miner.io.intrinsics import BLOCK, first_bit, matches, starts
from miner.io.search import after_blanks, before_blanks, below, count_byte, find, reserve
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type, kernel
from miner.syntax.codes import code_at, lookup
from miner.syntax.tokens import TAGS

ID, FORM, LEMMA, UPOS, XPOS, FEATURES, HEAD, RELATION = range(8)
BAD_LINE, NO_HEAD = -10, -11
_COLUMNS = 8  # those that are read, of ten
_WORD = item_type(head=np.int64, lacks_penn_tag=np.bool_, clings=np.bool_)
_OUTCOME = item_type(words=np.int64, fault=np.int64, line=np.int64)  # of a sentence; `line` is where it went wrong
_TAB, _NEWLINE, _SPACE, _HASH, _UNDERSCORE = b"\t\n #_"
_JOINERS = tuple(b"-.")  # in the ids of multiword tokens and of empty nodes


@allocating_kernel
def scan(data: Array, end: int) -> tuple[Array, Array, Array]:
    """Returns SENTENCE[n], their text, and where the comments start that may open a document."""
    sentences, headings = np.empty(1024, SENTENCE), np.empty(64, np.int64)
    text, used = np.empty(len(data), np.uint8), 0
    n = h = p = 0
    joined_after = joined_until = 0  # the numbers of the words that the latest multiword token joins
    is_open = False  # whether sentence n - 1 may go on
    opening = -1  # where the line before starts, if it is a multiword token that opens a sentence
    while p < end:
        line_end = find(data, p, end, _NEWLINE)
        number, id_end = _number(data, p, line_end)
        is_word = id_end > p and data[id_end] in (_TAB, _SPACE)
        opens = number == 1 and data[id_end] == ord("-") and _is_passed_over(data, p, line_end)
        if data[p] == _HASH and starts(data, after_blanks(data, p + 1, line_end), "newdoc"):
            headings = reserve(headings, h, 1)
            headings[h], h, is_open = p, h + 1, False
        elif is_word and (number == 1 or not is_open):
            sentences = reserve(sentences, n, 1)
            sentences[n].start, sentences[n].tokens, sentences[n].marked = p if opening < 0 else opening, 0, False
            sentences[n].text_start = sentences[n].text_end = used
            add_separator(sentences[n], text)
            n, is_open = n + 1, True
            joined_until = joined_until if opening >= 0 else 0
        if is_open and not opens and data[p] != _HASH and after_blanks(data, p, line_end) < line_end:
            sentence = sentences[n - 1]
            sentence.end = line_end
            sentence.tokens += is_word
            is_regular = (is_word or _is_passed_over(data, p, line_end)) and count_byte(data, p, line_end, _TAB) == 9
            sentence.marked |= not is_regular or is_wh_word(data, id_end + 1, find(data, id_end + 1, line_end, _TAB))
            if is_word:
                _add_word(sentence, text, data, id_end, line_end, joined_after <= number < joined_until)
                used = sentence.text_end
        if id_end > p and data[id_end] == ord("-"):
            joined_after, joined_until = number, _number(data, id_end + 1, line_end)[0]
        if p < line_end:  # a CR LF has become an empty line
            opening = p if opens else -1
        p = line_end + 1
    return sentences[:n], text, headings[:h]


@inlined_kernel
def _add_word(sentence: Fields, text: Array, data: Array, id_end: int, end: int, is_joined: bool) -> None:
    """Append a line's word to the sentence's text, with a separator unless the next word is known to touch it."""
    start = after_blanks(data, id_end, end)
    add_token(sentence, text, data, start, find(data, start, end, data[id_end]))
    if not (is_joined or _has_no_space_after(data, start, end)):
        add_separator(sentence, text)


@inlined_kernel
def _number(data: Array, p: int, end: int) -> tuple[int, int]:
    """The value of up to five digits at p, and where they end."""
    value, end = 0, min(end, p + 5)
    while p < end and ord("0") <= data[p] <= ord("9"):
        value, p = 10 * value + int(data[p]) - ord("0"), p + 1
    return value, p


@allocating_kernel
def split_lines(data: Array, edges: Array, lines: int) -> tuple[Array, Array, Array]:
    """For sentences that lie between the edges: int64[words, 8, 2], _WORD[words] and _OUTCOME[sentences]."""
    fields, words = np.empty((lines, _COLUMNS, 2), np.int64), np.empty(lines, _WORD)
    outcomes = np.empty(len(edges) - 1, _OUTCOME)
    count = 0
    for n, outcome in enumerate(outcomes):
        outcome.words, outcome.fault, p = 0, 0, edges[n]
        while p < edges[n + 1] and not outcome.fault:
            line_end = find(data, p, edges[n + 1], _NEWLINE)
            start = after_blanks(data, p, line_end)
            end = before_blanks(data, start, line_end)
            if start < end and not _is_passed_over(data, start, end):
                outcome.line = p
                outcome.fault = _read_word(data, start, end, outcome.words + 1, fields[count], words[count])
                if not outcome.fault:
                    outcome.words, count = outcome.words + 1, count + 1
            p = line_end + 1
        _note_spacing(data, edges[n], edges[n + 1], words[count - outcome.words : count])
    return fields[:count], words[:count], outcomes


@kernel
def _note_spacing(data: Array, p: int, end: int, words: Array) -> None:
    """Which words follow `SpaceAfter=No`, or go on a multiword token.

    The first word clings if the sentence has any `SpaceAfter=No`, and so is known to give all its spacing.
    """
    is_known = False
    for word in words:
        word.clings = False
    while p < end:
        line_end = find(data, p, end, _NEWLINE)
        first, first_end = _number(data, p, line_end)
        last = _number(data, first_end + 1, line_end)[0] if data[first_end] == ord("-") else first
        if first and data[first_end] != ord(".") and _has_no_space_after(data, p, line_end):
            is_known, last = True, last + 1
        for word in words[first : max(last, first)]:
            word.clings = True
        p = line_end + 1
    for word in words[:1]:
        word.clings = is_known


@kernel
def _has_no_space_after(data: Array, p: int, end: int) -> bool:
    for block in range(p, end, BLOCK):
        places = matches(data, block, "S____A") & below(end - block)
        while places:
            if starts(data, block + first_bit(places), "SpaceAfter=No"):
                return True
            places &= places - 1
    return False


@kernel
def _is_passed_over(data: Array, start: int, end: int) -> bool:
    """A comment, a multiword token or an empty node."""
    _, first_end = _number(data, start, end)
    _, second_end = _number(data, first_end + 1, end)
    is_pair = start < first_end < second_end - 1 and data[first_end] in _JOINERS and data[second_end] <= _SPACE
    return data[start] == _HASH or is_pair


@kernel
def _read_word(data: Array, start: int, end: int, number: int, fields: Array, word: Fields) -> int:
    """Returns a fault, or 0."""
    if not _split(data, start, end, fields) or _number(data, start, end) != (number, fields[ID, 1]):
        return BAD_LINE
    head, head_end = _number(data, fields[HEAD, 0], fields[HEAD, 1])
    if not fields[HEAD, 0] < head_end == fields[HEAD, 1]:
        return NO_HEAD
    if _is_blank(data, fields, LEMMA):
        fields[LEMMA, 1] = fields[LEMMA, 0]
    is_known = lookup(TAGS, code_at(data, fields[XPOS, 0], fields[XPOS, 1])) != 0  # some treebanks have their own
    word.head = head - 1
    word.lacks_penn_tag = not (is_known or _is_blank(data, fields, UPOS))
    return 0


@kernel
def _split(data: Array, p: int, end: int, fields: Array) -> bool:
    """At tabs or, in a line without any, at runs of spaces. Says whether there are enough columns."""
    separator = _TAB if find(data, p, end, _TAB) < end else _SPACE
    for column in range(_COLUMNS):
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
