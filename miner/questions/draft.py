"""An antecedent on its way to a question."""

from collections.abc import Iterable

from miner.antecedents.window import Span
from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says

_FILLERS = {"uh", "um", "er", "erm", "_"}
_OPENERS = {"so", "yet", "somehow", "please", "well"}


class Draft:
    """The places of the tokens that are still to be used, in their new order, and their words, which may change."""

    def __init__(self, sentence: Sentence, pieces: Iterable[Span]) -> None:
        self.sentence, self.words = sentence, list(sentence.words())
        self.lower = [word.lower().replace("’", "'") for word in self.words]
        self.tags, self.heads, self.relations = (sentence.tokens[field].tolist() for field in ("tag", "head", "rel"))
        self.places = [i for _, start, end in pieces for i in range(start, end) if self.tags[i] != tag.QUOTE]
        self._spell_out_did()
        self._drop_hesitations()
        self.trim()
        for i in self.places[:1]:
            if not (self._is_name(i) or self.words[i] == "I" or self.words[i][1:2].isupper()):
                self.words[i] = self.words[i].lower()

    def has(self, i: int | None, tags: int) -> bool:
        return i in self.places and i is not None and bool(self.tags[i] & tags)

    def listed(self, i: int, words: Array) -> bool:
        return says(self.sentence.tokens, i, words)

    def drop(self, start: int, end: int) -> None:
        self.places = [i for i in self.places if not start <= i < end]

    def first(self, tags: int, start: int = 0) -> int | None:
        return next((i for i in self.places if i >= start and self.tags[i] & tags), None)

    def count(self, tags: int) -> int:
        return sum(bool(self.tags[i] & tags) for i in self.places)

    def subject(self) -> int | None:
        return next((i for i in self.places if self.relations[i] & rel.ANY_SUBJECT), None)

    def text(self) -> list[str]:
        return [word for i in self.places for word in self.words[i].split()]

    def trim(self) -> None:
        """Punctuation and conjunctions at the edges, and openers such as "well"."""
        while self.places and (self.has(self.places[0], tag.PUNCTUATION | tag.CONJUNCTION) or self._opens()):
            del self.places[0]
        while self.places and self.has(self.places[-1], (tag.PUNCTUATION ^ tag.CLOSE) | tag.CONJUNCTION):
            del self.places[-1]

    def _is_name(self, i: int) -> bool:
        """Taggers miss some, but a noun with a capital after a plain word is one."""
        return self.tags[i] == tag.NAME or bool(i and self.tags[i] & tag.NOMINAL and self.words[i - 1].islower())

    def _opens(self) -> bool:
        i = self.places[0]
        adverb = self.has(i, tag.ADVERB | tag.INTERJECTION) and self.has(i + 1, tag.COMMA)
        is_complementizer = self.lower[i] == "that" and self.relations[i] == rel.MARK
        return adverb or is_complementizer or (self.lower[i] in _OPENERS and len(self.places) > 2)

    def _spell_out_did(self) -> None:
        """ "Why*'d* you sell it?"."""
        for i in range(1, len(self.words)):
            if self.lower[i] == "'d" and self.lower[i - 1] in ("why", "how", "where", "when"):
                self.lower[i] = self.words[i] = "did"

    def _drop_hesitations(self) -> None:
        """ "It's*, uh,* one of *the,* the islands"."""
        for i in list(self.places):
            is_repeated = self.has(i + 1, tag.COMMA | tag.DASH) and self.lower[i + 2 : i + 3] == [self.lower[i]]
            if self.lower[i] in _FILLERS:
                self.drop(i - self.has(i - 1, tag.COMMA), i + 1 + self.has(i + 1, tag.COMMA))
            elif is_repeated and i + 2 in self.places and not self.has(i, tag.ADJECTIVE | tag.ADVERB):
                self.drop(i, i + 2)
