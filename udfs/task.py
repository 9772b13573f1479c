"""One Spark task: stream a shard through a job's work, publish its parts, then its marker."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from miner import errors, tables
from miner.errors import MinerError
from miner.files import Location
from miner.reading.batch import Batch
from miner.reading.formats import read_sources
from udfs.layout import Folder, Shard
from udfs.marker import Marker
from udfs.memory import sparing_torch
from udfs.parts import Parts
from udfs.work import Work


@dataclass(frozen=True)
class Task:
    work: Work
    folder: Folder
    lease: Location
    settings: str  # their digest
    limit: int | None = None  # documents

    def schemas(self) -> dict[str, pa.Schema]:
        return self.work.schemas() | {"problems": tables.SCHEMAS["problems"]}

    def prepare(self) -> None:
        """On the driver. A part without rows gives each table its schema."""
        for place in (self.folder.drafts, self.folder.markers, *map(self.folder.table, self.schemas())):
            place.make_folder()
        for name, schema in self.schemas().items():
            tables.write(self.folder.part(name, "schema"), schema.empty_table(), self.folder.drafts)

    def run(self, shard: Shard) -> Marker:
        """Running a shard twice, even at once, does no harm."""
        began = time.perf_counter()
        marker = Marker(shard.label, shard.identity, self.settings, self.work.reading.parser)
        with ExitStack() as stack:
            parts = Parts(self.folder, shard.key, self.schemas(), stack)
            with sparing_torch(self.work.reading.parser):
                for table, rows in self.work.rows(self._batches(shard, parts, marker)):
                    parts.add(table, rows)
            parts.finish()
            if not self.lease.exists():  # its driver has gone, and another run may own the folder
                raise MinerError(f"This run no longer holds {self.folder.root}: run it again.")
        marker.counts = {**parts.counts, **marker.counts}
        marker.sizes = {table: self.folder.part(table, shard.key).info().size for table in sorted(parts.writers)}
        marker.seconds = round(time.perf_counter() - began, 3)
        if not shard.trial:
            self.folder.marker(shard.key).write_json(marker.as_json())
        return marker

    def _batches(self, shard: Shard, parts: Parts, marker: Marker) -> Iterator[Batch]:
        """The shard's batches, each counted and its problems listed once the work is done with it."""
        marker.counts = counts = Counter[str]()
        for batch in read_sources(shard.sources, self.work.reading):
            if self.limit:
                for document in [d for d in batch.documents if not d.skipped][self.limit - counts["documents"] :]:
                    document.skipped = True
            yield batch
            kept = [document for document in batch.documents if not document.skipped]
            counts["documents"] += len(kept)
            counts["sentences"] += sum(document.sentences for document in kept)
            counts["tokens"] += sum(document.tokens for document in kept)
            parts.add("problems", [(*problem, self.folder.job) for problem in batch.problems])
            marker.unreadable += [problem.detail for problem in batch.problems if problem.reason == errors.UNREADABLE]
            marker.not_corpus += [problem.detail for problem in batch.problems if problem.reason == errors.NOT_CORPUS]
            if counts["documents"] == self.limit:
                return


def run_partition(shared: Any, bytes_done: Any, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """For mapInArrow, over the numbers of the broadcast shards."""
    task, shards = shared.value
    for batch in batches:
        for shard in (shards[i] for i in batch["id"].to_pylist()):
            try:
                marker = task.run(shard)
            except OSError as error:  # faults of the input are problems, not exceptions
                raise MinerError(f"Cannot write to {task.folder.root} ({error}): make room or mend it.") from error
            bytes_done.add(shard.size)
            yield pa.record_batch({"key": [shard.key], "marker": [json.dumps(marker.as_json())]})
