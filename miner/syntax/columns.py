"""Many sentences at once from fields that still lie in a file's bytes, with no Python object for each token."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax.codes import code_at, lookup, words
from miner.syntax.inflection import INFLECTED, lemma_of
from miner.syntax.sentences import Sentences, edges_of

WORD, LEMMA, TAG, RELATION = range(4)
_INFLECTED = words(" ".join(INFLECTED))


@dataclass(frozen=True)
class Columns:
    data: bytes  # UTF-8
    fields: Array  # int64[tokens, 4, 2]: where each token's word, lemma, tag and relation start and end
    heads: Array
    starts: Array  # where each sentence's tokens start, and the last one's end

    def strings(self, extents: Array) -> list[str]:
        return [self.data[start:end].decode(errors="replace") for start, end in extents.tolist()]

    def with_values(
        self, column: int, rows: Array, values: Iterable[str], which: Array | slice = slice(None)
    ) -> "Columns":
        """`which` has the place of each row's value, if rows share them."""
        added = [value.encode() for value in values]
        edges, fields = len(self.data) + edges_of(added), self.fields.copy()
        fields[rows, column, 0], fields[rows, column, 1] = edges[:-1][which], edges[1:][which]
        return replace(self, data=b"".join([self.data, *added]), fields=fields)

    def lemmatized(self) -> "Columns":
        """A token without a lemma is its own, unless its tag says that it may be inflected."""
        keys = _inflected_forms(np.frombuffer(self.data, np.uint8), np.ascontiguousarray(self.fields))
        rows = np.flatnonzero(keys)
        _, firsts, which = np.unique(keys[rows], return_index=True, return_inverse=True)
        forms, tags = (self.strings(self.fields[rows[firsts], column]) for column in (WORD, TAG))
        return self.with_values(LEMMA, rows, map(lemma_of, forms, tags), which)

    def encoded(self) -> tuple[Sentences, Array]:
        """With their dependencies as they are and no clauses; and each one's fault, or 0."""
        edges = np.r_[0, np.cumsum(self.fields[..., 1] - self.fields[..., 0])]
        text, sources = np.empty(edges[-1], np.uint8), self.fields[..., 0].flatten()
        _gather(np.frombuffer(self.data, np.uint8), sources, text, edges)
        return Sentences.encoded(text, edges, self.heads, self.starts)


def untagged(forms: list[str]) -> Array:
    """Tokens for rules that ask only about words and punctuation. No word may hold a line feed."""
    data = "\n".join([*forms, ""]).encode(errors="replace")
    ends, fields = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")), np.zeros((len(forms), 4, 2), np.int64)
    fields[1:, WORD, 0], fields[:, WORD, 1] = ends[:-1] + 1, ends
    sentences, _ = Columns(data, fields, np.full(len(forms), -1), np.array([0, len(forms)])).encoded()
    return sentences.tokens


@allocating_kernel
def _inflected_forms(data: Array, fields: Array) -> Array:
    """A code of the word and its tag for each token that needs a lemma, and 0 for the others."""
    keys = np.zeros(len(fields), np.int64)
    for i in range(len(fields)):
        penn = code_at(data, fields[i, TAG, 0], fields[i, TAG, 1])
        if fields[i, LEMMA, 0] == fields[i, LEMMA, 1] and lookup(_INFLECTED, penn):
            keys[i] = code_at(data, fields[i, WORD, 0], fields[i, WORD, 1]) ^ (penn >> 1)
    return keys


@kernel
def _gather(data: Array, sources: Array, text: Array, edges: Array) -> None:
    for k in range(len(sources)):
        for i in range(edges[k + 1] - edges[k]):
            text[edges[k] + i] = data[sources[k] + i]
