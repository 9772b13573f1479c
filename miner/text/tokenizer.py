"""Split sentences into Penn-style tokens by rule, much as a parser would, but without a model."""

from collections.abc import Sequence

import numpy as np

from miner.io.intrinsics import starts
from miner.io.search import padded
from miner.jit import Array, allocating_kernel, inlined_kernel, kernel
from miner.syntax.codes import code_at, lookup, table, words
from miner.syntax.columns import WORD, Columns
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.spelling import BRACKET_ESCAPES
from miner.syntax.tokens import is_ascii_letter
from miner.syntax.words import IS_LETTER, IS_SPACE, decode_character
from miner.text.boundaries import ABBREVIATIONS, MAY_END_SENTENCE

_SPACE, _FULL_STOP, _AT_SIGN = b" .@"
_ZERO_WIDTH_SPACE, _BYTE_ORDER_MARK = "\u200b".encode(), "\ufeff".encode()
_APOSTROPHES = tuple(map(ord, "'’"))
_REPEATABLE = tuple(b".-`")  # "...", "--" and "``" are one token each
_ABBREVIATIONS = words(" ".join(sorted((ABBREVIATIONS | MAY_END_SENTENCE) - {"mass"})))  # It is mostly a noun.
_PREFIXES = words("co- re- pre- de- un- mis-")  # Apart from its verb, one would be counted as the predicate.
_CLITICS = words("'s 're 've 'll 'd 'm n't")
_ESCAPES = words(" ".join(BRACKET_ESCAPES))
_ESCAPE_LENGTH = 5
# These words are two tokens. Each is listed under the length of its second: "can not", "do nt", "what s".
_FUSED = table(
    {
        1: " ".join(f"{form}s {form}d" for form in [*WH_FORMS.split(), "that", "there"]) + " im",
        2: " ".join(f"{form}ll {form}ve" for form in WH_FORMS.split())
        + " whatre whyre howre gonna gotta dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent couldnt "
        "wouldnt shouldnt aint ive youre youve theyre",
        3: "cannot",
    }
)


def tokenized(sentences: Sequence[bytes]) -> Columns:
    """Return the words of some sentences in UTF-8."""
    sentences = [sentence.replace(_ZERO_WIDTH_SPACE, b"").replace(_BYTE_ORDER_MARK, b"") for sentence in sentences]
    data = b" ".join(sentences)
    edges = np.cumsum([0, *(len(sentence) + 1 for sentence in sentences)])
    extents, sentence_starts = _token_extents(padded(data), edges)
    fields = np.zeros((len(extents), 4, 2), np.int64)
    fields[:, WORD] = extents
    return Columns(data, fields, np.full(len(extents), -1), sentence_starts)


def rough_tokens(text: str) -> list[str]:
    """Return one sentence's tokens as strings."""
    columns = tokenized([text.encode(errors="replace")])
    return columns.strings(columns.fields[:, WORD])


@allocating_kernel
def _token_extents(data: Array, edges: Array) -> tuple[Array, Array]:
    """Return each token's start and end in padded UTF-8, and the number of tokens before each sentence's edge."""
    extents, counts = np.empty((edges[-1], 2), np.int64), np.zeros(len(edges), np.int64)
    for n in range(len(edges) - 1):
        counts[n + 1] = _add_tokens(extents, counts[n], data, edges[n], edges[n + 1] - 1)
    return extents[: counts[-1]], counts


@kernel
def _add_tokens(extents: Array, count: int, data: Array, at: int, stop: int) -> int:
    """Write the tokens of data[at:stop] after the first `count` extents, and return the new count."""
    while at < stop:
        character, end = decode_character(data, at)
        if not (character < _SPACE or IS_SPACE[character]):
            end = _token_end(data, at, character, end)
            split = _second_part(data, at, end)
            extents[count, 0], extents[count, 1] = at, split
            count += 1
            if split < end:
                extents[count, 0], extents[count, 1] = split, end
                count += 1
        at = end
    return count


@inlined_kernel
def _token_end(data: Array, start: int, character: int, end: int) -> int:
    """Return the end of the word or mark whose first character lies between `start` and `end`."""
    if starts(data, start, "http:") or starts(data, start, "https:") or starts(data, start, "www."):
        while _SPACE < data[end] <= ord("~"):
            end += 1
        return end
    if IS_LETTER[character] or character == _AT_SIGN:
        return _word_end(data, start, end)
    if character in _APOSTROPHES:  # a clitic that the writer has set apart, or Penn's closing quote
        word_end = _word_end(data, start, end)
        return word_end if lookup(_CLITICS, code_at(data, start, word_end)) else end + starts(data, start, "''")
    if lookup(_ESCAPES, code_at(data, start, start + _ESCAPE_LENGTH)):
        return start + _ESCAPE_LENGTH
    while character in _REPEATABLE and data[end] == character:
        end += 1
    return end


@kernel
def _word_end(data: Array, start: int, at: int) -> int:
    """Return where a word ends, with the marks inside it ("3.5", "don't", "co-wrote") and an abbreviation's stop."""
    is_initialism = False  # so far, as "U.S" is
    while True:
        character, after = decode_character(data, at)
        is_prefixed = character == ord("-") and _is_prefix(data, start, after)
        if not (IS_LETTER[character] or is_prefixed or _joins(data[at - 1], character, data[after])):
            break
        is_initialism = data[at - 1] == _FULL_STOP and is_ascii_letter(character)
        at = after
    if character != _FULL_STOP or data[after] == _FULL_STOP:
        return at
    is_initial = at == start + 1 and ord("A") <= data[start] <= ord("Z") and data[start] != ord("I")
    return after if is_initial or is_initialism or lookup(_ABBREVIATIONS, code_at(data, start, at)) else at


@kernel
def _is_prefix(data: Array, start: int, end: int) -> bool:
    return is_ascii_letter(data[end]) and lookup(_PREFIXES, code_at(data, start, end)) != 0


@inlined_kernel
def _joins(before: int, mark: int, after: int) -> bool:
    """Return whether a mark between two bytes lies inside a word."""
    if not (after < 0x80 and IS_LETTER[after]):
        return False
    if mark == ord(",") or mark == ord(":") or mark == ord("/"):
        return _is_digit(before) and _is_digit(after)
    if mark == _FULL_STOP:
        return not (before >= ord("a") and ord("A") <= after <= ord("Z"))  # "left.She" lacks a space
    return mark in _APOSTROPHES or mark == ord("&") or mark == _AT_SIGN


@inlined_kernel
def _is_digit(byte: int) -> bool:
    return ord("0") <= byte <= ord("9")


@inlined_kernel
def _second_part(data: Array, start: int, end: int) -> int:
    """Return where the second token of a word such as "don't" or "cannot" starts, or else the word's end."""
    for at in range(start + 1, end):
        if data[at] == ord("'") or starts(data, at, "’"):
            for split in (at - 1, at):
                if split > start and lookup(_CLITICS, code_at(data, split, end)):
                    return split
    return end - lookup(_FUSED, code_at(data, start, end))
