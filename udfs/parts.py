"""Writing one shard's Parquet parts."""

from collections import Counter
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from udfs.layout import Folder

_ROW_GROUP = 10_000


class Parts:
    """Rows are written as they come, and the parts appear when the stack closes without an error."""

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
