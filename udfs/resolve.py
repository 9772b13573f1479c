"""One shard's sluices, candidates, look-alikes and documents."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec
import pyarrow as pa

from miner.detection.detector import LIKELY
from miner.models import model_files
from miner.models.base import Model
from miner.pipeline.phrases import Hit
from miner.pipeline.rows import document_row, origin, sluice_row
from miner.pipeline.scan import Excerpts, excerpts_of
from miner.pipeline.score import Resolver
from miner.pipeline.sluice import Sluice
from miner.runs.tables import SCHEMAS, candidates_schema, open_part
from miner.syntax.batch import Batch
from udfs.layout import Folder, Shard
from udfs.work import Rows, Work


@lru_cache(maxsize=1)
def _loaded(model: bytes) -> Model:
    """Once for each worker."""
    return model_files.loads(model, "model")


@dataclass(frozen=True)
class ResolveWork(Work):
    model: bytes = field(repr=False)  # a model file's content, with the PMI table to use
    radius: int | None
    min_probability: float = LIKELY

    def schemas(self) -> dict[str, pa.Schema]:
        candidates = candidates_schema(_loaded(self.model).feature_names)
        return {name: SCHEMAS[name] for name in ("sluices", "lookalikes", "documents")} | {"candidates": candidates}

    def settings(self) -> dict[str, Any]:
        model = f"{_loaded(self.model).kind} {hashlib.sha256(self.model).hexdigest()[:12]}"
        own = {"model and PMI table": model, "radius": self.radius, "min_probability": self.min_probability}
        return super().settings() | own

    def batches(self, shard: Shard) -> Iterator[Batch]:
        return (excerpts.batch(self.reading.load_parser) for excerpts in self.excerpts(shard))

    def excerpts(self, shard: Shard) -> Iterator[Excerpts]:
        return (excerpts_of(batch, self.radius, self.reading.prefilter) for batch in super().batches(shard))

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        resolver = Resolver(_loaded(self.model), self.radius, self.min_probability)
        for batch in batches:
            sluice_ids = defaultdict(list)  # by the identity of the document, whose `doc_id` may repeat
            for found in resolver.findings(batch):
                if isinstance(found, Hit):
                    sluice = resolver.sluice(found)
                    row = sluice_row(found.document, sluice)
                    sluice_ids[id(found.document)].append(row["sluice_id"])
                    yield "sluices", [row]
                    yield "candidates", _candidate_rows(row["sluice_id"], sluice)
                else:
                    yield "lookalikes", [(*origin(found.document, found.sentence).values(), *found[1:])]
            yield "documents", [document_row(document, sluice_ids[id(document)]) for document in batch.kept_documents]


@dataclass(frozen=True, kw_only=True)
class ScoreWork(ResolveWork):
    """The same rows, from what the scan of `mine` has kept. A shard's size is that of its windows."""

    scans: Folder

    def excerpts(self, shard: Shard) -> Iterator[Excerpts]:
        if shard.size:
            for rows in open_part(self.scans.part("windows", shard.key)).iter_batches(1, use_threads=False):
                yield msgspec.msgpack.decode(rows["excerpts"][0].as_buffer(), type=Excerpts)


def _candidate_rows(sluice_id: str, sluice: Sluice) -> list[tuple[Any, ...]]:
    return [
        (sluice_id, c.sentence, c.start, c.end, c.text, c.score, rank, *c.features.values())
        for rank, c in enumerate(sluice.candidates, 1)
    ]
