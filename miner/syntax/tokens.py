"""This module defines token records, and queries on a sentence `s` of them. `says` and `tagged` accept any index."""

from functools import reduce
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from miner.jit import INLINED, Array, ArrayItem, inlined_kernel, item_type, kernel, lowering_for
from miner.syntax import codes, rel, tag
from miner.syntax.codes import code, code_at, lookup, table

TOKEN = item_type(
    word=np.int64,  # codes.code of the word
    lemma=np.int64,
    tag=np.int32,
    rel=np.int32,
    head=np.int32,  # within the sentence; -1 for a root and for punctuation
    word_start=np.int32,  # in the sentence's bytes
    word_end=np.int32,  # where the lemma starts
    lemma_end=np.int32,
    begin=np.int32,  # characters in the original document, or -1, or NO_SPACE_BEFORE
    end=np.int32,
)
NO_SPACE_BEFORE = -2  # This is a `begin` for input that has no offsets, but says that no space precedes the token.

AUXILIARY_FORMS = {
    "be": "be am is are was were been being 'm 're 's",
    "have": "have has had having 've 'd",
    "do": "do does did doing done",
}
BE = code("be")
CLOSING_QUOTE = code("''")
_AUXILIARY_LEMMA = table({code(lemma): forms for lemma, forms in AUXILIARY_FORMS.items()})
TAGS = table(tag.NAMES)
_RELATIONS = table(rel.LABELS)
_TAGS_BY_FORM = table(
    {
        tag.CONJUNCTION: "and or but nor",
        tag.COMMA: ",",
        tag.COLON: ": ;",
        tag.HYPHEN: "- / ‐ ‑",
        tag.DASH: "-- --- — – ― _",
        tag.OPEN: "( [ { -LRB- -LSB- -LCB-",
        tag.CLOSE: ") ] } -RRB- -RSB- -RCB-",
        tag.QUOTE: "`` '' ` ' \" “ ” ‘ « » „ * ¶ ♪",
        tag.STOP: ". ! ... …",
        tag.QUESTION: "?",
    }
)
_SYMBOLS, _STOPS = tuple(b"#$%&@"), tuple(b".!")
_EMOJI = (0xF09F, 0xE298, 0xE29C, 0xE29D)  # the first two bytes in UTF-8


@inlined_kernel
def is_ascii_letter(byte: int) -> bool:
    return ord("a") <= byte <= ord("z") or ord("A") <= byte <= ord("Z")


@inlined_kernel
def _tag_by_form(text: Array, start: int, end: int, word: int) -> int:
    """Return the tag of punctuation or a conjunction, or 0. Taggers get even these wrong next to an ellipsis."""
    form_tag = lookup(_TAGS_BY_FORM, word)
    if form_tag or (end > start and is_ascii_letter(text[start])):
        return form_tag
    if end > start + 2 and (int(text[start]) << 8 | int(text[start + 1])) in _EMOJI:
        return tag.STOP  # as it does in "nobody knows why 🙄 third time this year"
    form_tag = tag.STOP if end > start and text[start] in _STOPS else tag.QUOTE
    for i in range(start, end):
        byte = text[i]
        if byte > 127 or is_ascii_letter(byte) or ord("0") <= byte <= ord("9") or byte in _SYMBOLS:
            return 0
        if byte == ord("?"):
            form_tag = tag.QUESTION
    return form_tag


@inlined_kernel
def encode(token: ArrayItem, text: Array, tag_code: int) -> None:
    """Fill in the word, lemma and tag of a token that has its byte offsets. `tag_code` encodes the input's tag."""
    token.word = code_at(text, token.word_start, token.word_end)
    token.lemma = code_at(text, token.word_end, token.lemma_end) if token.lemma_end > token.word_end else token.word
    token.tag = _tag_by_form(text, token.word_start, token.word_end, token.word) or lookup(TAGS, tag_code) or tag.OTHER
    if token.tag == tag.QUOTE and tag_code == CLOSING_QUOTE:  # Only the tagger knows whether a straight quote closes.
        token.word = CLOSING_QUOTE
    if token.tag & tag.VERB:  # Gigaword leaves the lemmas of auxiliaries inflected.
        token.lemma = lookup(_AUXILIARY_LEMMA, token.lemma) or token.lemma


@inlined_kernel
def relation(data: Array, start: int, end: int) -> int:
    """Return the relation for the label in data[start:end], dropping subtypes until the label is a known one."""
    flag = lookup(_RELATIONS, code_at(data, start, end))
    while not flag and end > start:
        end -= 1
        if data[end] == ord(":"):
            flag = lookup(_RELATIONS, code_at(data, start, end))
    return flag or rel.OTHER


def says(s: Array, i: int, words: str | Array) -> bool:
    """Return whether token i is one of the words, given as a space-separated literal or as `codes.words`."""
    return 0 <= i < len(s) and lookup(codes.words(words) if isinstance(words, str) else words, s[i]["word"]) != 0


def _word_at(s: Array, i: int) -> int:
    return s[i].word if 0 <= i < len(s) else 0


@overload(says, jit_options=INLINED)
def _says_one_of_a_set(s, i, words):  # type: ignore[no-untyped-def]
    if isinstance(words, types.Array):
        return lambda s, i, words: 0 <= i < len(s) and lookup(words, s[i].word) != 0
    return None


@lowering_for(says, types.boolean, types.Array, types.int64, types.StringLiteral)
def _says_one_of_a_literal(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Compile `says` with a literal into comparisons with the codes of the literal's words."""
    word = context.compile_internal(builder, _word_at, types.int64(signature.args[0], types.int64), args[:2])
    keys = map(code, signature.args[2].literal_value.split())
    return reduce(builder.or_, (builder.icmp_signed("==", word, word.type(key)) for key in keys))


@kernel
def tagged(s: Array, i: int, tags: int) -> bool:
    token_tag = s[i].tag if 0 <= i < len(s) else tag.EDGE
    return (token_tag & tags) != 0


@kernel
def related(s: Array, i: int, relations: int) -> bool:
    return 0 <= i < len(s) and (s[i].rel & relations) != 0


@kernel
def skip(s: Array, i: int, tags: int, step: int) -> int:
    """Return the first index from i on, in the direction of `step`, that has none of the tags or is outside `s`."""
    while 0 <= i < len(s) and s[i].tag & tags:
        i += step
    return i


@kernel
def seek(s: Array, i: int, tags: int, step: int) -> int:
    """Return the first index from i on, in the direction of `step`, that has one of the tags or is outside `s`."""
    return skip(s, i, ~tags, step)


@kernel
def count_tagged(s: Array, start: int, end: int, tags: int) -> int:
    count = 0
    for i in range(start, end):
        if tagged(s, i, tags):
            count += 1
    return count


@kernel
def count_words(s: Array, start: int, end: int) -> int:
    return count_tagged(s, start, end, ~tag.PUNCTUATION)


@kernel
def child(s: Array, head: int, relations: int) -> int:
    """Return the first dependent of `head` that has one of the relations, or -1."""
    for i in range(len(s)):
        if s[i].head == head and s[i].rel & relations:
            return i
    return -1


@kernel
def dominates(s: Array, head: int, i: int) -> bool:
    """Return whether token i is `head` or one of its descendants."""
    while i >= 0 and i != head:
        i = s[i].head
    return i >= 0


@kernel
def is_predicate(s: Array, i: int) -> bool:
    """Return whether token i is a main verb, or has a copula or a subject: "she *left*", "she is *sad*"."""
    if tagged(s, i, tag.VERB):
        return not related(s, i, rel.AUXILIARY | rel.COPULA | rel.MODIFIER | rel.CASE)
    return 0 <= i < len(s) and child(s, i, rel.COPULA | rel.ANY_SUBJECT) >= 0


@kernel
def trimmed(s: Array, start: int, end: int) -> tuple[int, int]:
    """Return a span without the punctuation at its edges."""
    start = min(skip(s, start, tag.PUNCTUATION, 1), end)
    return start, max(skip(s, end - 1, tag.PUNCTUATION, -1) + 1, start)
