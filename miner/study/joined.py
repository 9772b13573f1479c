"""Find joined files, which hold other documents of the corpus one after another, as `cat *.txt > all.txt` does.

Fingerprints cannot show this, since a text's layout, and so what is taken for markup in it, is judged file by file.
Instead, such a file has the same sluices and the same number of words as the documents that it was made from.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MIN_OVERLAP = 0.9  # A joined file and its sources each have this fraction of the other's sluices.
_TOLERANCE = 0.02  # Their numbers of words differ by at most this fraction.
_MIN_SOURCES = 2  # A joined file has at least this many sources for each of its documents with sluices.
_MIN_SLUICES_FOR_RANGES = 10  # With fewer, some range of documents may have the right length by chance.


class SuspectFile(NamedTuple):
    """A file is suspect if nearly all its sluices also occur in several shorter documents of other files."""

    passages: set[Hashable]
    sources: set[tuple[int, int]]  # the `part` and `row` of those documents


def passages_of(sluices: pa.Table) -> dict[str, Hashable]:
    """Return each sluice's sentence with the one before, by its id. Context further back may be another document's."""
    rows = sluices.select(["sluice_id", "context_before", "sentence_text"]).to_pylist()
    return {row["sluice_id"]: ((row["context_before"] or "").rpartition("\n")[2], row["sentence_text"]) for row in rows}


def suspected_files(documents: pa.Table, passages: Mapping[str, Hashable]) -> dict[str, SuspectFile]:
    """Return the suspects by file name. `documents` need hold only those that have sluices."""
    shortest_with, passages_by_file = dict[Hashable, dict[str, Any]](), defaultdict(set)
    for document in documents.sort_by("words").to_pylist():
        for passage in map(passages.get, document["sluice_ids"]):
            shortest_with.setdefault(passage, document)
            passages_by_file[document["shard"]].add(passage)
    suspects, document_counts = {}, Counter(documents["shard"].to_pylist())
    for file, in_file in passages_by_file.items():
        elsewhere = [shortest_with[passage] for passage in in_file if shortest_with[passage]["shard"] != file]
        sources = {(document["part"], document["row"]) for document in elsewhere}
        if len(sources) >= _MIN_SOURCES * document_counts[file] and len(elsewhere) >= _MIN_OVERLAP * len(in_file):
            suspects[file] = SuspectFile(in_file, sources)
    return suspects


def joined_files(
    documents: pa.Table, suspects: Mapping[str, SuspectFile], passages: Mapping[str, Hashable]
) -> list[str]:
    """Return the names of the suspects that are joined from some of the other documents."""
    is_suspect = pc.field("shard").isin(list(suspects))
    sizes = documents.filter(is_suspect).group_by("shard").aggregate([("words", "sum")]).to_pylist()
    others = documents.filter(~is_suspect).sort_by("shard")
    _, firsts = np.unique(others["fingerprint"], return_index=True)  # Short documents may still be there twice.
    corpus = _OrderedCorpus(others.take(np.sort(firsts)), passages)
    return [size["shard"] for size in sizes if corpus.has_sources_of(suspects[size["shard"]], size["words_sum"])]


class _OrderedCorpus:
    """An _OrderedCorpus indexes documents in the order of their files' names, in which `cat` would join them."""

    def __init__(self, documents: pa.Table, passages: Mapping[str, Hashable]) -> None:
        self.offsets = np.append(0, documents["words"].to_numpy().cumsum())  # the words before each document
        self.with_sluices = np.flatnonzero(pc.list_value_length(documents["sluice_ids"]))
        rows = dict(zip(self.with_sluices.tolist(), documents.take(self.with_sluices).to_pylist(), strict=True))
        self.indices = {(row["part"], row["row"]): n for n, row in rows.items()}
        self.passages = {n: set(map(passages.get, row["sluice_ids"])) for n, row in rows.items()}

    def has_sources_of(self, suspect: SuspectFile, words: int) -> bool:
        """Return whether some documents together have the suspect's length, its sluices, and hardly any others."""
        sources = [self.indices[source] for source in suspect.sources if source in self.indices]
        if len(sources) < max(_MIN_SOURCES, _MIN_OVERLAP * len(suspect.sources)):
            return False
        for size, members in self._likely_sets(sources, words, len(suspect.passages) >= _MIN_SLUICES_FOR_RANGES):
            if abs(size - words) <= _TOLERANCE * words:
                extra = set().union(*(self.passages.get(n, ()) for n in members)) - suspect.passages
                if len(extra) <= (1 - _MIN_OVERLAP) * len(suspect.passages):
                    return True
        return False

    def _likely_sets(self, sources: list[int], words: int, with_ranges: bool) -> Iterator[tuple[int, Iterable[int]]]:
        """Yield (words, documents with sluices) for the sources, the whole corpus, and ranges around the sources."""
        yield sum(self.offsets[n + 1] - self.offsets[n] for n in sources), sources
        yield self.offsets[-1], self.passages.keys()
        earliest = self.offsets.searchsorted(self.offsets[max(sources) + 1] - (1 + _TOLERANCE) * words)
        for start in range(earliest, min(sources) + 1) if with_ranges else ():
            end = max(self.offsets.searchsorted(self.offsets[start] + (1 - _TOLERANCE) * words), max(sources) + 1)
            if end < len(self.offsets):
                members = self.with_sluices[slice(*self.with_sluices.searchsorted([start, end]))]
                yield self.offsets[end] - self.offsets[start], members.tolist()
