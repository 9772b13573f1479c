"""Readers of documents with named fields: JSON Lines and Parquet."""

import datetime
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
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

_BATCH_BYTES = 8 << 20
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Fields(NamedTuple):
    id: str
    text: str

    def lacking(self, names: Any) -> str | None:
        """What is wrong, if a record with these fields cannot be read."""
        some = _label(", ".join(list(names)[:12]))
        if self.text not in names and not (self.text == "text" and "sentences" in names):
            return f"it has no field {self.text!r}, only {some}. Choose one with --text-field"
        if self.id != "id" and self.id not in names:
            return f"it has no field {self.id!r}, only {some}. Choose one with --id-field"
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
                    cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
                    detail = f"The line at byte {place} is skipped: it is not JSON ({cause}). Mend it."
                    yield Problem(name, None, errors.DAMAGED, detail)
            place += len(line)


def row_group_starts(metadata: pq.FileMetaData) -> list[int]:
    """Where each starts in the uncompressed content, and where the last ends. A source's range counts in these."""
    sizes = (max(metadata.row_group(n).total_byte_size, 0) for n in range(metadata.num_row_groups))
    return [0, *accumulate(sizes)]


def parquet_batches(source: Source, columns: list[str] | None, size: int) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The row groups that start in the source's range, each batch with the number of its first row."""
    row = 0
    try:
        with source.location.open() as handle:
            # Without a buffer size, a row group's column would be held whole, and it may be gigabytes.
            file = pq.ParquetFile(handle, buffer_size=_BATCH_BYTES, pre_buffer=False)
            present = columns and [name for name in file.schema_arrow.names if name in columns]
            for n, offset in enumerate(row_group_starts(file.metadata)[:-1]):
                group = file.metadata.row_group(n)
                if offset >= source.start and (source.stop is None or offset < source.stop):
                    first = row
                    rows = min(size, 1 + group.num_rows * _BATCH_BYTES // max(group.total_byte_size, 1))
                    for batch in file.iter_batches(max(rows, 1), [n], present or None, use_threads=False):
                        batch.validate(full=True)
                        yield first, batch
                        first += len(batch)
                    if first != row + group.num_rows:
                        raise OSError("rows are missing")
                row += group.num_rows
            if row != file.metadata.num_rows:
                raise OSError("row groups are missing")
    except (OSError, pa.ArrowException, UnicodeError) as error:
        raise UnreadableError(f"{source.name} cannot be read past row {row:,} ({error}): copy it again.") from error


def read_parquet(source: Source, fields: Fields) -> Iterator[Text | Problem]:
    for first, batch in parquet_batches(source, [*fields, "sentences", "source", "date", "type"], 256):
        for n in range(len(batch)):
            try:
                record = batch.slice(n, 1).to_pylist()[0]
            except (ValueError, OverflowError, LookupError) as error:  # such as a date past the year 9999
                detail = f"The record at row {first + n} is skipped: a value cannot be read ({error}). Mend it."
                yield Problem(source.name, None, errors.DAMAGED, detail)
            else:
                yield _text(record, fields, source.name, first + n, "row")


def _text(record: Any, fields: Fields, shard: str, place: int, unit: str) -> Text | Problem:
    if not isinstance(record, Mapping):
        return Problem(shard, None, errors.DAMAGED, f"The record at {unit} {place} is skipped: it is not an object.")
    doc_id, kind, source, date = (_label(record.get(name)) for name in (fields.id, "type", "source", "date"))
    document = Document(doc_id or f"{shard}@{place}", shard, place, kind, source, written_date(date or ""))
    content: Any = record.get(fields.text)
    given = record.get("sentences")
    if fields.text == "text" and (content is None or (given and (_is_list_of(given, str) or _is_tokens(given)))):
        content = given
    reason, fault = errors.DAMAGED, fields.lacking(record)
    if isinstance(content, bytes):
        content = decode(content)
    if fault:
        pass
    elif isinstance(content, str) and len(content) > limits.RECORD_BYTES:
        reason, fault = errors.OVER_LIMIT, f"it is over {limits.RECORD_BYTES >> 20} MB. Divide it"
    elif isinstance(content, str):
        return Text.of(document, _storable(content))
    elif _is_list_of(content, str):
        return Text.of(document, _storable("\n".join(" ".join(line.splitlines()) for line in content)), by_line=True)
    elif _is_tokens(content):
        return Text.of_tokens(document, [list(map(_storable, tokens)) for tokens in content])
    fault = fault or "its text is neither a string nor lists of tokens. Mend it"
    return Problem(shard, document.doc_id, reason, f"The record at {unit} {place} is skipped: {fault}.")


@lru_cache(maxsize=4096)
def written_date(text: str) -> datetime.date | None:
    """Only where the order is certain: 01/02/2024 could be either of two days."""
    if date := date_of(text.strip()[:10]):
        return date
    parts = " ".join(re.findall(r"\d+|[A-Za-z]+", text[:40])[:3])
    for form in ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"):
        with suppress(ValueError):
            return datetime.datetime.strptime(parts, form).date()
    return None


def _label(value: Any) -> str | None:
    return None if value is None else decode(value) if isinstance(value, bytes) else _storable(str(value))


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which neither parsers nor Parquet take."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _is_tokens(value: Any) -> bool:
    return isinstance(value, list) and all(_is_list_of(tokens, str) for tokens in value)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
