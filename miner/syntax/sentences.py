"""This module defines the sentences that every reader and parser yields."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from miner.io.decoding import decode
from miner.jit import Array
from miner.syntax import tag
from miner.syntax.codes import code
from miner.syntax.encoding import BOUND, FAULTS, add_all_syntax, encode_all
from miner.syntax.spelling import spaces_in_tokenized, unescape_token
from miner.syntax.tokens import AUXILIARY_FORMS, NO_SPACE_BEFORE, TOKEN
from miner.syntax.trees import EXTENT

Packed = tuple[bytes, bytes, bytes, bytes]  # the arrays of `Sentences`
_decoded = lru_cache(maxsize=4096)(decode)  # The same tokens recur often.
_SPACE = re.compile(r"\s")
_AUXILIARIES = {code(lemma): lemma for lemma in AUXILIARY_FORMS}


class ParsedToken(NamedTuple):
    """This tuple holds a token as a parser gives it. `head` counts from 0, and is -1 for the root."""

    text: str
    lemma: str = ""
    tag: str = ""
    head: int = -1
    relation: str = ""
    begin: int = -1  # character offsets in the document
    end: int = -1


class Quote(NamedTuple):
    """A Quote is a sentence as the source spells it, with its character offsets in the document if they are known."""

    text: str
    start: int | None
    end: int | None


NO_QUOTE = Quote("", None, None)


class BadSentenceError(ValueError):
    """A sentence's annotation contradicts itself."""


@dataclass(frozen=True, eq=False)
class Sentence:
    tokens: Array  # TOKEN[n]
    text: Array  # uint8: the words and lemmas
    clauses: Array  # EXTENT[k]: spans of the tree's sentence-level nodes; none without a tree

    @classmethod
    def of(cls, words: Sequence[ParsedToken], tree: str = "") -> "Sentence":
        """Build a sentence from words with dependencies in any known scheme, or a bracketed tree, or both."""
        return Sentences.of_words([words], [tree])[0]

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _words(self) -> list[str]:
        text, starts, ends = self.text.tobytes(), self.tokens["word_start"].tolist(), self.tokens["word_end"].tolist()
        return [_decoded(text[start:end]) for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def _words_without_spaces(self) -> list[str]:
        has_space = _SPACE.search("".join(self._words))
        return [_SPACE.sub("\xa0", word) for word in self._words] if has_space else self._words

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        return self._words[start:end]

    def string(self, start: int = 0, end: int | None = None) -> str:
        """Join a span's tokens with spaces. Spaces inside a token become no-break, to keep it in one piece."""
        return " ".join(self._words_without_spaces[start:end])

    def lemma(self, i: int) -> str:
        """Return the lemma of token i in lower case."""
        token = self.tokens[i]
        stored = self.text[token["word_end"] : token["lemma_end"]].tobytes()
        return _AUXILIARIES.get(token["lemma"]) or (_decoded(stored) or self.string(i, i + 1)).lower()

    def characters(self, start: int, end: int) -> tuple[int, int] | tuple[None, None]:
        """Return a span's character offsets in the original document, or Nones if the input has no offsets."""
        first, last = int(self.tokens["begin"][start]), int(self.tokens["end"][end - 1])
        return (first, last) if min(first, last) >= 0 else (None, None)

    def spelled(self, start: int = 0, end: int | None = None) -> str:
        """Return a span's text, spaced as in the source or, if that is tokenized, as a writer would space it."""
        words = [word if word.isalnum() else unescape_token(word) for word in self.words(start, end)]
        pairs = zip(words, self.spaces[start:end], strict=True)
        return " ".join("".join([word + " " * spaced for word, spaced in pairs]).split())

    @cached_property
    def quote(self) -> Quote:
        return Quote(self.spelled(), *self.characters(0, len(self))) if len(self) else NO_QUOTE

    @cached_property
    def spaces(self) -> list[bool]:
        """Return, for each token, whether a space follows it."""
        begins, ends = self.tokens["begin"], self.tokens["end"]
        is_joined = begins == NO_SPACE_BEFORE
        is_joined[1:] |= (begins[1:] >= 0) & (begins[1:] <= ends[:-1])
        has_offsets = bool((begins >= 0).any())
        # If no tokens touch, the offsets are of tokenized text. Without offsets, readers flag the first token.
        source_has_spacing = is_joined.any() if has_offsets else is_joined[:1].any()
        spaces = [True] * len(is_joined) if source_has_spacing else spaces_in_tokenized(self._words, has_offsets)
        next_is_joined = [*is_joined.tolist(), True][1:]
        return [spaced and not joined for spaced, joined in zip(spaces, next_is_joined, strict=True)]

    def word_indices(self, start: int, end: int) -> list[int]:
        """Return the indices of the tokens in a span that are not punctuation."""
        return (np.flatnonzero(self.tokens["tag"][start:end] & tag.PUNCTUATION == 0) + start).tolist()


@dataclass(frozen=True, eq=False)
class Sentences:
    """A Sentences stores many sentences end to end, so that one kernel call covers them all."""

    tokens: Array
    text: Array
    clauses: Array
    bounds: Array  # BOUND[n + 1]: where each sentence starts in the three arrays, and where the last one ends

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Sentences":
        """Concatenate sentences. Each is copied as it arrives, since separate arrays take many times more memory."""
        tokens, text, clauses = bytearray(), bytearray(), bytearray()
        bounds = array("q", [0, 0, 0])
        for sentence in sentences:
            tokens += sentence.tokens.tobytes()
            text += sentence.text.tobytes()
            clauses += sentence.clauses.tobytes()
            bounds.extend((len(tokens) // TOKEN.itemsize, len(text), len(clauses) // EXTENT.itemsize))
        return cls.unpacked([tokens, text, clauses, bytearray(bounds)])

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[ParsedToken]], trees: Sequence[str]) -> "Sentences":
        words = [word for sentence in sentences for word in sentence]
        pieces = [piece.encode(errors="replace") for w in words for piece in (w.text, w.lemma, w.tag, w.relation)]
        text, heads = np.frombuffer(bytearray().join(pieces), np.uint8), [word.head for word in words]
        encoded, faults = cls.encoded(text, edges_of(pieces), heads, edges_of(sentences))
        encoded.tokens["begin"], encoded.tokens["end"] = [word.begin for word in words], [word.end for word in words]
        brackets = [tree.encode(errors="replace") for tree in trees]
        parsed = encoded.with_syntax(faults, np.frombuffer(bytearray().join(brackets), np.uint8), edges_of(brackets))
        if faults.any():
            raise BadSentenceError(FAULTS[faults.min()])
        return parsed

    @classmethod
    def encoded(cls, text: Array, edges: Array, heads: Array | list[int], starts: Array) -> tuple["Sentences", Array]:
        """Return unnormalized sentences, and each one's fault code or 0. See `encode_all` for `text` and `edges`."""
        tokens, bounds = np.zeros(len(heads), TOKEN), np.zeros(len(starts), BOUND)
        tokens["head"], tokens["begin"], tokens["end"] = heads, -1, -1
        bounds["token"], bounds["byte"] = starts, edges[4 * starts]
        faults = np.zeros(len(starts) - 1, np.int64)
        encode_all(tokens, text, edges, bounds, faults)
        return cls(tokens, text, np.empty(0, EXTENT), bounds), faults

    def with_syntax(self, faults: Array, brackets: Array, edges: Array) -> "Sentences":
        """Normalize the dependencies in place, update `faults`, and return the sentences with their clauses."""
        return replace(self, clauses=add_all_syntax(self.tokens, self.text, self.bounds, faults, brackets, edges))

    def packed(self) -> Packed:
        return self.tokens.tobytes(), self.text.tobytes(), self.clauses.tobytes(), self.bounds.tobytes()

    @classmethod
    def unpacked(cls, packed: Sequence[bytes | bytearray]) -> "Sentences":
        dtypes = TOKEN, np.dtype(np.uint8), EXTENT, BOUND
        return cls(*(np.frombuffer(content, dtype) for content, dtype in zip(packed, dtypes, strict=True)))

    @cached_property
    def starts(self) -> Array:
        """Return the index of each sentence's first token, followed by the total number of tokens."""
        return self.bounds["token"].copy()

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, i: int) -> Sentence:
        tokens, text, clauses = map(slice, self.bounds[i].item(), self.bounds[i + 1].item())
        return Sentence(self.tokens[tokens], self.text[text], self.clauses[clauses])

    def __iter__(self) -> Iterator[Sentence]:
        return (self[i] for i in range(len(self)))

    def spread(self, present: Array | list[bool]) -> "Sentences":
        """Return these sentences at the positions where `present` is true, with empty ones at the other positions."""
        return replace(self, bounds=self.bounds[np.cumsum([0, *present])])

    def emptied(self, unwanted: Array) -> "Sentences":
        if not unwanted.any():
            return self
        return Sentences.of(compress(self, ~unwanted)).spread(~unwanted)


def edges_of(pieces: Sequence[Sized]) -> Array:
    """Return the offset of each piece in their concatenation, followed by the total length."""
    return np.cumsum([0, *map(len, pieces)])
