"""A `Task` streams a shard through a stage, and then publishes its parts and its receipt."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa

from miner import errors
from miner.errors import MinerError, Problem
from miner.io.locations import Location
from miner.parsing import parsers
from miner.pipeline.rows import problem_row
from miner.runs import tables
from miner.syntax.batch import Batch
from udfs.layout import Folder, Receipt, Shard
from udfs.memory import collect_seldom, freeze_loaded
from udfs.parts import Parts
from udfs.stages import Stage

_OF_WHOLE_FILES = (errors.UNREADABLE, errors.NOT_CORPUS, errors.DOUBTFUL)


class _Tally:
    """A _Tally counts what has been read of a shard, and collects the problems that concern whole files."""

    def __init__(self, is_filtered: bool) -> None:
        self.met: dict[str, set[str]] = {"sources": set(), "types": set()} if is_filtered else {}
        self.counts: Counter[str] = Counter()
        self.file_problems: list[Problem] = []

    def add(self, batch: Batch) -> None:
        kept = batch.kept_documents
        self.counts["documents"] += len(kept)
        self.counts["sentences"] += sum(document.sentences for document in kept)
        self.counts["tokens"] += sum(document.tokens for document in kept)
        self.counts["words"] += sum(document.words for document in kept)
        self.counts["gaps"] += sum(len(document.gaps) for document in kept)
        self.counts["problems"] += len(batch.problems)
        self.counts["doubts"] += sum(problem.reason == errors.DOUBTFUL for problem in batch.problems)
        for document in batch.documents if self.met else ():
            source, doc_type = document.source_and_type()
            self.met["sources"].add(source)
            self.met["types"].add(doc_type)
        self.file_problems += [problem for problem in batch.problems if problem.reason in _OF_WHOLE_FILES]

    def details(self, reason: str) -> list[str]:
        return [problem.detail for problem in self.file_problems if problem.reason == reason]


@dataclass(frozen=True)
class Task:
    stage: Stage
    folder: Folder
    lease: Location
    settings: str  # their digest
    parser_versions: dict[str, str]
    limit: int | None = None  # documents

    def schemas(self) -> dict[str, pa.Schema]:
        return self.stage.schemas() | {"problems": tables.SCHEMAS["problems"]}

    def prepare(self) -> None:
        """Make the folders, on the driver. Each table gets a part without rows, so that it always has a schema."""
        for location in (self.folder.drafts, self.folder.receipts, *map(self.folder.table, self.schemas())):
            location.make_folder()
        for name, schema in self.schemas().items():
            tables.write(self.folder.part(name, "schema"), schema.empty_table(), self.folder.drafts)

    def run(self, shard: Shard) -> Receipt:
        """Process one shard. Doing so twice, even at the same time, does no harm."""
        began = time.perf_counter()
        tally = _Tally(self.stage.reading.has_filters)
        with ExitStack() as stack:
            parts = Parts(self.folder, shard.key, self.schemas(), stack)
            for table, rows in self.stage.rows(self._batches(shard, parts, tally)):
                parts.add(table, rows)
            parts.finish()
            if not self.lease.exists():  # its driver has gone, and another run may own the folder
                raise MinerError(f"This run no longer holds {self.folder.root}: run it again.")
        receipt = Receipt(
            shard=shard.label,
            input=shard.identity,
            settings=self.settings,
            parser=self.stage.reading.parser,
            parser_versions=self.parser_versions,
            counts={**parts.counts, **tally.counts},
            unreadable=tally.details(errors.UNREADABLE),
            not_corpus=tally.details(errors.NOT_CORPUS),
            unmined_files=[problem.file_name for problem in tally.file_problems if problem.reason == errors.NOT_CORPUS],
            doubts=tally.details(errors.DOUBTFUL),
            met={kind: sorted(filter(None, names)) for kind, names in tally.met.items()},
            tables=sorted(parts.writers),
            sizes={table: self.folder.part(table, shard.key).info().size for table in sorted(parts.writers)},
            seconds=round(time.perf_counter() - began, 3),
        )
        if not shard.trial:
            self.folder.receipt(shard.key).write_json(receipt)
        return receipt

    def _batches(self, shard: Shard, parts: Parts, tally: _Tally) -> Iterator[Batch]:
        """Yield the shard's batches. Once the stage has finished with one, count it and list its problems."""
        for batch in self.stage.batches(shard):
            if self.limit:
                remaining = self.limit - tally.counts["documents"]
                for document in batch.kept_documents[remaining:]:
                    document.skipped = True
            yield batch
            tally.add(batch)
            if self.stage.lists_problems():
                parts.add("problems", [problem_row(problem, self.folder.job) for problem in batch.problems])
            if tally.counts["documents"] == self.limit:
                return


def run_partition(shared: Any, bytes_done: Any, indices: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Run some lists of shards, for `mapInArrow`. `indices` says which, and `shared` holds the task and all lists."""
    collect_seldom()
    parsers.keep_torch_out()
    task, lists = shared.value
    for batch in indices:
        for shard in (shard for i in batch["id"].to_pylist() for shard in lists[i]):
            try:
                receipt = task.run(shard)
            except OSError as error:  # faults of the input are problems, not exceptions
                raise MinerError(f"Cannot write to {task.folder.root} ({error}): make room or mend it.") from error
            freeze_loaded(task.folder.job)
            bytes_done.add(task.stage.input_bytes(shard))
            yield pa.record_batch({"key": [shard.key], "receipt": [json.dumps(msgspec.to_builtins(receipt))]})
