"""Sentences: what every reader and parser yields."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from miner.io.decoding import decode
from miner.jit import Array, item_type, kernel
from miner.syntax import tag
from miner.syntax.codes import code, code_at
from miner.syntax.dependencies import break_cycles, normalize
from miner.syntax.heads import attach
from miner.syntax.spelling import plain, written
from miner.syntax.tokens import AUXILIARY_FORMS, TOKEN, encode, relation
from miner.syntax.trees import EXTENT, FAULTS, NODE, read_tree, tree_clauses

BOUND = item_type(token=np.int64, byte=np.int64, clause=np.int64)  # where a sentence starts in `Sentences`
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
        tokens, text = _encoded(words)
        brackets = np.frombuffer(bytearray(tree.encode(errors="replace")), np.uint8)
        nodes, clauses = np.empty(tree.count("("), NODE), np.empty(tree.count("("), EXTENT)
        count = add_syntax(tokens, text, brackets, nodes, clauses)
        if count < 0:
            raise BadSentenceError(FAULTS[count])
        return cls(tokens, text, clauses[:count])

    @classmethod
    def restored(cls, words: Sequence[Word], clauses: Sequence[Sequence[int]]) -> "Sentence":
        """From words that are in the common scheme already."""
        tokens, text = _encoded(words)
        tokens["rel"][tokens["head"] < 0] = 0
        if not all(0 <= start <= end <= len(words) for start, end in clauses):
            raise BadSentenceError("a clause lies outside it")
        break_cycles(tokens)
        return cls(tokens, text, np.array(list(map(tuple, clauses)), EXTENT))

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _words(self) -> list[str]:
        text, starts, ends = self.text.tobytes(), self.tokens["word_start"].tolist(), self.tokens["word_end"].tolist()
        return [decode(text[start:end]) for start, end in zip(starts, ends, strict=True)]

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        return self._words[start:end]

    def string(self, start: int = 0, end: int | None = None) -> str:
        """The tokens with a space between each two. Spaces inside one become no-break, so that splitting finds them."""
        words = self.words(start, end)
        return " ".join([_SPACE.sub("\xa0", word) for word in words] if _SPACE.search("".join(words)) else words)

    def lemma(self, i: int) -> str:
        """In lower case."""
        token = self.tokens[i]
        own = self.text[token["word_end"] : token["lemma_end"]].tobytes()
        return _AUXILIARIES.get(token["lemma"]) or (decode(own) or self.string(i, i + 1)).lower()

    def characters(self, start: int, end: int) -> tuple[int, int] | tuple[None, None]:
        """Where a span lies in the original document, if the input says."""
        first, last = int(self.tokens["begin"][start]), int(self.tokens["end"][end - 1])
        return (first, last) if min(first, last) >= 0 else (None, None)

    def spelled(self, start: int, end: int) -> str:
        """A span as the source has it or, if that is in tokens, as a writer would."""
        spaces = self.tokens["begin"][1:] > self.tokens["end"][:-1]
        if self.tokens["begin"][start] < 0 or spaces.all():
            return written(self.words(start, end))
        after = [*spaces[start : end - 1], False]
        return "".join(
            plain(word) + " " * int(space) for word, space in zip(self.words(start, end), after, strict=True)
        )

    def word_places(self, start: int, end: int) -> list[int]:
        """The places in a span that are not punctuation."""
        return (np.flatnonzero(self.tokens["tag"][start:end] & tag.PUNCTUATION == 0) + start).tolist()


@dataclass(frozen=True, slots=True, eq=False)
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
        return cls(
            np.frombuffer(tokens, TOKEN),
            np.frombuffer(text, np.uint8),
            np.frombuffer(clauses, EXTENT),
            np.frombuffer(bounds, BOUND),
        )

    @property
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


def untagged(words: Sequence[str]) -> Array:
    """Tokens for rules that ask only about words and punctuation."""
    return _encoded(list(map(Word, words)))[0]


def _encoded(words: Sequence[Word]) -> tuple[Array, Array]:
    if not all(-1 <= word.head < len(words) for word in words):
        raise BadSentenceError("a head lies outside it")
    pieces = [piece.encode(errors="replace") for w in words for piece in (w.text, w.lemma, w.tag, w.relation)]
    edges = np.cumsum([0, *map(len, pieces)])
    text = np.frombuffer(bytearray().join(pieces), np.uint8)
    tokens = np.zeros(len(words), TOKEN)
    tokens["head"] = [word.head for word in words]
    tokens["begin"], tokens["end"] = [word.begin for word in words], [word.end for word in words]
    _encode_all(tokens, text, edges)
    return tokens, text


@kernel
def _encode_all(s: Array, text: Array, edges: Array) -> None:
    """The text has each token's word, lemma, tag and relation in turn, and `edges` says where each starts."""
    for i in range(len(s)):
        word_start, word_end, lemma_end, tag_end, relation_end = edges[4 * i : 4 * i + 5]
        s[i].word_start, s[i].word_end, s[i].lemma_end = word_start, word_end, lemma_end
        encode(s[i], text, code_at(text, lemma_end, tag_end))
        s[i].rel = relation(text, tag_end, relation_end)


@kernel
def add_syntax(s: Array, text: Array, tree: Array, nodes: Array, clauses: Array) -> int:
    """Bring a sentence into the common scheme. Returns the number of clauses in its tree, or a fault of `trees`.

    `nodes` and `clauses` have room for one per opening bracket.
    """
    count = read_tree(tree, 0, len(tree), s, text, nodes) if len(s) else 0
    if count < 0:
        return count
    attached = False
    for token in s:
        attached |= token.head >= 0
    if not attached:
        attach(s, nodes[:count])
    normalize(s)
    return tree_clauses(nodes[:count], clauses)
