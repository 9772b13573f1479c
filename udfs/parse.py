"""One shard's sentences, parsed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from miner.formats.treebanks.parsed import parsed_rows
from miner.runs.tables import SCHEMAS
from miner.syntax.batch import Batch
from udfs.work import Rows, Work


@dataclass(frozen=True)
class ParseWork(Work):
    def schemas(self) -> dict[str, pa.Schema]:
        return {"parsed": SCHEMAS["parsed"]}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        return (("parsed", rows) for batch in batches for rows in parsed_rows(batch))
