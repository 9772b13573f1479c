"""A stage turns one shard into rows of some tables. A run has a `Scan`, a `Score` or both, or else a `Parse`."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple

import msgspec
import pyarrow as pa

from miner.antecedents.pmi import PmiTable
from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.formats.treebanks.parsed import parsed_rows
from miner.io.locations import Location
from miner.models import model_files
from miner.models.model import Model
from miner.pipeline.counting import OvertCounts
from miner.pipeline.rows import Row, candidate_rows, document_row, lookalike_row, sluice_row
from miner.pipeline.scan import Excerpts, excerpts_of
from miner.pipeline.score import Hit, Scorer
from miner.runs.tables import SCHEMAS, candidates_schema, open_part
from miner.syntax.batch import Batch
from udfs.layout import Folder, Shard

Rows = tuple[str, list[Row] | pa.Table]  # a table's name, and some of its rows
_MAX_PENDING_COUNTS = 200_000


@dataclass(frozen=True)
class Stage(ABC):
    reading: ReadOptions
    job: ClassVar[str]  # the command that runs this stage alone, after which its parts and its record are named

    @abstractmethod
    def schemas(self) -> dict[str, pa.Schema]:
        """Return the schemas of the tables that the stage writes, besides `problems`."""

    @abstractmethod
    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        """Yield the rows for a shard's batches. Each batch must be finished before the next is taken."""

    def batches(self, shard: Shard) -> Iterator[Batch]:
        return read_corpus(shard.files, self.reading)

    def input_bytes(self, shard: Shard) -> int:
        """Return how much the stage reads for a shard, by which tasks are sized and progress is shown."""
        return shard.size

    def settings(self) -> dict[str, Any]:
        """Return all that affects a shard's rows, as JSON."""
        return self.reading.settings()

    def notes(self) -> dict[str, Any]:
        """Return what else the stage's record lists among the settings."""
        return {}

    def replaceable_settings(self) -> list[str]:
        """Return the settings that may differ from those of the folder's earlier run, without --force."""
        return []

    def lists_problems(self) -> bool:
        return True

    def parses_text(self) -> bool:
        """Return whether the stage needs spaCy or stanza if the corpus has no syntax."""
        return True


@dataclass(frozen=True)
class Parse(Stage):
    job = "parse"

    def schemas(self) -> dict[str, pa.Schema]:
        return {"parsed": SCHEMAS["parsed"]}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        return (("parsed", rows) for batch in batches for rows in parsed_rows(batch))


@dataclass(frozen=True)
class Scan(Stage):
    """A Scan counts the overt WH-phrases. If a score is to follow, it also stores the excerpts, in `windows`."""

    min_count: int = 1  # it applies only when the shards' counts are summed
    repeats_once: bool = False
    stores_excerpts: bool = False
    radius: int | None = None
    job = "pmi"

    def schemas(self) -> dict[str, pa.Schema]:
        return {name: SCHEMAS[name] for name in (("counts", "windows") if self.stores_excerpts else ("counts",))}

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        counts = OvertCounts(model_files.default_detector(), keyed=self.repeats_once)
        for batch in batches:
            if self.stores_excerpts:
                excerpts = msgspec.msgpack.encode(excerpts_of(batch, self.radius, self.reading.prefilter, counts))
                yield "windows", pa.table({"excerpts": [excerpts]}, SCHEMAS["windows"])
            else:
                counts.add(batch, self.reading.prefilter)
            if len(counts) > _MAX_PENDING_COUNTS:
                yield "counts", counts.take()
        yield "counts", counts.take()

    def settings(self) -> dict[str, Any]:
        windows = {"windows": f"radius {self.radius}"} if self.stores_excerpts else {}
        return super().settings() | {"count_repeats_once": self.repeats_once} | windows

    def notes(self) -> dict[str, Any]:
        return {"min_count": self.min_count}

    def replaceable_settings(self) -> list[str]:
        return ["windows"] if self.stores_excerpts else []  # they do not change the counts

    def lists_problems(self) -> bool:
        return not self.stores_excerpts  # the excerpts hold the problems, and the score lists them

    def parses_text(self) -> bool:
        return not self.reading.prefilter


class ChosenPmi(NamedTuple):
    counts: str  # as JSON, by WH type and governor; they replace the model's own
    description: str  # for the run's record
    location: Location | None = None  # None for the model's own table


@dataclass(frozen=True)
class Score(Stage):
    """A Score finds and resolves the sluices. If no scan has stored the excerpts, it takes them from the corpus."""

    model_bytes: bytes = field(repr=False)
    pmi: ChosenPmi = field(repr=False)
    radius: int | None
    min_probability: float
    scan_folder: Folder | None = None
    excerpt_bytes: Mapping[str, int] = field(default_factory=dict)  # the size of what the scan stored, by shard key
    job = "resolve"

    def schemas(self) -> dict[str, pa.Schema]:
        candidates = candidates_schema(_load(self.model_bytes).clauses.feature_names)
        return {name: SCHEMAS[name] for name in ("sluices", "lookalikes", "documents")} | {"candidates": candidates}

    def batches(self, shard: Shard) -> Iterator[Batch]:
        return (excerpts.batch(self.reading.load_parser) for excerpts in self._excerpts(shard))

    def _excerpts(self, shard: Shard) -> Iterator[Excerpts]:
        if not self.scan_folder:
            yield from (excerpts_of(batch, self.radius, self.reading.prefilter) for batch in super().batches(shard))
        elif self.excerpt_bytes[shard.key]:
            for rows in open_part(self.scan_folder.part("windows", shard.key)).iter_batches(1, use_threads=False):
                yield msgspec.msgpack.decode(rows["excerpts"][0].as_buffer(), type=Excerpts)

    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        scorer = self._scorer
        for batch in batches:
            # These are keyed by the identity of the document, whose `doc_id` may repeat.
            sluice_ids, lookalike_ids = defaultdict(list), defaultdict(list)
            for finding in scorer.findings(batch):
                if isinstance(finding, Hit):
                    sluice = scorer.sluice(finding)
                    row = sluice_row(finding.document, sluice)
                    sluice_ids[id(finding.document)].append(row["sluice_id"])
                    yield "sluices", [row]
                    yield "candidates", candidate_rows(row["sluice_id"], sluice)
                else:
                    row = lookalike_row(finding)
                    lookalike_ids[id(finding.document)].append(row["sluice_id"])
                    yield "lookalikes", [row]
            for document in batch.kept_documents:
                yield "documents", [document_row(document, sluice_ids[id(document)], lookalike_ids[id(document)])]

    @cached_property
    def _scorer(self) -> Scorer:
        model = _load(self.model_bytes).with_pmi(PmiTable.from_counts(json.loads(self.pmi.counts)))
        return Scorer(model, self.radius, self.min_probability, self.reading.prefilter)

    def input_bytes(self, shard: Shard) -> int:
        return self.excerpt_bytes[shard.key] if self.scan_folder else shard.size

    def settings(self) -> dict[str, Any]:
        checksum = hashlib.sha256(self.model_bytes + self.pmi.counts.encode()).hexdigest()[:12]
        model = f"{_load(self.model_bytes).clauses.kind} {checksum}"
        scoring = {"model and PMI table": model, "radius": self.radius, "min_probability": self.min_probability}
        return super().settings() | scoring

    def notes(self) -> dict[str, Any]:
        return {"pmi": self.pmi.description}

    def replaceable_settings(self) -> list[str]:
        return ["model and PMI table", "min_probability"] if self.scan_folder else []  # scoring again is cheap


@lru_cache(maxsize=1)
def _load(model_bytes: bytes) -> Model:
    """Load a model once in each process."""
    return model_files.loads(model_bytes, "model")
