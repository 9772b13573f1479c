"""Readers of documents with named fields: JSON Lines and Parquet."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from miner import errors, limits
from miner.encoding import decode
from miner.errors import Problem, UnreadableError
from miner.reading.batch import Document, date_of
from miner.reading.chunks import chunks
from miner.reading.streams import Source, Stream
from miner.reading.unparsed import Text


class Fields(NamedTuple):
    id: str
    text: str

    def lacking(self, names: Any) -> str | None:
        """What is wrong, if a record with these fields cannot be read."""
        if self.text not in names and "sentences" not in names:
            return f"it has no field {self.text!r}, only {', '.join(list(names)[:12])}. Choose one with --text-field"
        if self.id != "id" and self.id not in names:
            return f"it has no field {self.id!r}, only {', '.join(list(names)[:12])}. Choose one with --id-field"
        return None


def read_jsonl(stream: Stream, fields: Fields) -> Iterator[Text | Problem]:
    name = stream.source.name
    for chunk in chunks(stream, rb"[\r\n]"):
        if isinstance(chunk, Problem):
            yield chunk
            continue
        place = chunk[0]
        for line in chunk[1].splitlines(keepends=True):
            if content := decode(line).strip("\ufeff \t\r\n"):
                try:
                    yield _text(json.loads(content, strict=False), fields, name, place, "byte")
                except (ValueError, RecursionError) as error:
                    detail = f"The line at byte {place} is skipped: it is not JSON ({error}). Mend it."
                    yield Problem(name, None, errors.DAMAGED, detail)
            place += len(line)


def parquet_batches(source: Source, columns: list[str] | None, size: int) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The row groups that start in the source's range, each batch with the number of its first row."""
    row = offset = 0
    try:
        with source.location.open() as handle:
            file = pq.ParquetFile(handle)
            present = columns and [name for name in file.schema_arrow.names if name in columns]
            for n in range(file.num_row_groups):
                group = file.metadata.row_group(n)
                if offset >= source.start and (source.stop is None or offset < source.stop):
                    first = row
                    for batch in file.iter_batches(size, [n], present or None, use_threads=False):
                        batch.validate(full=True)
                        yield first, batch
                        first += len(batch)
                row, offset = row + group.num_rows, offset + group.total_byte_size
    except (OSError, pa.ArrowException, UnicodeError) as error:
        raise UnreadableError(f"{source.name} cannot be read past row {row:,} ({error}): copy it again.") from error


def read_parquet(source: Source, fields: Fields) -> Iterator[Text | Problem]:
    for first, batch in parquet_batches(source, [*fields, "sentences", "source", "date", "type"], 256):
        for row, record in enumerate(batch.to_pylist(), first):
            yield _text(record, fields, source.name, row, "row")


def _text(record: Any, fields: Fields, shard: str, place: int, unit: str) -> Text | Problem:
    if not isinstance(record, Mapping):
        return Problem(shard, None, errors.DAMAGED, f"The record at {unit} {place} is skipped: it is not an object.")
    doc_id, kind, source, date = (_label(record.get(name)) for name in (fields.id, "type", "source", "date"))
    document = Document(doc_id or f"{shard}@{place}", shard, place, kind, source, date_of(date and date[:10]))
    content: Any = record.get(fields.text)
    if content is None or (fields.text == "text" and isinstance(record.get("sentences"), list)):
        content = record.get("sentences")
    reason, fault = errors.DAMAGED, fields.lacking(record)
    if isinstance(content, bytes):
        content = decode(content)
    if fault:
        pass
    elif isinstance(content, str) and len(content) > limits.RECORD_BYTES:
        reason, fault = errors.OVER_LIMIT, f"it is over {limits.RECORD_BYTES >> 20} MB. Divide it"
    elif isinstance(content, str):
        return Text.of(document, content)
    elif _is_list_of(content, str):
        return Text.of(document, "\n".join(" ".join(line.splitlines()) for line in content), by_line=True)
    elif _is_list_of(content, list) and all(_is_list_of(tokens, str) for tokens in content):
        return Text.of_tokens(document, content)
    fault = fault or "its text is neither a string nor lists of tokens. Mend it"
    return Problem(shard, document.doc_id, reason, f"The record at {unit} {place} is skipped: {fault}.")


def _label(value: Any) -> str | None:
    """JSON can spell half of a surrogate pair, which Parquet cannot store."""
    return None if value is None else str(value).encode(errors="replace").decode()


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
