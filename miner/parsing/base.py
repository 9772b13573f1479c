"""This module defines the interface of a parser, and the batching and normalizing that parsers share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from miner.syntax.sentences import ParsedToken, Sentences
from miner.syntax.spelling import spaces_after, unescape_token

_CURLY_DOUBLE, _CURLY_SINGLE = re.compile("[“”„]"), re.compile("[‘’]")
_USUAL_SPELLINGS = {"idk": "dunno", "Idk": "Dunno", "IDK": "Dunno"}


class Parser(ABC):
    """A Parser takes many sentences in a call, and never changes their boundaries."""

    @abstractmethod
    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        """Return the character spans of each sentence's Penn-style tokens ("don't" is two). No token is blank."""

    @abstractmethod
    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[ParsedToken], str]]:
        """Return each (non-empty) sentence's words with lemmas, Penn tags and dependencies, and its tree or ""."""

    def parse(self, sentences: Sequence[Sequence[ParsedToken]]) -> Sentences:
        """Annotate words that have only their text and offsets, which are kept as they are."""
        texts = [[word.text for word in words] for words in sentences if words]
        results = iter(self.annotate(list(map(as_usually_written, texts)), list(map(spaces_after, texts))))
        parsed, trees = [], []
        for words in sentences:
            annotated, tree = next(results) if words else ([], "")
            trees.append(tree if all(word.text for word in words) else "")  # an empty word can have no leaf
            pairs = zip(words, annotated, strict=True)
            parsed.append([ParsedToken(w.text, a.lemma, a.tag, a.head, a.relation, w.begin, w.end) for w, a in pairs])
        return Sentences.of_words(parsed, trees)


def batches(lengths: list[int], limit: int) -> Iterator[list[int]]:
    """Yield the indices of the non-empty items, grouped by length so that a padded batch stays within `limit`."""
    batch: list[int] = []
    for i in sorted((i for i, length in enumerate(lengths) if length), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > limit:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def straighten(text: str) -> str:
    return text if text.isascii() else _CURLY_SINGLE.sub("'", _CURLY_DOUBLE.sub('"', text))


def as_usually_written(tokens: list[str]) -> list[str]:
    """Undo Penn's escapes, curly quotes, "idk" and text in all capitals, on which parsers do worse."""
    tokens = [
        _USUAL_SPELLINGS.get(token, token) if token.isalnum() else _unescaped_and_straight(token) for token in tokens
    ]
    if "".join(tokens).isupper():
        first = next(i for i, token in enumerate(tokens) if token.isupper())
        tokens = [token.capitalize() if i == first or token == "I" else token.lower() for i, token in enumerate(tokens)]
    return tokens


def _unescaped_and_straight(token: str) -> str:
    return straighten(unescape_token(token)).strip() or "-"
