"""An antecedent on its way to a question."""

from miner.jit import Array
from miner.syntax import tag
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says


class Draft:
    """The places of the tokens that are still to be used."""

    def __init__(self, sentence: Sentence, start: int, end: int) -> None:
        self.sentence, self.places = sentence, list(range(start, end))
        self.words = sentence.words()
        self.lower = [word.lower() for word in self.words]
        self.tags, self.heads, self.relations = (sentence.tokens[field].tolist() for field in ("tag", "head", "rel"))

    def has(self, i: int, tags: int) -> bool:
        return i in self.places and bool(self.tags[i] & tags)

    def listed(self, i: int, words: Array) -> bool:
        return says(self.sentence.tokens, i, words)

    def drop(self, start: int, end: int) -> None:
        self.places = [i for i in self.places if not start <= i < end]

    def first(self, tags: int, start: int = 0) -> int | None:
        return next((i for i in self.places if i >= start and self.tags[i] & tags), None)

    def trim(self) -> None:
        """Punctuation and conjunctions at the edges, and openers such as "well"."""
        while self.places and (self.has(self.places[0], tag.PUNCTUATION | tag.CONJUNCTION) or self._opens()):
            del self.places[0]
        while self.places and self.has(self.places[-1], (tag.PUNCTUATION ^ tag.CLOSE) | tag.CONJUNCTION):
            del self.places[-1]

    def _opens(self) -> bool:
        i = self.places[0]
        adverb = self.has(i, tag.ADVERB | tag.INTERJECTION) and self.has(i + 1, tag.COMMA)
        return adverb or self.lower[i] in ("so", "yet", "somehow")
