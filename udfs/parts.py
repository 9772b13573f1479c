"""This module writes one shard's Parquet parts."""

from collections import Counter
from contextlib import ExitStack

import pyarrow as pa
import pyarrow.parquet as pq

from miner.pipeline.rows import Row
from udfs.layout import Folder

_PENDING_ROWS = 500  # as Python's objects, rows take ten times the memory
_ROW_GROUP_BYTES = 16 << 20


class Parts:
    """Rows are written as they come, and the parts appear when the stack closes without an error."""

    def __init__(self, folder: Folder, key: str, schemas: dict[str, pa.Schema], stack: ExitStack) -> None:
        self.folder, self.key, self.schemas, self.stack = folder, key, schemas, stack
        self.pending: dict[str, list[Row]] = {name: [] for name in schemas}
        self.packed: dict[str, list[pa.Table]] = {name: [] for name in schemas}
        self.packed_bytes: Counter[str] = Counter()
        self.writers: dict[str, pq.ParquetWriter] = {}
        self.counts: Counter[str] = Counter()

    def add(self, table: str, rows: list[Row] | pa.Table) -> None:
        self.counts[table] += len(rows)
        if isinstance(rows, list):
            self.pending[table] += rows
        else:
            self._keep(table, rows)
        if len(self.pending[table]) >= _PENDING_ROWS:
            self._pack(table)
        if self.packed_bytes[table] >= _ROW_GROUP_BYTES:
            self._write(table)

    def finish(self) -> None:
        for table in self.schemas:
            if self.pending[table]:
                self._pack(table)
            if self.packed[table]:
                self._write(table)

    def _pack(self, table: str) -> None:
        self._keep(table, pa.Table.from_pylist(self.pending[table], self.schemas[table]))
        self.pending[table] = []

    def _keep(self, table: str, packed: pa.Table) -> None:
        self.packed[table].append(packed)
        self.packed_bytes[table] += packed.get_total_buffer_size()

    def _write(self, table: str) -> None:
        if table not in self.writers:
            stream = self.stack.enter_context(self.folder.part(table, self.key).writing(self.folder.drafts))
            self.writers[table] = self.stack.enter_context(pq.ParquetWriter(stream, self.schemas[table]))
        self.writers[table].write_table(pa.concat_tables(self.packed[table]))
        self.packed[table], self.packed_bytes[table] = [], 0
