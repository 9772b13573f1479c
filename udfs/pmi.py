"""One shard's counts of overt WH-phrases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from miner.io.tables import SCHEMAS
from miner.mining import OvertCounts
from miner.models.model_files import bundled_marker
from miner.syntax.batch import Batch
from udfs.work import Rows, Work


@dataclass(frozen=True)
class CountWork(Work):
    min_count: int
    repeats_once: bool

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"min_count": self.min_count, "count_repeats_once": self.repeats_once}

    def schemas(self) -> dict[str, pa.Schema]:
        return {"counts": SCHEMAS["counts"]}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        counts = OvertCounts(bundled_marker().detector, keyed=self.repeats_once)
        for batch in batches:
            counts.add(batch, self.reading.prefilter)
            if len(counts) > 200_000:
                yield "counts", counts.take()
        yield "counts", counts.take()
