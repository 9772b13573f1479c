"""The encoder sees only part of a window: the word pieces around the WH-word, which is marked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from miner.antecedents.window import Window
from miner.detection.cues import lacks_question_mark
from miner.jit import Array
from miner.parsing.base import as_usually_written
from miner.syntax import tag
from miner.syntax.sentences import Sentence
from miner.syntax.spelling import spaces_after

BEFORE, AFTER = 72, 28  # pieces on either side of the WH-word
OPENING, CLOSING, _UNKNOWN = 0, 2, 3  # RoBERTa's <s>, </s> and <unk>
_MARK = " @"
Splitter = Callable[[str], list[int]]  # from a word to its pieces


@dataclass(frozen=True, eq=False)
class EncoderInput:
    """An EncoderInput is made from the tokens and the paragraph breaks, whatever the text's spacing and escapes."""

    window: Window
    pieces: list[int]
    mark: int  # the WH-word's piece
    tokens: Array  # those in view, counted through the window
    firsts: Array  # the first piece of each

    @classmethod
    def of(cls, window: Window, split: Splitter, before: int = BEFORE, after: int = AFTER) -> "EncoderInput":
        words = [word for sentence in window.sentences for word in _spaced(sentence)]
        at = window.wh_token
        near = range(max(at - before, 0), min(at + after + 1, len(words)))
        n, start, end = window.remnant
        is_unmarked = lacks_question_mark(window.sluice_sentence.tokens, start, end)
        last = int(window.flat.starts[n + 1]) - 1 if is_unmarked else -1  # nearly all that are labelled have the mark
        marked = [*split(_MARK), *split(f" {words[at].strip()}"), *split(_MARK)]
        by_word = [marked if i == at else split(words[i]) for i in near]
        if last in near:
            by_word[last - near.start] = [*(marked if last == at else split(words[last].rstrip())), *split("?")]
        for n in window.paragraph_starts:
            if (previous := int(window.flat.starts[n]) - 1) in near:
                by_word[previous - near.start] = [*by_word[previous - near.start], *split("\n")]
        edges = np.cumsum([0, *map(len, by_word)])
        edges -= edges[at - near.start]
        seen = np.flatnonzero((edges[:-1] >= -before) & (edges[:-1] <= after))
        pieces = [OPENING, *(piece for k in seen for piece in by_word[k]), CLOSING]
        offset = 1 - int(edges[seen[0]])
        return cls(window, pieces, offset + 1, near.start + seen, edges[seen] + offset)

    @cached_property
    def allowed(self) -> Array:
        """Return, as bool[first token, last token], whether an antecedent can run from the one to the other."""
        flat = self.window.flat
        sentences = np.searchsorted(flat.starts, self.tokens, side="right")
        is_word = (flat.tokens["tag"][self.tokens] & tag.PUNCTUATION == 0) & (self.tokens != self.window.wh_token)
        return np.triu(np.outer(is_word, is_word) & np.equal.outer(sentences, sentences))


def _spaced(sentence: Sentence) -> list[str]:
    """Return each word with the space that a writer would put before it. A line break ends a heading or the like."""
    words = sentence.words()
    if not words:
        return []
    spaces = [True, *spaces_after(words)[:-1]]
    spaced = [f" {word}" if space else word for word, space in zip(as_usually_written(words), spaces, strict=True)]
    if not sentence.tokens["tag"][-1] & tag.PUNCTUATION:
        spaced[-1] += "\n"
    return spaced


def splitter(tokenizer: Any) -> Splitter:
    """Return a cached function that splits a word into at least one piece, and at most four."""
    return lru_cache(50_000)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids[:4] or [_UNKNOWN])
