"""This module builds many sentences at once from fields in a file's bytes, with no Python object for each token."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax.codes import code_at, lookup, words
from miner.syntax.inflection import INFLECTED, lemma_of
from miner.syntax.sentences import Sentences, edges_of

WORD, LEMMA, TAG, RELATION = range(4)
_ALL = slice(None)
_INFLECTED = words(" ".join(INFLECTED))


@dataclass(frozen=True)
class Columns:
    data: bytes  # UTF-8
    fields: Array  # int64[tokens, 4, 2]: where each token's word, lemma, tag and relation start and end
    heads: Array  # each token's head within its sentence, or -1
    starts: Array  # where each sentence's tokens start, and where the last sentence ends

    def strings(self, extents: Array) -> list[str]:
        return [self.data[start:end].decode(errors="replace") for start, end in extents.tolist()]

    def with_values(self, column: int, rows: Array, values: Iterable[str], indices: Array | slice = _ALL) -> "Columns":
        """Return a copy with some rows of a column replaced. `indices` picks each row's value from `values`."""
        added = [value.encode() for value in values]
        edges, fields = len(self.data) + edges_of(added), self.fields.copy()
        fields[rows, column, 0], fields[rows, column, 1] = edges[:-1][indices], edges[1:][indices]
        return replace(self, data=b"".join([self.data, *added]), fields=fields)

    def lemmatized(self) -> "Columns":
        """Return a copy with the missing lemmas of inflected words filled in. Any other word is its own lemma."""
        keys = _inflected_forms(np.frombuffer(self.data, np.uint8), np.ascontiguousarray(self.fields))
        rows = np.flatnonzero(keys)
        _, first_uses, form_indices = np.unique(keys[rows], return_index=True, return_inverse=True)
        forms, tags = (self.strings(self.fields[rows[first_uses], column]) for column in (WORD, TAG))
        return self.with_values(LEMMA, rows, map(lemma_of, forms, tags), form_indices)

    def encoded(self) -> tuple[Sentences, Array]:
        """Return the sentences, with unnormalized dependencies and no clauses, and each one's fault code or 0."""
        edges = np.r_[0, np.cumsum(self.fields[..., 1] - self.fields[..., 0])]
        text, sources = np.empty(edges[-1], np.uint8), self.fields[..., 0].flatten()
        _gather(np.frombuffer(self.data, np.uint8), sources, text, edges)
        return Sentences.encoded(text, edges, self.heads, self.starts)


@allocating_kernel
def _inflected_forms(data: Array, fields: Array) -> Array:
    """Return a code of the word and its tag for each token that needs a lemma, and 0 for the others."""
    keys = np.zeros(len(fields), np.int64)
    for i in range(len(fields)):
        tag_code = code_at(data, fields[i, TAG, 0], fields[i, TAG, 1])
        if fields[i, LEMMA, 0] == fields[i, LEMMA, 1] and lookup(_INFLECTED, tag_code):
            keys[i] = code_at(data, fields[i, WORD, 0], fields[i, WORD, 1]) ^ (tag_code >> 1)
    return keys


@kernel
def _gather(data: Array, sources: Array, text: Array, edges: Array) -> None:
    for k in range(len(sources)):
        for i in range(edges[k + 1] - edges[k]):
            text[edges[k] + i] = data[sources[k] + i]
