"""Documents from records with named fields, as JSON Lines and Parquet have them."""

from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import ReadOptions
from miner.io.dates import written_date
from miner.io.decoding import decode
from miner.syntax.documents import Document
from miner.text.texts import Text

OTHER_FIELDS = ("sentences", "source", "date", "type")  # those read besides the id and the text


def missing_field(names: Collection[str], options: ReadOptions) -> str | None:
    """What is wrong, if a record with these fields cannot be read."""
    some = _label(", ".join(islice(names, 12)))
    has_sentences = options.text_field == "text" and "sentences" in names
    if options.text_field not in names and not has_sentences:
        return f"it has no field {options.text_field!r}, only {some}. Choose one with --text-field"
    if options.id_field != "id" and options.id_field not in names:
        return f"it has no field {options.id_field!r}, only {some}. Choose one with --id-field"
    return None


def text_of(record: Any, options: ReadOptions, file_name: str, place: int, unit: str) -> Text | Problem:
    """`place` is the record's byte or row in its file, and `unit` says which."""

    def skipped(doc_id: str | None, fault: str, reason: str = errors.DAMAGED) -> Problem:
        return Problem(file_name, doc_id, reason, f"The record at {unit} {place} is skipped: {fault}.")

    if not isinstance(record, Mapping):
        return skipped(None, "it is not an object")
    doc_id, doc_type, source, date = (_label(record.get(name)) for name in (options.id_field, "type", "source", "date"))
    document = Document(doc_id or f"{file_name}@{place}", file_name, place, doc_type, source, written_date(date or ""))
    if fault := missing_field(record, options):
        return skipped(document.doc_id, fault)
    content = _content(record, options.text_field)
    if isinstance(content, str) and len(content) > limits.RECORD_BYTES:
        return skipped(document.doc_id, f"it is over {limits.RECORD_BYTES >> 20} MB. Divide it", errors.OVER_LIMIT)
    if isinstance(content, str):
        return Text.of(document, _storable(content))
    if _is_strings(content):
        return Text.of(document, _storable("\n".join(" ".join(line.splitlines()) for line in content)), by_line=True)
    if _is_tokens(content):
        return Text.of_tokens(document, [list(map(_storable, tokens)) for tokens in content])
    return skipped(document.doc_id, "its text is neither a string nor lists of tokens. Mend it")


def _content(record: Mapping[str, Any], text_field: str) -> Any:
    """Unless another field was asked for, a record's own sentences come before its text."""
    text, sentences = record.get(text_field), record.get("sentences")
    has_sentences = sentences and (_is_strings(sentences) or _is_tokens(sentences))
    content = sentences if text_field == "text" and (text is None or has_sentences) else text
    return decode(content) if isinstance(content, bytes) else content


def _label(value: Any) -> str | None:
    if value is None:
        return None
    return decode(value) if isinstance(value, bytes) else _storable(str(value))


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which neither parsers nor Parquet take."""
    return text if text.isascii() else text.encode("utf-32-le", "surrogatepass").decode("utf-32-le", "replace")


def _is_tokens(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_strings, value))


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
