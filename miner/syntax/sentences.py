"""Sentences: what every reader and parser yields."""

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
from miner.syntax.spelling import plain, writers_spaces
from miner.syntax.tokens import AUXILIARY_FORMS, CLINGS, TOKEN
from miner.syntax.trees import EXTENT

Packed = tuple[bytes, bytes, bytes, bytes]  # the arrays of `Sentences`
_decoded = lru_cache(maxsize=4096)(decode)  # for tokens, which recur
_SPACE = re.compile(r"\s")
_AUXILIARIES = {code(lemma): lemma for lemma in AUXILIARY_FORMS}


class Word(NamedTuple):
    """A token as a parser gives it. `head` counts from 0, and is -1 for the root."""

    text: str
    lemma: str = ""
    tag: str = ""
    head: int = -1
    relation: str = ""
    begin: int = -1
    end: int = -1


class BadSentenceError(ValueError):
    """A sentence's annotation contradicts itself."""


@dataclass(frozen=True, eq=False)
class Sentence:
    tokens: Array  # TOKEN[n]
    text: Array  # uint8: the words and lemmas
    clauses: Array  # EXTENT[k]: spans of the tree's sentence-level nodes; none without a tree

    @classmethod
    def of(cls, words: Sequence[Word], tree: str = "") -> "Sentence":
        """From words with dependencies in any known scheme, or a bracketed tree, or both."""
        return Sentences.of_words([words], [tree])[0]

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _words(self) -> list[str]:
        text, starts, ends = self.text.tobytes(), self.tokens["word_start"].tolist(), self.tokens["word_end"].tolist()
        return [_decoded(text[start:end]) for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def _unspaced(self) -> list[str]:
        has_space = _SPACE.search("".join(self._words))
        return [_SPACE.sub("\xa0", word) for word in self._words] if has_space else self._words

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        return self._words[start:end]

    def string(self, start: int = 0, end: int | None = None) -> str:
        """The tokens with a space between each two. Spaces inside one become no-break, so that splitting finds them."""
        return " ".join(self._unspaced[start:end])

    def lemma(self, i: int) -> str:
        """In lower case."""
        token = self.tokens[i]
        own = self.text[token["word_end"] : token["lemma_end"]].tobytes()
        return _AUXILIARIES.get(token["lemma"]) or (_decoded(own) or self.string(i, i + 1)).lower()

    def characters(self, start: int, end: int) -> tuple[int, int] | tuple[None, None]:
        """Where a span lies in the original document, if the input says."""
        first, last = int(self.tokens["begin"][start]), int(self.tokens["end"][end - 1])
        return (first, last) if min(first, last) >= 0 else (None, None)

    def spelled(self, start: int = 0, end: int | None = None) -> str:
        """A span as the source has it or, if that is in tokens, as a writer would. Its spaces are single."""
        pairs = zip(self.words(start, end), self._spaces_after[start:end], strict=True)
        return " ".join("".join(f"{plain(word)} " if spaced else plain(word) for word, spaced in pairs).split())

    @cached_property
    def _spaces_after(self) -> list[bool]:
        begins, ends = self.tokens["begin"], self.tokens["end"]
        clings = begins == CLINGS
        clings[1:] |= (begins[1:] >= 0) & (begins[1:] <= ends[:-1])
        has_offsets = bool((begins >= 0).any())
        is_known = clings.any() if has_offsets else clings[:1].any()
        usual = [True] * len(clings) if is_known else writers_spaces(self._words, has_offsets)
        return [spaced and not joined for spaced, joined in zip(usual, [*clings.tolist(), True][1:], strict=True)]

    def word_places(self, start: int, end: int) -> list[int]:
        """The places in a span that are not punctuation."""
        return (np.flatnonzero(self.tokens["tag"][start:end] & tag.PUNCTUATION == 0) + start).tolist()


@dataclass(frozen=True, eq=False)
class Sentences:
    """Many sentences end to end, so that one kernel call covers them."""

    tokens: Array
    text: Array
    clauses: Array
    bounds: Array  # BOUND[n + 1]

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Sentences":
        """Each is copied as it comes, since a short one takes many times more memory on its own."""
        tokens, text, clauses = bytearray(), bytearray(), bytearray()
        bounds = array("q", [0, 0, 0])
        for sentence in sentences:
            tokens += sentence.tokens.tobytes()
            text += sentence.text.tobytes()
            clauses += sentence.clauses.tobytes()
            bounds.extend((len(tokens) // TOKEN.itemsize, len(text), len(clauses) // EXTENT.itemsize))
        return cls.unpacked([tokens, text, clauses, bytearray(bounds)])

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[Word]], trees: Sequence[str]) -> "Sentences":
        words = [word for own in sentences for word in own]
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
        """From what `encode_all` takes, with their dependencies as they are; and each one's fault, or 0."""
        tokens, bounds = np.zeros(len(heads), TOKEN), np.zeros(len(starts), BOUND)
        tokens["head"], tokens["begin"], tokens["end"] = heads, -1, -1
        bounds["token"], bounds["byte"] = starts, edges[4 * starts]
        faults = np.zeros(len(starts) - 1, np.int64)
        encode_all(tokens, text, edges, bounds, faults)
        return cls(tokens, text, np.empty(0, EXTENT), bounds), faults

    def with_syntax(self, faults: Array, brackets: Array, edges: Array) -> "Sentences":
        """In the common scheme, as `add_all_syntax` has it. What is wrong is added to `faults`."""
        return replace(self, clauses=add_all_syntax(self.tokens, self.text, self.bounds, faults, brackets, edges))

    def packed(self) -> Packed:
        return self.tokens.tobytes(), self.text.tobytes(), self.clauses.tobytes(), self.bounds.tobytes()

    @classmethod
    def unpacked(cls, packed: Sequence[bytes | bytearray]) -> "Sentences":
        kinds = TOKEN, np.dtype(np.uint8), EXTENT, BOUND
        return cls(*(np.frombuffer(content, kind) for content, kind in zip(packed, kinds, strict=True)))

    @cached_property
    def starts(self) -> Array:
        """Where each sentence's tokens start, and the last one's end."""
        return self.bounds["token"].copy()

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, i: int) -> Sentence:
        tokens, text, clauses = map(slice, self.bounds[i].item(), self.bounds[i + 1].item())
        return Sentence(self.tokens[tokens], self.text[text], self.clauses[clauses])

    def __iter__(self) -> Iterator[Sentence]:
        return (self[i] for i in range(len(self)))

    def spread(self, present: Array | list[bool]) -> "Sentences":
        """These where `present` holds, and empty ones between them."""
        return replace(self, bounds=self.bounds[np.cumsum([0, *present])])

    def emptied(self, unwanted: Array) -> "Sentences":
        if not unwanted.any():
            return self
        return Sentences.of(compress(self, ~unwanted)).spread(~unwanted)


def edges_of(pieces: Sequence[Sized]) -> Array:
    """Where each starts once they are joined, and where the last ends."""
    return np.cumsum([0, *map(len, pieces)])
