"""What CoNLL-U and trees share. A damaged sentence is skipped alone: a file may be one document."""

import re
from collections.abc import Callable

import numpy as np

from miner import errors, limits
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.syntax.sentences import BadSentenceError, Sentence, Sentences, Word
from miner.syntax.trees import FAULTS, TOO_DEEP

_JOINT = re.compile(rb"\xef\xbb\xbf(?=[#(]|1[-\t ])")
TOO_MANY_TOKENS = f"it is longer than {limits.SENTENCE_TOKENS} tokens"


class TreebankBatch(Batch):
    """A block is the lines of one sentence."""

    def __init__(
        self,
        documents: list[tuple[Document, list[str]]],
        convert: Callable[[str], Sentence],
        looks_sound: Callable[[str], bool],
    ) -> None:
        for document, blocks in documents:
            document.sentences = len(blocks)
        super().__init__([document for document, _ in documents])
        self.blocks = [block for _, blocks in documents for block in blocks]
        self.convert, self.looks_sound = convert, looks_sound

    def with_wh_word(self) -> Array:
        """Also those that are plainly damaged, so that they get listed."""
        wanted = (WH_WORD.search(block.lower()) or not self.looks_sound(block) for block in self.blocks)
        return np.flatnonzero(np.fromiter(map(bool, wanted), bool))

    def read(self, numbers: Array) -> Sentences:
        sentences = []
        for number, owner in zip(numbers.tolist(), self.owners(numbers).tolist(), strict=True):
            try:
                sentences.append(self.convert(self.blocks[number]))
            except BadSentenceError as error:
                reason = errors.OVER_LIMIT if str(error) in (TOO_MANY_TOKENS, FAULTS[TOO_DEEP]) else errors.DAMAGED
                self.skip_sentence(self.documents[owner], number - self.firsts[owner], reason, f"{error}. Mend it")
                sentences.append(Sentence.of([]))
        return Sentences.of(sentences)


def with_line_feeds(content: bytes) -> bytes:
    """With line feeds only, without the byte-order marks of files that were joined, and as long as before."""
    return _JOINT.sub(b"\n\n\n", content).replace(b"\r\n", b"\n\n").replace(b"\r", b"\n")


def sentence_of(words: list[Word], tree: str = "") -> Sentence:
    if len(words) > limits.SENTENCE_TOKENS:
        raise BadSentenceError(TOO_MANY_TOKENS)
    return Sentence.of(words, tree)
