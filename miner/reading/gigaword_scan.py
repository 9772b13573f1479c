"""One pass over Annotated Gigaword's bytes that finds documents and sentences, and marks those worth decoding."""

import numpy as np

from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.reading.simd import BLOCK, count_bits, count_brackets, find, first_bit, matches, next_tag, starts
from miner.syntax.codes import code_at, lookup
from miner.syntax.lexicon import WH_WORDS

NO_START, NO_END, BROKEN_SENTENCE = 1, 2, 4
FAULTS = {
    NO_START: "it has no opening <DOC> tag",
    NO_END: "it has no closing </DOC> tag",
    BROKEN_SENTENCE: "its <sentence> tags do not pair up",
}
_LESS, _GREATER, _SLASH, _SPACE = b"<>/ "
_TAG_BYTES = 1024  # else each of many unclosed tags would be followed to the end of the buffer


@allocating_kernel
def scan(data: Array, end: int, last: bool) -> tuple[Array, Array, int]:
    """Find the documents that end in data[:end]; if this is the `last` of the file, also one that is cut off.

    Returns documents as rows of (start, first sentence, tokens, faults), sentences as rows of (start, end, marked), and
    the place from which to scan again when more has been read.
    """
    documents = [0][:0]
    sentences = [0][:0]
    document = sentence = -1  # where the open one starts
    first = tokens = faults = settled = 0
    marked = False
    limit = end if last else end - BLOCK  # a tag that starts later may not be all there
    p = _next_boundary(data, 0, limit)
    while p < limit:
        opens, closes = starts(data, p, "<DOC ") or starts(data, p, "<DOC>"), starts(data, p, "</DOC>")
        if opens and document >= 0:
            documents.extend((document, first, tokens, faults | NO_END))
        if opens or (document < 0 and (closes or starts(data, p, "<sentence "))):
            document, sentence, first, tokens, faults = p, -1, len(sentences) // 3, 0, 0 if opens else NO_START
            settled = p
        if closes:
            documents.extend((document, first, tokens, faults | BROKEN_SENTENCE * (sentence >= 0)))
            document, sentence, settled = -1, -1, p + 1
        elif starts(data, p, "<sentence "):
            faults |= BROKEN_SENTENCE * (sentence >= 0)
            sentence = p
            if data[find(data, p, min(end, p + _TAG_BYTES), _GREATER) - 1] == _SLASH:
                sentences.extend((p, p, 0))
                sentence = -1
            else:
                p, count, marked = _scan_sentence(data, p, end)
                tokens += count
        elif starts(data, p, "</sentence>"):
            if sentence >= 0:
                sentences.extend((sentence, p, int(marked)))
                sentence = -1
            elif not _ends_mention(data, p):
                faults |= BROKEN_SENTENCE
        p = _next_boundary(data, p + 1, limit)
    if document >= 0 and last:
        documents.extend((document, first, tokens, faults | NO_END | BROKEN_SENTENCE * (sentence >= 0)))
    elif document >= 0:
        del sentences[3 * first :]
    else:
        settled = max(settled, limit)
    return _rows(documents, 4), _rows(sentences, 3), settled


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
            marked |= lookup(WH_WORDS, code_at(data, first, last)) != 0
            words &= words - 1
        if stops:
            p = block + first_bit(stops)
            if not starts(data, p, "</tokens>") or count == 0 or p >= end:
                return start, count, True
            tree = next_tag(data, p, end)
            opening, closing = count_brackets(data, tree, find(data, tree + 1, end, _LESS))
            return p, count, marked or opening != closing
    return start, count, True


@allocating_kernel
def _rows(numbers: list[int], width: int) -> Array:
    return np.array(numbers).reshape((len(numbers) // width, width))


@inlined_kernel
def stripped(data: Array, start: int, end: int) -> tuple[int, int]:
    """An element's text from `start`, without the white space around it."""
    end = find(data, start, end, _LESS)
    while start < end and data[start] <= _SPACE:
        start += 1
    while start < end and data[end - 1] <= _SPACE:
        end -= 1
    return start, end


@kernel
def _ends_mention(data: Array, p: int) -> bool:
    """Whether the `</sentence>` at p closes a coreference mention's `<sentence>3`."""
    p -= 1
    while p > 0 and data[p] != _LESS:
        p -= 1
    return p >= 0 and starts(data, p, "<sentence>")
