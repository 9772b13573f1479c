"""The task that every job runs on a shard. A job supplies only the rows."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from miner import errors
from miner.reading.batch import Batch
from miner.reading.formats import Reading, read_sources
from udfs.layout import Folder, Shard

Rows = tuple[str, list[Any]]  # a table's name, and rows as tuples or dictionaries
_ROW_GROUP = 10_000


@dataclass(frozen=True)
class Work(ABC):
    reading: Reading

    @abstractmethod
    def schemas(self) -> dict[str, pa.Schema]:
        """The tables that tasks write, besides `problems`."""

    @abstractmethod
    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        """Each batch must be done with before the next is taken."""

    def settings(self) -> dict[str, Any]:
        """All that affects the rows, as JSON."""
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self.reading).items()
        }


class _Parts:
    """One shard's Parquet parts. Rows are written as they come, and the parts appear when the block ends well."""

    def __init__(self, folder: Folder, key: str, schemas: dict[str, pa.Schema], stack: ExitStack) -> None:
        self.folder, self.key, self.schemas, self.stack = folder, key, schemas, stack
        self.pending: dict[str, list[Any]] = {name: [] for name in schemas}
        self.writers: dict[str, pq.ParquetWriter] = {}
        self.counts: Counter[str] = Counter()

    def add(self, table: str, rows: list[Any]) -> None:
        self.pending[table] += rows
        self.counts[table] += len(rows)
        if len(self.pending[table]) >= _ROW_GROUP:
            self._flush(table)

    def _flush(self, table: str) -> None:
        schema, rows = self.schemas[table], self.pending[table]
        if table not in self.writers:
            stream = self.stack.enter_context(self.folder.part(table, self.key).writing(self.folder.drafts))
            self.writers[table] = self.stack.enter_context(pq.ParquetWriter(stream, schema))
        if isinstance(rows[0], dict):
            self.writers[table].write_table(pa.Table.from_pylist(rows, schema))
        else:
            self.writers[table].write_table(
                pa.table([list(column) for column in zip(*rows, strict=True)], schema=schema)
            )
        rows.clear()

    def finish(self) -> None:
        for table, rows in self.pending.items():
            if rows:
                self._flush(table)


def run_shard(work: Work, schemas: dict[str, pa.Schema], folder: Folder, shard: Shard) -> dict[str, Any]:
    """Publish a shard's parts, and return what its marker is to say. Running it twice does no harm."""
    began = time.perf_counter()
    counts: Counter[str] = Counter()
    notes: dict[str, list[str]] = {errors.UNREADABLE: [], errors.NOT_CORPUS: []}  # of whole files, for the summary

    def batches() -> Iterator[Batch]:
        for batch in read_sources(shard.sources, work.reading):
            yield batch
            kept = [document for document in batch.documents if not document.skipped]
            counts["documents"] += len(kept)
            counts["sentences"] += sum(document.sentences for document in kept)
            counts["tokens"] += sum(document.tokens for document in kept)
            parts.add("problems", [(*problem, folder.job) for problem in batch.problems])
            for problem in batch.problems:
                if problem.reason in notes:
                    notes[problem.reason].append(problem.detail)

    with ExitStack() as stack:
        parts = _Parts(folder, shard.key, schemas, stack)
        for table, rows in work.rows(batches()):
            parts.add(table, rows)
        parts.finish()
    return {"counts": {**parts.counts, **counts}, **notes, "seconds": round(time.perf_counter() - began, 3)}
