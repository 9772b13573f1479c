"""One pass over Annotated Gigaword's bytes that finds documents and sentences, and marks those worth decoding."""

import numpy as np

from miner.formats.gigaword.entities import copy_text
from miner.formats.scanned import SENTENCE, is_wh_word
from miner.io.intrinsics import BLOCK, first_bit, matches, starts
from miner.io.search import below, count_brackets, find, next_tag, reserve
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type, kernel
from miner.syntax.words import SEPARATOR

NO_START, NO_END, BROKEN_SENTENCE = 1, 2, 4
FAULTS = {
    NO_START: "it has no opening <DOC> tag",
    NO_END: "it has no closing </DOC> tag",
    BROKEN_SENTENCE: "its <sentence> tags do not pair up",
}
_LESS, _GREATER, _SLASH = b"<>/"
_SEPARATOR = ord(SEPARATOR)
_PLACES = 1024  # of words, which are noted first and copied later
_TAG_BYTES = 1024  # else each of many unclosed tags would be followed to the end of the buffer
DOCUMENT = item_type(start=np.int64, first_sentence=np.int64, sentences=np.int64, tokens=np.int64, faults=np.int64)


@allocating_kernel
def scan(data: Array, end: int, last: bool, text: Array) -> tuple[Array, Array, int]:
    """Find the documents that end in data[:end]; if this is the `last` of the file, also one that is cut off.

    Returns DOCUMENT[d], SENTENCE[n], and the place from which to scan again when more has been read. The words are
    copied to `text`, which must be as long as `data`.
    """
    documents, sentences = np.empty(64, DOCUMENT), np.empty(2048, SENTENCE)
    d = n = 0  # how many of each are closed; the open one comes next
    places = np.empty(_PLACES, np.int64)
    used = 0  # of the text
    in_document = in_sentence = False
    settled = 0
    limit = end if last else end - BLOCK  # a tag that starts later may not be all there
    p = _next_boundary(data, 0, limit)
    while p < limit:
        documents, sentences = reserve(documents, d, 2), reserve(sentences, n, 1)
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
            sentence.text_start = sentence.text_end = used
            in_sentence = not _is_self_closing(data, p, end)
            if in_sentence:
                stop, sentence.tokens, used = _copy_sentence(data, p, end, places, text, used)
                is_whole = stop < end and sentence.tokens > 0 and starts(data, stop, "</tokens>")
                is_amiss = not (is_whole and _has_balanced_tree(data, stop, end))  # the decoder will say what
                sentence.text_end, sentence.marked = used, is_amiss or _has_wh_word(text, sentence.text_start, used)
                p = stop if is_whole else p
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
def _copy_sentence(data: Array, start: int, end: int, places: Array, text: Array, used: int) -> tuple[int, int, int]:
    """Append a sentence's words. Return where its tokens stop, their number, and the text's new length."""
    count = noted = 0
    for block in range(start + 1, end, BLOCK):
        words = matches(data, block, "<w")
        stops = matches(data, block, "<_t____s") | matches(data, block, "<s____n")
        words &= (stops & -stops) - 1  # those before the first stop
        noted = _note_places(words, block, places, noted)
        if stops or noted > len(places) - BLOCK or block + BLOCK >= end:
            used = _copy_words(data, places[:noted], end, text, used)
            count, noted = count + noted, 0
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
def _note_places(tags: int, block: int, places: Array, count: int) -> int:
    """Append a mask's places, and return the new count. A test for an empty mask would often be mispredicted."""
    while True:
        places[count] = block + first_bit(tags)
        count += tags != 0
        tags &= tags - 1
        if not tags:
            return count


@kernel
def _copy_words(data: Array, places: Array, end: int, text: Array, used: int) -> int:
    """Append the words whose tags are at these places, and return the text's new length."""
    for place in places:
        if starts(data, place, "<word>") and place + len("<word>") < end:
            text[used] = _SEPARATOR
            used = copy_text(data, place + len("<word>"), end, text, used + 1)
    return used


@kernel
def _has_wh_word(text: Array, start: int, end: int) -> bool:
    """Return whether one of a sentence's copied words is a WH-word."""
    for block in range(start, end, BLOCK):
        separators = (matches(text, block, "\x1fWH") | matches(text, block, "\x1fHO")) & below(end - block)
        while separators:
            first = block + first_bit(separators) + 1
            if is_wh_word(text, first, find(text, first, end, _SEPARATOR)):
                return True
            separators &= separators - 1
    return False


@kernel
def _ends_mention(data: Array, p: int) -> bool:
    """Whether the `</sentence>` at p closes a coreference mention's `<sentence>3`."""
    p -= 1
    while p > 0 and data[p] != _LESS:
        p -= 1
    return p >= 0 and starts(data, p, "<sentence>")
