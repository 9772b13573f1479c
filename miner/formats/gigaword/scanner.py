"""One pass over Annotated Gigaword's bytes that finds documents and sentences, and marks those worth decoding."""

import numpy as np

from miner.formats.scanned import SENTENCE, is_wh_word
from miner.io.arrays import with_room
from miner.io.intrinsics import BLOCK, count_bits, first_bit, matches, starts
from miner.io.search import after_blanks, before_blanks, count_brackets, find, next_tag
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type, kernel

NO_START, NO_END, BROKEN_SENTENCE = 1, 2, 4
FAULTS = {
    NO_START: "it has no opening <DOC> tag",
    NO_END: "it has no closing </DOC> tag",
    BROKEN_SENTENCE: "its <sentence> tags do not pair up",
}
_LESS, _GREATER, _SLASH = b"<>/"
_TAG_BYTES = 1024  # else each of many unclosed tags would be followed to the end of the buffer
DOCUMENT = item_type(start=np.int64, first_sentence=np.int64, sentences=np.int64, tokens=np.int64, faults=np.int64)


@allocating_kernel
def scan(data: Array, end: int, last: bool) -> tuple[Array, Array, int]:
    """Find the documents that end in data[:end]; if this is the `last` of the file, also one that is cut off.

    Returns DOCUMENT[d], SENTENCE[n], and the place from which to scan again when more has been read.
    """
    documents, sentences = np.empty(64, DOCUMENT), np.empty(2048, SENTENCE)
    d = n = 0  # how many of each are closed; the open one comes next
    in_document = in_sentence = False
    settled = 0
    limit = end if last else end - BLOCK  # a tag that starts later may not be all there
    p = _next_boundary(data, 0, limit)
    while p < limit:
        documents, sentences = with_room(documents, d, 2), with_room(sentences, n, 1)
        opens, closes = starts(data, p, "<DOC ") or starts(data, p, "<DOC>"), starts(data, p, "</DOC>")
        opens_sentence = starts(data, p, "<sentence ")
        if opens and in_document:
            _close(documents[d], n, NO_END, False)
            d += 1
        document, sentence = documents[d], sentences[n]
        if opens or (not in_document and (closes or opens_sentence)):
            document.start, document.first_sentence, document.tokens = p, n, 0
            document.faults = 0 if opens else NO_START
            in_document, in_sentence, settled = True, False, p
        if closes:
            _close(document, n, 0, in_sentence)
            d += 1
            in_document, in_sentence, settled = False, False, p + 1
        elif opens_sentence:
            if in_sentence:
                document.faults |= BROKEN_SENTENCE
            sentence.start, sentence.end, sentence.tokens, sentence.marked = p, p, 0, False
            in_sentence = not _is_self_closing(data, p, end)
            if in_sentence:
                p, sentence.tokens, sentence.marked = _scan_sentence(data, p, end)
                document.tokens += sentence.tokens
            else:
                n += 1
        elif in_document and starts(data, p, "</sentence>"):
            if in_sentence:
                sentence.end, in_sentence = p, False
                n += 1
            elif not _ends_mention(data, p):
                document.faults |= BROKEN_SENTENCE
        p = _next_boundary(data, p + 1, limit)
    if not in_document:
        settled = max(settled, limit)
    elif last:
        _close(documents[d], n, NO_END, in_sentence)
        d += 1
    return documents[:d], sentences[:n], settled


@kernel
def _close(document: Fields, next_sentence: int, faults: int, in_sentence: bool) -> None:
    document.sentences = next_sentence - document.first_sentence
    document.faults |= faults
    if in_sentence:
        document.faults |= BROKEN_SENTENCE


@kernel
def _is_self_closing(data: Array, p: int, end: int) -> bool:
    return data[find(data, p, min(end, p + _TAG_BYTES), _GREATER) - 1] == _SLASH


@kernel
def _next_boundary(data: Array, at: int, end: int) -> int:
    """The next tag that may open or close a document or a sentence."""
    while at < end:
        bits = matches(data, at, "<s") | matches(data, at, "<_s") | matches(data, at, "<D") | matches(data, at, "<_D")
        if bits:
            return at + first_bit(bits)
        at += BLOCK
    return end


@kernel
def _scan_sentence(data: Array, start: int, end: int) -> tuple[int, int, bool]:
    """Returns a place before the sentence's end, its number of tokens, and whether to decode it.

    It is decoded if it has a WH-word, or if anything is amiss, so that the decoder can say what.
    """
    count, marked = 0, False
    for block in range(start + 1, end, BLOCK):
        words = matches(data, block, "<w")
        stops = matches(data, block, "<_t____s") | matches(data, block, "<s____n")
        words &= (stops & -stops) - 1  # those before the first stop
        count += count_bits(words)
        words &= matches(data, block, "______WH") | matches(data, block, "______HO") | matches(data, block, "______ ")
        while words:
            first, last = stripped(data, block + first_bit(words) + 6, end)
            marked |= is_wh_word(data, first, last)
            words &= words - 1
        if stops:
            p = block + first_bit(stops)
            if not starts(data, p, "</tokens>") or count == 0 or p >= end:
                return start, count, True
            tree = next_tag(data, p, end)
            opening, closing = count_brackets(data, tree, find(data, tree + 1, end, _LESS))
            return p, count, marked or opening != closing
    return start, count, True


@inlined_kernel
def stripped(data: Array, start: int, end: int) -> tuple[int, int]:
    """An element's text from `start`, without the white space around it."""
    end = find(data, start, end, _LESS)
    start = after_blanks(data, start, end)
    return start, before_blanks(data, start, end)


@kernel
def _ends_mention(data: Array, p: int) -> bool:
    """Whether the `</sentence>` at p closes a coreference mention's `<sentence>3`."""
    p -= 1
    while p > 0 and data[p] != _LESS:
        p -= 1
    return p >= 0 and starts(data, p, "<sentence>")
