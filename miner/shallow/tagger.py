"""This module tags parts of speech from left to right, with a linear model of hashed features."""

import numpy as np

from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.syntax import tag
from miner.syntax.categories import bit_number
from miner.syntax.codes import code_at
from miner.syntax.lexicon import WH_WORDS
from miner.syntax.tokens import says

# A column of the weights scores the tag with that bit number. Punctuation and conjunctions are known by their form.
TAG_COUNT = tag.COMMA.bit_length() - 1
PREDICATE_COLUMN = TAG_COUNT  # the log odds that a token is the predicate of some clause
COLUMNS, FEATURE_COUNT, ROW_BITS = 24, 20, 17
_FIRST_VERB = tag.MODAL.bit_length() - 1
_MASK, _FACTOR = (1 << 63) - 1, 0x2545F4914F6CDD1D
_NO_SHAPE, _LOWER_CASE, _CAPITALIZED, _UPPER_CASE, _DIGIT, _MARK = range(6)


@allocating_kernel
def add_tags(tokens: Array, text: Array, bounds: Array, weights: Array) -> Array:
    """Tag sentences in place. Return, as int32[tokens, 2], how much each token looks like a verb and like a predicate.

    `weights` is int8[2 ** ROW_BITS, COLUMNS]. The other arrays are those of `Sentences`.
    """
    evidence, text = np.zeros((len(tokens), 2), np.int32), text.copy()
    rows, scores = np.empty(FEATURE_COUNT, np.int64), np.empty(COLUMNS, np.int32)
    for n in range(len(bounds) - 1):
        start, end = bounds[n].token, bounds[n + 1].token
        s, sentence_text = tokens[start:end], text[bounds[n].byte :]
        _lower_if_all_capitals(s, sentence_text)
        _tag_sentence(s, sentence_text, evidence[start:end], weights, rows, scores)
    return evidence


@kernel
def _lower_if_all_capitals(s: Array, text: Array) -> None:
    """Put a sentence without a lower-case letter in lower case, or its words would all look like names."""
    for token in s:
        for byte in text[token.word_start : token.word_end]:
            if ord("a") <= byte <= ord("z"):
                return
    for token in s:
        for i in range(token.word_start, token.word_end):
            text[i] += (ord("a") - ord("A")) * (ord("A") <= text[i] <= ord("Z"))


@kernel
def _tag_sentence(s: Array, text: Array, evidence: Array, weights: Array, rows: Array, scores: Array) -> None:
    for i in range(len(s)):
        if s[i].tag & tag.PUNCTUATION:
            continue
        feature_rows(rows, s, text, i)
        sum_rows(scores, weights, rows)
        verb, other = best_column(scores, _FIRST_VERB, TAG_COUNT), best_column(scores, 0, _FIRST_VERB)
        if s[i].tag != tag.CONJUNCTION:
            s[i].tag = 1 << (verb if scores[verb] > scores[other] else other)
        evidence[i, 0], evidence[i, 1] = scores[verb] - scores[other], scores[PREDICATE_COLUMN]


@inlined_kernel
def sum_rows(scores: Array, weights: Array, rows: Array) -> None:
    """Put the sum of some rows in `scores`. numba vectorizes these loops only because their length is no constant."""
    for column in range(len(scores)):
        scores[column] = 0
    for row in rows:
        for column in range(len(scores)):
            scores[column] += weights[row, column]


@inlined_kernel
def best_column(scores: Array, start: int, end: int) -> int:
    best = start
    for column in range(start + 1, end):
        best = column if scores[column] > scores[best] else best
    return best


@kernel
def feature_rows(rows: Array, s: Array, text: Array, i: int) -> None:
    """Fill in the rows of the weights that apply to token i. The tokens before it must have their tags."""
    word, before, after = s[i].word, _word(s, i - 1), _word(s, i + 1)
    last_tag, tag_before_last, verb = _tag(s, i - 1), _tag(s, i - 2), _verb_of_clause(s, i)
    shape, ending = _shape(s, text, i), _ending(s, text, i, 2)
    rows[0] = _row(0, word, 0)
    rows[1] = _row(1, word, 2 * shape + (last_tag == tag.EDGE))
    rows[2] = _row(2, _ending(s, text, i, 3), shape)
    rows[3] = _row(3, _ending(s, text, i, 4), 0)
    rows[4] = _row(4, _ending(s, text, i, 1), last_tag)
    rows[5] = _row(5, before, 0)
    rows[6] = _row(6, after, 0)
    rows[7] = _row(7, _word(s, i - 2), last_tag)
    rows[8] = _row(8, _word(s, i + 2), 0)
    rows[9] = _row(9, _ending(s, text, i + 1, 2), _shape(s, text, i + 1))
    rows[10] = _row(10, last_tag, tag_before_last)
    rows[11] = _row(11, word, last_tag)
    rows[12] = _row(12, word, after)
    rows[13] = _row(13, word, before)
    rows[14] = _row(14, shape + 8 * _shape(s, text, i + 1) + 64 * _shape(s, text, i - 1), last_tag)
    rows[15] = _row(15, verb, last_tag)
    rows[16] = _row(16, verb, ending)
    rows[17] = _row(17, ending, after)
    rows[18] = _row(18, ending, before)
    rows[19] = _row(19, verb, after)


@inlined_kernel
def _row(feature: int, first: int, second: int) -> int:
    """Hash a feature's number and its two values to a row of the weights."""
    mixed = ((int(first) + feature) * _FACTOR) & _MASK
    return (((mixed ^ (mixed >> 29) ^ int(second)) * _FACTOR) & _MASK) >> (63 - ROW_BITS)


@inlined_kernel
def _word(s: Array, i: int) -> int:
    return s[i].word if 0 <= i < len(s) else 0


@inlined_kernel
def _tag(s: Array, i: int) -> int:
    return int(s[i].tag) if i >= 0 else tag.EDGE


@inlined_kernel
def _ending(s: Array, text: Array, i: int, length: int) -> int:
    return code_at(text, max(s[i].word_start, s[i].word_end - length), s[i].word_end) if i < len(s) else 0


@inlined_kernel
def _shape(s: Array, text: Array, i: int) -> int:
    if not 0 <= i < len(s) or s[i].word_start == s[i].word_end:
        return _NO_SHAPE
    first, last = text[s[i].word_start], text[s[i].word_end - 1]
    if ord("A") <= first <= ord("Z"):
        return _UPPER_CASE if ord("A") <= last <= ord("Z") else _CAPITALIZED
    if ord("0") <= first <= ord("9"):
        return _DIGIT
    return _LOWER_CASE if ord("a") <= first <= ord("z") else _MARK


@inlined_kernel
def _verb_of_clause(s: Array, i: int) -> int:
    """Return a code for the last auxiliary, verb or opener of a clause before token i, which tells what may follow."""
    for j in range(i - 1, max(i - 12, -1), -1):
        if s[j].tag & tag.VERB:
            is_auxiliary = says(s, j, "is are was were be been am 's 're 'm has have had 've 'd do does did")
            return s[j].word if is_auxiliary else bit_number(s[j].tag)
        if says(s, j, WH_WORDS) or says(s, j, "that if because to"):
            return s[j].word
    return 0
