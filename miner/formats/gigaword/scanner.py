"""Find Annotated Gigaword's documents and sentences in one pass over its bytes, and mark those worth decoding."""

import numpy as np

from miner.formats.gigaword.entities import copy_text
from miner.formats.scanned import SENTENCE, is_wh_word
from miner.io.intrinsics import BLOCK, first_bit, matches, starts
from miner.io.search import count_brackets, find, low_bits, next_tag, reserve
from miner.jit import Array, ArrayItem, allocating_kernel, inlined_kernel, item_type, kernel
from miner.syntax.words import SEPARATOR

NO_START, NO_END, BROKEN_SENTENCE = 1, 2, 4
FAULTS = {
    NO_START: "it has no opening <DOC> tag",
    NO_END: "it has no closing </DOC> tag",
    BROKEN_SENTENCE: "its <sentence> tags do not pair up",
}
_LESS, _GREATER, _SLASH = b"<>/"
_SEPARATOR = ord(SEPARATOR)
_WH_PREFIX, _HO_PREFIX = f"{SEPARATOR}WH", f"{SEPARATOR}HO"  # how a WH-word starts among the copied words
_PENDING_WORDS = 1024  # how many words' offsets are collected before those words are copied together
_MAX_TAG_BYTES = 1024  # without a limit, each of many unclosed tags would be followed to the end of the buffer
DOCUMENT = item_type(start=np.int64, first_sentence=np.int64, sentences=np.int64, tokens=np.int64, faults=np.int64)


@allocating_kernel
def scan(data: Array, end: int, is_last: bool, text: Array) -> tuple[Array, Array, int]:
    """Find the documents that end in data[:end]; if the file ends there (`is_last`), also one that is cut off.

    Return DOCUMENT[d], SENTENCE[n], and the offset from which to scan again when more has been read. The words are
    copied to `text`, which must be as long as `data`.
    """
    documents, sentences = np.empty(64, DOCUMENT), np.empty(2048, SENTENCE)
    d = n = 0  # the counts of closed documents and sentences, and so the indices of the open ones
    offsets = np.empty(_PENDING_WORDS, np.int64)
    used = 0  # bytes of `text`
    in_document = in_sentence = False
    resume_at = 0
    limit = end if is_last else end - BLOCK  # a tag that starts later may not be all there
    p = _next_boundary(data, 0, limit)
    while p < limit:
        documents, sentences = reserve(documents, d, 2), reserve(sentences, n, 1)
        opens, closes = starts(data, p, "<DOC ") or starts(data, p, "<DOC>"), starts(data, p, "</DOC>")
        opens_sentence = starts(data, p, "<sentence ")
        if opens and in_document:
            _close_document(documents[d], n, NO_END, False)
            d += 1
        document, sentence = documents[d], sentences[n]
        if opens or (not in_document and (closes or opens_sentence)):
            document.start, document.first_sentence, document.tokens = p, n, 0
            document.faults = 0 if opens else NO_START
            in_document, in_sentence, resume_at = True, False, p
        if closes:
            _close_document(document, n, 0, in_sentence)
            d += 1
            in_document, in_sentence, resume_at = False, False, p + 1
        elif opens_sentence:
            if in_sentence:
                document.faults |= BROKEN_SENTENCE
            sentence.start, sentence.end, sentence.tokens, sentence.marked = p, p, 0, False
            sentence.text_start = sentence.text_end = used
            in_sentence = not _is_self_closing(data, p, end)
            if in_sentence:
                stop, sentence.tokens, used = _copy_sentence(data, p, end, offsets, text, used)
                is_intact = stop < end and sentence.tokens > 0 and starts(data, stop, "</tokens>")
                is_damaged = not (is_intact and _has_balanced_tree(data, stop, end))  # the decoder will say how
                sentence.text_end = used
                sentence.marked = is_damaged or _has_wh_word(text, sentence.text_start, used)
                p = stop if is_intact else p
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
        resume_at = max(resume_at, limit)
    elif is_last:
        _close_document(documents[d], n, NO_END, in_sentence)
        d += 1
    return documents[:d], sentences[:n], resume_at


@kernel
def _close_document(document: ArrayItem, next_sentence: int, faults: int, in_sentence: bool) -> None:
    document.sentences = next_sentence - document.first_sentence
    document.faults |= faults
    if in_sentence:
        document.faults |= BROKEN_SENTENCE


@kernel
def _is_self_closing(data: Array, p: int, end: int) -> bool:
    return data[find(data, p, min(end, p + _MAX_TAG_BYTES), _GREATER) - 1] == _SLASH


@kernel
def _next_boundary(data: Array, at: int, end: int) -> int:
    """Return the offset of the next tag that may open or close a document or a sentence, or `end`."""
    while at < end:
        bits = matches(data, at, "<s") | matches(data, at, "<_s") | matches(data, at, "<D") | matches(data, at, "<_D")
        if bits:
            return at + first_bit(bits)
        at += BLOCK
    return end


@kernel
def _copy_sentence(data: Array, start: int, end: int, offsets: Array, text: Array, used: int) -> tuple[int, int, int]:
    """Append a sentence's words. Return where its tokens stop, their number, and the text's new length."""
    count = pending = 0
    for block in range(start + 1, end, BLOCK):
        words = matches(data, block, "<w")
        stops = matches(data, block, "<_t____s") | matches(data, block, "<s____n")  # </tokens> or <sentence>
        words &= (stops & -stops) - 1  # keep only the words before the first stop
        pending = _append_offsets(words, block, offsets, pending)
        if stops or pending > len(offsets) - BLOCK or block + BLOCK >= end:
            used = _copy_words(data, offsets[:pending], end, text, used)
            count, pending = count + pending, 0
            if stops:
                return block + first_bit(stops), count, used
    return end, count, used


@kernel
def _has_balanced_tree(data: Array, p: int, end: int) -> bool:
    """Return whether the element after p has as many opening brackets as closing ones."""
    tree = next_tag(data, p, end)
    opening, closing = count_brackets(data, tree, find(data, tree + 1, end, _LESS))
    return opening == closing


@inlined_kernel
def _append_offsets(tags: int, block: int, offsets: Array, count: int) -> int:
    """Append the offsets of a mask's bits, and return the new count. Testing for an empty mask would mispredict."""
    while True:
        offsets[count] = block + first_bit(tags)
        count += tags != 0
        tags &= tags - 1
        if not tags:
            return count


@kernel
def _copy_words(data: Array, offsets: Array, end: int, text: Array, used: int) -> int:
    """Append the words whose tags are at these offsets, and return the text's new length."""
    for offset in offsets:
        if starts(data, offset, "<word>") and offset + len("<word>") < end:
            text[used] = _SEPARATOR
            used = copy_text(data, offset + len("<word>"), end, text, used + 1)
    return used


@kernel
def _has_wh_word(text: Array, start: int, end: int) -> bool:
    """Return whether one of a sentence's copied words is a WH-word."""
    for block in range(start, end, BLOCK):
        separators = (matches(text, block, _WH_PREFIX) | matches(text, block, _HO_PREFIX)) & low_bits(end - block)
        while separators:
            first = block + first_bit(separators) + 1
            if is_wh_word(text, first, find(text, first, end, _SEPARATOR)):
                return True
            separators &= separators - 1
    return False


@kernel
def _ends_mention(data: Array, p: int) -> bool:
    """Return whether the `</sentence>` at p closes a coreference mention's `<sentence>3`."""
    p -= 1
    while p > 0 and data[p] != _LESS:
        p -= 1
    return p >= 0 and starts(data, p, "<sentence>")
