"""`resolve_spark` resolves the texts of a user's own Spark DataFrame."""

import os
import uuid
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import pyarrow as pa

from miner import errors, limits
from miner.api import PathName, scorer_for, text_of
from miner.detection.detector import LIKELY
from miner.errors import MinerError, Problem, did_you_mean
from miner.formats.base import Item, ReadOptions
from miner.formats.fields import find_field
from miner.formats.reading import in_batches
from miner.io.decoding import decode
from miner.io.locations import Location
from miner.models import model_files
from miner.models.model import Model
from miner.pipeline.rows import sluice_row
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Scorer
from miner.runs.tables import SCHEMAS
from miner.spark import shipping
from miner.spark.types import quoted, sql_schema
from miner.syntax.documents import Document

_SHARD = "texts"  # as in `resolve_many`
_SLUICE_OR_PROBLEM = SCHEMAS["sluices"].append(pa.field("problem", pa.string()))
# A string travels as bytes, since Spark allows any, and Arrow only UTF-8.
_SENT_AS = {"string": "binary", "binary": "binary", "array<array<string>>": "array<array<string>>"}
_LISTED_PROBLEMS = 20


def resolve_spark(
    frame: Any,
    text: str = "text",
    id: str = "id",
    model: PathName = model_files.DEFAULT,
    *,
    parser: str = "auto",
    radius: int | None = None,
    min_probability: float = LIKELY,
) -> Any:
    """Return the sluices in a Spark DataFrame of texts, as a DataFrame with the columns of `resolve_many`.

    `text` and `id` name the frame's columns, and the other arguments are those of `resolve`. The work is done at once,
    in the frame's own session, and the result is cached there. A warning lists any skipped texts and sentences.
    """
    if not hasattr(frame, "mapInArrow") or frame.isStreaming:
        raise MinerError("Give a Spark DataFrame. For a stream, use foreachBatch, and for pandas, `resolve_many`.")
    scorer_for(model, radius, min_probability)  # This reports a wrong argument before any task starts.
    name = os.fspath(model)
    task = _FrameTask(
        name if name in model_files.BUNDLED else Location.of(name).read(), parser, radius, min_probability
    )
    texts = _ids_and_texts(frame, id, text)
    shipping.ship(frame.sparkSession)
    rows = texts.mapInArrow(task.run, sql_schema(_SLUICE_OR_PROBLEM)).cache()
    _warn_of(rows.where("problem IS NOT NULL").select("doc_id", "problem"))
    return rows.where("problem IS NULL").drop("problem")


def _ids_and_texts(frame: Any, id: str, text: str) -> Any:
    id, text = _column(frame, id, "id"), _column(frame, text, "text")
    if (text_type := dict(frame.dtypes)[text]) not in _SENT_AS:
        raise MinerError(f"The column {text!r} has the type {text_type}: give strings, or arrays of arrays of tokens.")
    return frame.selectExpr(
        f"CAST(coalesce(CAST({quoted(id)} AS string), '') AS binary) AS id",
        f"CAST({quoted(text)} AS {_SENT_AS[text_type]}) AS text",
    )


def _column(frame: Any, name: str, argument: str) -> str:
    if spelled := find_field(frame.columns, name):
        return spelled
    raise MinerError(
        f"The frame has no column {name!r}. {did_you_mean(name, frame.columns)} Name one with {argument}=."
    )


def _warn_of(problems: Any) -> None:
    if count := problems.count():
        first = problems.orderBy("doc_id", "problem").head(_LISTED_PROBLEMS)
        lines = [f"{count:,} skipped{f', of which these are the first {len(first)}' if count > len(first) else ''}:"]
        warnings.warn("\n".join([*lines, *(f"{doc_id!r}: {problem}" for doc_id, problem in first)]), stacklevel=3)


@dataclass(frozen=True)
class _FrameTask:
    model: str | bytes  # a bundled model's name, or a file's content, since executors may not see the file
    parser: str
    radius: int | None
    min_probability: float
    # Spark would answer an equal call from its cache, although the frame's source may have changed.
    call: uuid.UUID = field(default_factory=uuid.uuid4)

    def run(self, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Yield the sluices and the problems of one partition, for `mapInArrow`."""
        scorer, reading = (
            Scorer(_loaded(self.model), self.radius, self.min_probability),
            ReadOptions(parser=self.parser),
        )
        records = (pair for batch in batches for pair in zip(batch["id"], batch["text"], strict=True))
        for batch in in_batches((_item(decode(id.as_py()), text.as_py()) for id, text in records), reading):
            excerpts = excerpts_of(batch, self.radius, prefilter=True).batch(reading.load_parser)
            rows = [sluice_row(hit.document, scorer.sluice(hit)) for hit in scorer.hits(excerpts)]
            rows += [{"doc_id": problem.doc_id, "problem": problem.detail} for problem in excerpts.problems]
            yield pa.RecordBatch.from_pylist(rows, _SLUICE_OR_PROBLEM)


@lru_cache(maxsize=1)
def _loaded(model: str | bytes) -> Model:
    return model_files.bundled(model) if isinstance(model, str) else model_files.loads(model, "model")


def _item(doc_id: str, content: bytes | list[list[str]] | None) -> Item:
    """Return a row as a text. A row has no fixed position, so its content tells it from others with the same id."""
    if content is None:
        return Problem(_SHARD, doc_id, errors.DAMAGED, "The text is null.")
    as_bytes = content if isinstance(content, bytes) else repr(content).encode()
    if len(as_bytes) > limits.RECORD_BYTES:
        return Problem(
            _SHARD, doc_id, errors.OVER_LIMIT, f"The text is over {limits.RECORD_BYTES >> 20} MB. Divide it."
        )
    document = Document(doc_id, _SHARD, zlib.crc32(as_bytes))
    try:
        return text_of(decode(content) if isinstance(content, bytes) else content, document)
    except MinerError as error:  # a null among its tokens
        return Problem(_SHARD, doc_id, errors.DAMAGED, str(error))
