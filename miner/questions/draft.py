"""This module holds an antecedent while the rules rewrite it into the clause of a question."""

from collections.abc import Iterable

from miner.antecedents.window import Span
from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says

_FILLERS = {"uh", "um", "er", "erm", "_"}
_OPENERS = {"so", "yet", "somehow", "please", "well"}


class ClauseDraft:
    """A ClauseDraft is an antecedent being rewritten. Its lists have an item for each token of the whole sentence.

    The exception is `indices`, which lists the tokens that remain, in their new order. Rules change `words` and `tags`.
    """

    def __init__(self, sentence: Sentence, pieces: Iterable[Span]) -> None:
        self.sentence, self.words = sentence, list(sentence.words())
        self.lower = [word.lower().replace("’", "'") for word in self.words]
        self.tags, self.heads, self.relations = (sentence.tokens[field].tolist() for field in ("tag", "head", "rel"))
        self.indices = [i for _, start, end in pieces for i in range(start, end) if self.tags[i] != tag.QUOTE]
        self._spell_out_did()
        self._drop_hesitations()
        self.trim()
        for i in self.indices[:1]:
            if not self._keeps_capital(i):
                self.words[i] = self.words[i].lower()

    def has_tag(self, i: int | None, tags: int) -> bool:
        """Return whether token i remains and has one of the tags."""
        return i is not None and i in self.indices and bool(self.tags[i] & tags)

    def is_one_of(self, i: int, words: Array) -> bool:
        return says(self.sentence.tokens, i, words)

    def drop(self, start: int, end: int) -> None:
        self.indices = [i for i in self.indices if not start <= i < end]

    def find(self, tags: int, start: int = 0) -> int | None:
        """Return the first remaining token from `start` on that has one of the tags."""
        return next((i for i in self.indices if i >= start and self.tags[i] & tags), None)

    def count(self, tags: int) -> int:
        return sum(bool(self.tags[i] & tags) for i in self.indices)

    def subject(self) -> int | None:
        return next((i for i in self.indices if self.relations[i] & rel.ANY_SUBJECT), None)

    def remaining_words(self) -> list[str]:
        return [word for i in self.indices for word in self.words[i].split()]

    def trim(self) -> None:
        """Drop punctuation and conjunctions at either end, and openers such as "well"."""
        while self.indices and self._is_opener(self.indices[0]):
            del self.indices[0]
        while self.indices and self.has_tag(self.indices[-1], (tag.PUNCTUATION ^ tag.CLOSE) | tag.CONJUNCTION):
            del self.indices[-1]

    def _keeps_capital(self, i: int) -> bool:
        """Accept names, "I" and acronyms. Taggers miss some names, so a noun after a lower-case word counts as one."""
        is_name = self.tags[i] == tag.NAME or bool(i and self.tags[i] & tag.NOMINAL and self.words[i - 1].islower())
        return is_name or self.words[i] == "I" or self.words[i][1:2].isupper()

    def _is_opener(self, i: int) -> bool:
        if self.has_tag(i, tag.PUNCTUATION | tag.CONJUNCTION):
            return True
        is_set_off = self.has_tag(i, tag.ADVERB | tag.INTERJECTION) and self.has_tag(i + 1, tag.COMMA)
        is_complementizer = self.lower[i] == "that" and self.relations[i] == rel.MARK
        return is_set_off or is_complementizer or (self.lower[i] in _OPENERS and len(self.indices) > 2)

    def _spell_out_did(self) -> None:
        """Expand the clitic in "why*'d* you sell it?"."""
        for i in range(1, len(self.words)):
            if self.lower[i] == "'d" and self.lower[i - 1] in ("why", "how", "where", "when"):
                self.lower[i] = self.words[i] = "did"

    def _drop_hesitations(self) -> None:
        """Drop fillers and repeated words: "It's*, uh,* one of *the,* the islands"."""
        for i in list(self.indices):
            is_repeated = self.has_tag(i + 1, tag.COMMA | tag.DASH) and self.lower[i + 2 : i + 3] == [self.lower[i]]
            if self.lower[i] in _FILLERS:
                self.drop(i - self.has_tag(i - 1, tag.COMMA), i + 1 + self.has_tag(i + 1, tag.COMMA))
            elif is_repeated and i + 2 in self.indices and not self.has_tag(i, tag.ADJECTIVE | tag.ADVERB):
                self.drop(i, i + 2)
