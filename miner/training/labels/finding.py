"""Finding the words that someone has marked or typed among the tokens around a sluice."""

import re
import unicodedata

from miner.antecedents.window import Span
from miner.parsing.base import straighten
from miner.syntax.spelling import plain
from miner.training.labels.records import UnplacedError


def squeezed(text: str) -> str:
    """Without the differences that tokenizing makes."""
    text = straighten(unicodedata.normalize("NFC", text))
    return "".join(re.sub(r"-[LR][RSC]B-|``?|''|\\[/*]", lambda match: plain(match[0]), text).split()).lower()


class Context:
    def __init__(self, sentences: list[list[str]], at: int) -> None:
        self.sentences, self.at = sentences, at
        tokens = [(n, i, squeezed(word)) for n, words in enumerate(self.sentences) for i, word in enumerate(words)]
        self.text = "".join(word for _, _, word in tokens)
        self.places = [(n, i) for n, i, word in tokens for _ in word]  # of each character

    def find(self, text: str, within: range | None = None, shunned: range = range(0)) -> range:
        """The characters of whole tokens that spell a text: the last in `within`, or the nearest to the sluice.

        A whole line comes before part of one: "Gate?" is not the end of "What gate?" if a line says just that.
        Of the rest, those that start in `shunned` come last.
        """
        wanted = squeezed(text)
        found = [range(m.start(), m.start() + len(wanted)) for m in re.finditer(f"(?={re.escape(wanted)})", self.text)]
        found = [r for r in found if r and self._is_edge(r.start) and self._is_edge(r.stop)]
        if within is not None:
            found = [r for r in found if r.start in within][-1:]
        if not found:
            raise UnplacedError(f"{text!r} is not in its context")
        found = [r for r in found if self._fills_lines(r)] or [r for r in found if r.start not in shunned] or found
        return min(found, key=self._remoteness)

    def _remoteness(self, characters: range) -> tuple[float, int]:
        """From the sluice. The line before it is nearer than the line after; within a line, the later the nearer."""
        line, _ = self.places[characters.start]
        return abs(line - self.at + 0.4), -characters.start

    def _fills_lines(self, characters: range) -> bool:
        """Whether only punctuation, such as a speaker's dash, is left of the lines that they touch."""
        (first_line, first), (last_line, last) = self.places[characters[0]], self.places[characters[-1]]
        rest = self.sentences[first_line][:first] + self.sentences[last_line][last + 1 :]
        return not any(character.isalnum() for word in rest for character in plain(word))

    def _is_edge(self, c: int) -> bool:
        return c in (0, len(self.places)) or self.places[c] != self.places[c - 1]

    def own_sentence(self) -> range:
        own = [c for c, (n, _) in enumerate(self.places) if n == self.at]
        return range(own[0], own[-1] + 1) if own else range(0)

    def spans(self, characters: range) -> list[Span]:
        """One for each sentence that the characters touch."""
        places = [self.places[c] for c in characters]
        numbers = sorted({n for n, _ in places})
        return [Span(n, min(i for m, i in places if m == n), max(i for m, i in places if m == n) + 1) for n in numbers]
