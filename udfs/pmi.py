"""One shard's counts of overt WH-phrases and, for `mine`, its windows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec
import pyarrow as pa

from miner.models.model_files import bundled_marker
from miner.pipeline.counting import OvertCounts
from miner.pipeline.scan import excerpts_of
from miner.runs import tables
from miner.syntax.batch import Batch
from udfs.work import Rows, Work


@dataclass(frozen=True)
class CountWork(Work):
    repeats_once: bool

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"count_repeats_once": self.repeats_once}

    def schemas(self) -> dict[str, pa.Schema]:
        return {"counts": tables.SCHEMAS["counts"]}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        counts = OvertCounts(bundled_marker().detector, keyed=self.repeats_once)
        for batch in batches:
            yield from self.scan(batch, counts)
            if len(counts) > 200_000:
                yield "counts", counts.take()
        yield "counts", counts.take()

    def scan(self, batch: Batch, counts: OvertCounts) -> list[Rows]:
        counts.add(batch, self.reading.prefilter)
        return []


@dataclass(frozen=True)
class ScanWork(CountWork):
    radius: int | None
    lists_problems: ClassVar[bool] = False  # they are kept with the windows, and listed when those are scored

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"windows": f"radius {self.radius}"}

    def schemas(self) -> dict[str, pa.Schema]:
        return super().schemas() | {"windows": tables.SCHEMAS["windows"]}

    def scan(self, batch: Batch, counts: OvertCounts) -> list[Rows]:
        packed = msgspec.msgpack.encode(excerpts_of(batch, self.radius, self.reading.prefilter, counts))
        return [("windows", tables.of_tuples([(packed,)], tables.SCHEMAS["windows"]))]
