"""One shard's sluices, candidates, look-alikes and documents."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec
import pyarrow as pa

from miner.antecedents.results import Passage, Sluice
from miner.detection.detector import LIKELY
from miner.excerpts import Excerpts, excerpts_of
from miner.io.tables import SCHEMAS, candidates_schema, open_part
from miner.mining import Hit
from miner.models import model_files
from miner.models.base import Model
from miner.resolving import Resolver
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from udfs.layout import Folder, Shard, digest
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
            for found in resolver.findings(batch):
                if isinstance(found, Hit):
                    yield from _rows_of(found.document, resolver.sluice(found))
                else:
                    yield "lookalikes", [(*_origin(found.document), *found[1:])]
            yield "documents", list(map(_document_row, batch.kept_documents))


@dataclass(frozen=True, kw_only=True)
class ScoreWork(ResolveWork):
    """The same rows, from what the scan of `mine` has kept. A shard's size is that of its windows."""

    scans: Folder

    def excerpts(self, shard: Shard) -> Iterator[Excerpts]:
        if shard.size:
            for rows in open_part(self.scans.part("windows", shard.key)).iter_batches(1, use_threads=False):
                yield msgspec.msgpack.decode(rows["excerpts"][0].as_buffer(), type=Excerpts)


def _rows_of(document: Document, sluice: Sluice) -> Iterator[Rows]:
    remnant = sluice.remnant
    # The letter keeps spreadsheets from reading it as a number.
    sluice_id = "s" + digest(document.file_name, document.place, document.doc_id, remnant.sentence, remnant.start)
    yield "sluices", [{"sluice_id": sluice_id} | _sluice_row(document, sluice)]
    candidates = [
        (sluice_id, c.sentence, c.start, c.end, c.text, c.score, rank, *c.features.values())
        for rank, c in enumerate(sluice.candidates, 1)
    ]
    yield "candidates", candidates


def _origin(document: Document) -> tuple[Any, ...]:
    return document.doc_id, document.file_name, document.source, document.date


def _document_row(document: Document) -> tuple[Any, ...]:
    sizes = document.sentences, document.tokens, len(document.gaps)
    return *_origin(document), document.type, *sizes, list(document.meta.items())


def _passage_fields(passage: Passage, document: Document) -> dict[str, Any]:
    if passage.char_start is None or passage.char_end is None:
        return vars(passage)
    return vars(passage) | {
        "char_start": document.origin + passage.char_start,
        "char_end": document.origin + passage.char_end,
    }


def _sluice_row(document: Document, sluice: Sluice) -> dict[str, Any]:
    row = vars(sluice) | dict(zip(("doc_id", "shard", "source", "date"), _origin(document), strict=True))
    passages: dict[str, Passage | None] = {
        name: getattr(sluice, name) for name in ("remnant", "antecedent", "correlate")
    }
    for name, passage in passages.items():
        if passage:
            fields = _passage_fields(passage, document)
            row |= {name if key == "text" else f"{name}_{key}": value for key, value in fields.items()}
    row["antecedent_pieces"] = [_passage_fields(piece, document) for piece in sluice.antecedent_pieces]
    turn = document.turn_at(sluice.remnant.sentence)
    row["speaker"], row["meta"] = turn.speaker, list((document.meta | turn.fields).items())
    return {column: row.get(column) for column in SCHEMAS["sluices"].names[1:]} | {"sentence": sluice.remnant.sentence}
