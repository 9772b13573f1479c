"""This module loads the taggers' frozen word vectors."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from miner.errors import MinerError
from miner.extras import require
from miner.formats.inputs import find_inputs
from miner.io.streams import lines
from miner.jit import Array
from miner.parsing import spacy_parser
from miner.parsing.base import straighten
from miner.syntax.spelling import unescape_token

MAX_WORDS = 200_000  # they go into the model file
DIMENSIONS = 50  # the paper's; spaCy's vectors are projected onto as many principal components
_STANDARD_DEVIATION = 0.5  # to which the vectors are scaled


@dataclass(frozen=True, eq=False)
class Vectors:
    words: list[str]  # in lower case
    rows: Array  # int32: each word's row of the table
    table: Array  # float16; row 0 is for unknown words

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.words, self.rows.tolist(), strict=True))

    def of(self, words: Iterable[str]) -> Array:
        rows = [
            self._index.get(word.lower()) or self._index.get(straighten(unescape_token(word)).lower(), 0)
            for word in words
        ]
        return self.table[rows].astype(np.float32)


@cache
def load_vectors(glove: str | None) -> Vectors:
    """Load vectors from a GloVe text file, or else from spaCy's medium model."""
    rows, table = _read_glove(glove) if glove else _read_spacy()
    scaled = table / (table.std() or 1) * _STANDARD_DEVIATION
    table = np.concatenate([np.zeros_like(table[:1]), scaled]).astype(np.float16)
    return Vectors(list(rows), np.array(list(rows.values()), np.int32) + 1, table)


def _read_glove(path: str) -> tuple[dict[str, int], Array]:
    rows: dict[str, int] = {}
    vectors: list[Array] = []
    for number, line in enumerate(islice(lines(find_inputs([path])[0]), MAX_WORDS), 1):
        fields = line.rstrip().split(" ")
        if fields == [""] or (number == 1 and len(fields) == 2):  # word2vec's header
            continue
        size = len(vectors[0]) if vectors else len(fields) - 1
        try:
            vector = np.array(fields[1:][-size:], np.float32).reshape(max(size, 1))
        except ValueError as error:
            raise MinerError(
                f"{path}, line {number}, is not a word and {size} numbers: give a GloVe text file."
            ) from error
        rows.setdefault(" ".join(fields[:-size]).lower(), len(vectors))
        vectors.append(vector)
    if not vectors:
        raise MinerError(f"{path} holds no vectors: give a GloVe text file.")
    return rows, np.stack(vectors)


def _read_spacy() -> tuple[dict[str, int], Array]:
    if not spacy_parser.installed(spacy_parser.VECTORS):
        raise MinerError("There are no word vectors: give --vectors, or run `sluice-miner models --download vectors`.")
    vocabulary = require("spacy", "spacy").load(spacy_parser.VECTORS, enable=["tok2vec"]).vocab
    words = ((vocabulary.strings[key], int(row)) for key, row in vocabulary.vectors.key2row.items())
    rows = dict(islice(((word, row) for word, row in words if word == word.lower()), MAX_WORDS))
    centred = vocabulary.vectors.data - vocabulary.vectors.data.mean(axis=0)
    return rows, centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, -DIMENSIONS:]
