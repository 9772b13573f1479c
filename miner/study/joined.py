"""Files that hold other documents of the corpus one after another, as `cat *.txt > all.txt` writes them.

Fingerprints cannot show this, since a text's layout, and so what is taken for markup in it, is judged file by file.
Instead, such a file has the same sluices and the same number of words as the documents that it was made from.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SHARED = 0.9  # of the sluices of either side, the least share that the other must have
_TOLERANCE = 0.02  # in the number of words
_FEWEST_FOR_A_RUN = 10  # sluices; with fewer, some run of documents may have the right length by chance
Place = tuple[int, int]  # a document's `part` and `row`


class Suspect(NamedTuple):
    """A file nearly all of whose sluices are also in shorter documents elsewhere, several to each of its own."""

    passages: set[Hashable]
    pieces: set[Place]  # those documents


def passages_of(sluices: pa.Table) -> dict[str, Hashable]:
    """Return each sluice's sentence with the one before, by its id. Context further back may be another document's."""
    rows = sluices.select(["sluice_id", "context_before", "sentence_text"]).to_pylist()
    return {row["sluice_id"]: ((row["context_before"] or "").rpartition("\n")[2], row["sentence_text"]) for row in rows}


def suspected_files(documents: pa.Table, passages: Mapping[str, Hashable]) -> dict[str, Suspect]:
    """Return the suspects by name. Only the documents that have sluices are needed."""
    shortest, passages_in = dict[Hashable, dict[str, Any]](), defaultdict(set)
    for document in documents.sort_by("words").to_pylist():
        for passage in map(passages.get, document["sluice_ids"]):
            shortest.setdefault(passage, document)
            passages_in[document["shard"]].add(passage)
    suspects, documents_in = {}, Counter(documents["shard"].to_pylist())
    for file, held in passages_in.items():
        elsewhere = [shortest[passage] for passage in held if shortest[passage]["shard"] != file]
        pieces = {(document["part"], document["row"]) for document in elsewhere}
        if len(pieces) >= 2 * documents_in[file] and len(elsewhere) >= _SHARED * len(held):
            suspects[file] = Suspect(held, pieces)
    return suspects


def joined_files(documents: pa.Table, suspects: Mapping[str, Suspect], passages: Mapping[str, Hashable]) -> list[str]:
    """Return the suspects that are joined from some of the documents."""
    is_suspect = pc.field("shard").isin(list(suspects))
    sizes = documents.filter(is_suspect).group_by("shard").aggregate([("words", "sum")]).to_pylist()
    others = documents.filter(~is_suspect).sort_by("shard")
    _, firsts = np.unique(others["fingerprint"], return_index=True)  # short documents may still be there twice
    corpus = _Documents(others.take(np.sort(firsts)), passages)
    return [size["shard"] for size in sizes if corpus.are_joined_in(suspects[size["shard"]], size["words_sum"])]


class _Documents:
    """Documents in the order of their files' names."""

    def __init__(self, documents: pa.Table, passages: Mapping[str, Hashable]) -> None:
        self.edges = np.append(0, documents["words"].to_numpy().cumsum())  # in words
        self.with_sluices = np.flatnonzero(pc.list_value_length(documents["sluice_ids"]))
        rows = dict(zip(self.with_sluices.tolist(), documents.take(self.with_sluices).to_pylist(), strict=True))
        self.numbers = {(row["part"], row["row"]): n for n, row in rows.items()}
        self.passages = {n: set(map(passages.get, row["sluice_ids"])) for n, row in rows.items()}

    def are_joined_in(self, suspect: Suspect, words: int) -> bool:
        """Return whether some of them have the suspect's number of words, its sluices, and hardly any others."""
        pieces = [self.numbers[piece] for piece in suspect.pieces if piece in self.numbers]
        if len(pieces) < max(2, _SHARED * len(suspect.pieces)):
            return False
        for size, numbers in self._choices(pieces, words, len(suspect.passages) >= _FEWEST_FOR_A_RUN):
            if abs(size - words) <= _TOLERANCE * words:
                others = set().union(*(self.passages.get(n, ()) for n in numbers)) - suspect.passages
                if len(others) <= (1 - _SHARED) * len(suspect.passages):
                    return True
        return False

    def _choices(self, pieces: list[int], words: int, with_runs: bool) -> Iterator[tuple[int, Iterable[int]]]:
        """Yield the size and the members of each likely set: the pieces, the whole, and runs round the pieces."""
        yield sum(self.edges[n + 1] - self.edges[n] for n in pieces), pieces
        yield self.edges[-1], self.passages
        earliest = self.edges.searchsorted(self.edges[max(pieces) + 1] - (1 + _TOLERANCE) * words)
        for start in range(earliest, min(pieces) + 1) if with_runs else ():
            end = max(self.edges.searchsorted(self.edges[start] + (1 - _TOLERANCE) * words), max(pieces) + 1)
            if end < len(self.edges):
                numbers = self.with_sluices[slice(*self.with_sluices.searchsorted([start, end]))]
                yield self.edges[end] - self.edges[start], numbers.tolist()
