"""One pass over Annotated Gigaword's bytes that finds documents and sentences, and marks those worth decoding."""

import numpy as np

from miner.jit import Array, kernel
from miner.reading.simd import BLOCK, count_bits, find, first_bit, matches, starts
from miner.syntax.codes import code_at, lookup
from miner.syntax.lexicon import WH_WORDS

WHOLE, NO_START, NO_END, BROKEN_SENTENCE = range(4)
FAULTS = {
    NO_START: "it has no opening <DOC> tag",
    NO_END: "it has no closing </DOC> tag",
    BROKEN_SENTENCE: "its <sentence> tags do not pair up",
}
_LESS, _GREATER, _SLASH, _SPACE = b"<>/ "


@kernel
def scan(data: Array, end: int, last: bool) -> tuple[Array, Array, int]:
    """Find the documents that end in data[:end]; if this is the `last` of the file, also one that is cut off.

    Returns documents as rows of (start, first sentence, tokens, fault), sentences as rows of (start, end, marked), and
    the place from which to scan again when more has been read. A sentence is marked if it has a WH-word, or if its
    brackets or token tags do not pair up, so that the decoder can say what is wrong.
    """
    documents = [0][:0]
    sentences = [0][:0]
    document = sentence = -1  # where the open one starts
    first = fault = settled = 0
    tokens = tokens_before = unpaired = unpaired_before = 0
    marked = wrapped = False
    limit = end if last else end - BLOCK  # a tag that starts later may not be all there
    for block in range(0, limit, BLOCK):
        opened, closed = matches(data, block, "<t____ "), matches(data, block, "</t____>")
        left, right = matches(data, block, "("), matches(data, block, ")")
        events = matches(data, block, "<s_______ ") | matches(data, block, "</s_______>")
        events |= matches(data, block, "<do") | matches(data, block, "</do")
        events |= matches(data, block, "<w____wh") | matches(data, block, "<w____ho") | matches(data, block, "<w____ ")
        while events:
            bit = first_bit(events)
            events &= events - 1
            p, before = block + bit, ~(-1 << bit)
            if p >= limit:
                break
            if starts(data, p, "<word>"):
                marked |= _is_wh_word(data, p + 6, end)
                continue
            tokens_here = tokens + count_bits(closed & before)
            unpaired_here = unpaired + count_bits((opened | left) & before) - count_bits((closed | right) & before)
            opens = starts(data, p, "<DOC ") or starts(data, p, "<DOC>")
            stock = not wrapped and (starts(data, p, "<document>") or starts(data, p, "</document>"))  # CoreNLP's own
            closes = starts(data, p, "</DOC>") or (stock and data[p + 1] == _SLASH)
            if opens or (stock and not closes):
                if document >= 0:
                    documents.extend((document, first, tokens_here - tokens_before, fault or NO_END))
                document, sentence, first, fault, wrapped = p, -1, len(sentences) // 3, WHOLE, opens
                settled, tokens_before = p, tokens_here
                continue
            if document < 0 and (closes or starts(data, p, "<sentence ")):
                document, first, fault, tokens_before = p, len(sentences) // 3, NO_START, tokens_here
                settled = p
            if closes:
                documents.extend((document, first, tokens_here - tokens_before, fault or BROKEN_SENTENCE * (sentence >= 0)))
                document, sentence, settled, wrapped = -1, -1, p + 1, False
            elif starts(data, p, "<sentence "):
                fault = fault or BROKEN_SENTENCE * (sentence >= 0)
                sentence, marked, unpaired_before = p, False, unpaired_here
                if data[find(data, p, end, _GREATER) - 1] == _SLASH:
                    sentences.extend((p, p, 0))
                    sentence = -1
            elif starts(data, p, "</sentence>"):
                if sentence >= 0:
                    sentences.extend((sentence, p, int(marked or unpaired_here != unpaired_before)))
                    sentence = -1
                elif not _ends_mention(data, p):
                    fault = fault or BROKEN_SENTENCE
        inside = ~(-1 << (limit - block)) if limit - block < BLOCK else -1
        tokens += count_bits(closed & inside)
        unpaired += count_bits(opened | left) - count_bits(closed | right)
    if document >= 0 and last:
        documents.extend((document, first, tokens - tokens_before, fault or NO_END))
    elif document >= 0:
        del sentences[3 * first :]
    else:
        settled = max(settled, limit)
    return _rows(documents, 4), _rows(sentences, 3), settled


@kernel
def _rows(numbers: list[int], width: int) -> Array:
    return np.array(numbers).reshape((len(numbers) // width, width))


@kernel
def stripped(data: Array, start: int, end: int) -> tuple[int, int]:
    """An element's text from `start`, without the white space around it."""
    end = find(data, start, end, _LESS)
    while start < end and data[start] <= _SPACE:
        start += 1
    while start < end and data[end - 1] <= _SPACE:
        end -= 1
    return start, end


@kernel
def _is_wh_word(data: Array, start: int, end: int) -> bool:
    start, end = stripped(data, start, end)
    return lookup(WH_WORDS, code_at(data, start, end)) != 0


@kernel
def _ends_mention(data: Array, p: int) -> bool:
    """Whether the `</sentence>` at p closes a coreference mention's `<sentence>3`."""
    p -= 1
    while p > 0 and data[p] != _LESS:
        p -= 1
    return p >= 0 and starts(data, p, "<sentence>")
