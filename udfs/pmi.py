"""One shard's counts of overt WH-phrases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from miner.mining import OvertCounts
from miner.reading.batch import Batch
from miner.tables import SCHEMAS
from udfs.work import Rows, Work


@dataclass(frozen=True)
class CountWork(Work):
    def schemas(self) -> dict[str, pa.Schema]:
        return {"counts": SCHEMAS["counts"]}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        counts = OvertCounts()
        for batch in batches:
            counts.add(batch, self.reading.prefilter)
        yield "counts", counts.rows()
