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
from miner.io.locations import Location
from miner.models import model_files
from miner.models.model import Model
from miner.parsing import parsers
from miner.pipeline.rows import sluice_row
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Scorer
from miner.runs.tables import SCHEMAS
from miner.spark import shipping
from miner.spark.types import quoted, sql_schema
from miner.syntax.documents import Document

_SHARD = "texts"  # as in `resolve_many`
_SLUICE_OR_PROBLEM = SCHEMAS["sluices"].append(pa.field("problem", pa.string()))
_TOKENS = "array<array<string>>"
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
    scorer_for(model, radius, min_probability)  # These two report a wrong argument before any task starts.
    parsers.check_name(parser)
    name = os.fspath(model)
    task = _FrameTask(
        name if name in model_files.BUNDLED else Location.of(name).read(), parser, radius, min_probability
    )
    texts = _ids_and_texts(frame, id, text)
    shipping.ship(frame.sparkSession)
    rows = texts.mapInArrow(task.run, sql_schema(_SLUICE_OR_PROBLEM)).cache()
    sluices = rows.where("problem IS NULL").drop("problem").cache()
    try:
        sluices.count()  # This fills both caches, so that the first can go.
        _warn_of(rows.where("problem IS NOT NULL").select("doc_id", "problem"))
    finally:
        rows.unpersist()
    return sluices


def _ids_and_texts(frame: Any, id: str, text: str) -> Any:
    """Select each row's id, its text's size, and the text unless it is too large.

    Strings travel as bytes, since Spark allows any in them, and Arrow only UTF-8.
    """
    id, text = _column(frame, id, "id"), _column(frame, text, "text")
    column, column_type = quoted(text), dict(frame.dtypes)[text]
    if column_type == _TOKENS:
        content, size = column, f"octet_length(to_json({column}))"
    elif column_type.startswith("string"):
        content, size = f"CAST({column} AS binary)", f"octet_length({column})"
    else:
        raise MinerError(f"The column {text!r} has the type {column_type}: give strings, or {_TOKENS} for tokens.")
    return frame.selectExpr(
        f"CAST(coalesce(CAST({quoted(id)} AS string), '') AS binary) AS id",
        f"{size} AS size",
        f"CASE WHEN {size} <= {limits.RECORD_BYTES} THEN {content} END AS text",
    )


def _column(frame: Any, name: str, argument: str) -> str:
    if not isinstance(name, str):
        raise MinerError(f"Give the name of one of the frame's columns as {argument}=: {', '.join(frame.columns)}.")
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
        scorer = Scorer(_loaded(self.model), self.radius, self.min_probability)
        reading = ReadOptions(parser=self.parser)
        records = (record for batch in batches for record in zip(*batch.columns, strict=True))
        for batch in in_batches((_item(*(value.as_py() for value in record)) for record in records), reading):
            excerpts = excerpts_of(batch, self.radius, prefilter=True).batch(reading.load_parser)
            rows = [sluice_row(hit.document, scorer.sluice(hit)) for hit in scorer.hits(excerpts)]
            rows += [{"doc_id": problem.doc_id, "problem": problem.detail} for problem in excerpts.problems]
            yield pa.RecordBatch.from_pylist(rows, _SLUICE_OR_PROBLEM)


@lru_cache(maxsize=1)
def _loaded(model: str | bytes) -> Model:
    return model_files.bundled(model) if isinstance(model, str) else model_files.loads(model, "model")


def _item(id: bytes, size: int | None, content: bytes | list[list[str]] | None) -> Item:
    """Return a row as a text. A row has no fixed position, so its content tells it from others with the same id."""
    doc_id = id.decode(errors="replace")
    if size is None:
        return Problem(_SHARD, doc_id, errors.DAMAGED, "The text is null.")
    if content is None:
        return Problem(
            _SHARD, doc_id, errors.OVER_LIMIT, f"The text is over {limits.RECORD_BYTES >> 20} MB. Divide it."
        )
    text = content.decode(errors="replace") if isinstance(content, bytes) else content
    try:
        return text_of(text, Document(doc_id, _SHARD, zlib.crc32(str(text).encode())))
    except MinerError as error:  # a null among its tokens
        return Problem(_SHARD, doc_id, errors.DAMAGED, str(error))
