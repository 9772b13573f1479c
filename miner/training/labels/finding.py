"""This module finds the words that someone has marked or typed among the tokens around a sluice."""

import re
import unicodedata

from miner.antecedents.window import Span
from miner.parsing.base import straighten
from miner.syntax.spelling import unescape_token
from miner.training.labels.records import UnplacedError

_BACKWARD_BIAS = 0.4  # in sentences; the one before the sluice's counts as nearer than the one after


def search_key(text: str) -> str:
    """Return the text in lower case and without spaces, escapes or curly quotes, in which tokenizers differ."""
    text = straighten(unicodedata.normalize("NFC", text))
    return "".join(re.sub(r"-[LR][RSC]B-|``?|''|\\[/*]", lambda match: unescape_token(match[0]), text).split()).lower()


class TokenFinder:
    """This class searches tokenized sentences. Its ranges count the characters of `text`, their joined search keys."""

    def __init__(self, sentences: list[list[str]], sluice_sentence: int) -> None:
        self.sentences, self.sluice_sentence = sentences, sluice_sentence
        keys = [(n, i, search_key(word)) for n, words in enumerate(sentences) for i, word in enumerate(words)]
        self.text = "".join(key for _, _, key in keys)
        self._token_at = [(n, i) for n, i, key in keys for _ in key]  # each character's (sentence, token)

    def find(self, text: str, within: range | None = None, avoid: range = range(0)) -> range:
        """Return the characters of whole tokens that spell a text: the last match in `within`, or else the nearest.

        A whole sentence is preferred to part of one: "Gate?" is not the end of "What gate?" if it also stands alone.
        Failing that, a match that starts outside `avoid` is preferred.
        """
        key = search_key(text)
        matches = [range(m.start(), m.start() + len(key)) for m in re.finditer(f"(?={re.escape(key)})", self.text)]
        matches = [m for m in matches if m and self._is_token_edge(m.start) and self._is_token_edge(m.stop)]
        if within is not None:
            matches = [m for m in matches if m.start in within][-1:]
        if not matches:
            raise UnplacedError(f"{text!r} is not in its context")
        preferred = list(filter(self._fills_sentences, matches)) or [m for m in matches if m.start not in avoid]
        return min(preferred or matches, key=self._distance_from_sluice)

    def _distance_from_sluice(self, characters: range) -> tuple[float, int]:
        """Return a sort key. Within a sentence, a later match counts as nearer."""
        sentence, _ = self._token_at[characters.start]
        return abs(sentence - self.sluice_sentence + _BACKWARD_BIAS), -characters.start

    def _fills_sentences(self, characters: range) -> bool:
        """Return whether the rest of the characters' sentences is only punctuation, such as a speaker's dash."""
        (first_sentence, first), (last_sentence, last) = self._token_at[characters[0]], self._token_at[characters[-1]]
        rest = self.sentences[first_sentence][:first] + self.sentences[last_sentence][last + 1 :]
        return not any(character.isalnum() for word in rest for character in unescape_token(word))

    def _is_token_edge(self, offset: int) -> bool:
        return offset in (0, len(self._token_at)) or self._token_at[offset] != self._token_at[offset - 1]

    def sluice_sentence_range(self) -> range:
        offsets = [offset for offset, (n, _) in enumerate(self._token_at) if n == self.sluice_sentence]
        return range(offsets[0], offsets[-1] + 1) if offsets else range(0)

    def spans(self, characters: range) -> list[Span]:
        """Return a span of tokens for each sentence that the characters overlap."""
        tokens = [self._token_at[offset] for offset in characters]
        by_sentence = {n: [i for m, i in tokens if m == n] for n in sorted({n for n, _ in tokens})}
        return [Span(n, min(indices), max(indices) + 1) for n, indices in by_sentence.items()]
