"""Documents from records with named fields, as JSON Lines, Parquet and tables have them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from miner import errors, limits
from miner.errors import MissingFieldError, Problem, did_you_mean, nearest
from miner.formats.base import Head, Item, ReadOptions
from miner.formats.fields import as_strings, label, name_among, storable
from miner.formats.records.conversations import Record, conversations
from miner.io.decoding import decode
from miner.io.spreadsheets import spelled_alike
from miner.syntax.documents import Document, Turn
from miner.text.texts import Text


class Found(NamedTuple):
    """A record as its file has it."""

    values: Any
    place: int


def missing_field(names: Collection[str], options: ReadOptions) -> str | None:
    """What is wrong, if a file with these fields cannot be read."""
    some, usual = label(", ".join(islice(names, 12))), ReadOptions()
    for role in ("text", "id", "group", "speaker"):
        name = getattr(options, f"{role}_field")
        is_optional = name == getattr(usual, f"{role}_field") and (role != "text" or "sentences" in names)
        if not (is_optional or name_among(names, name)):
            guess = f"{did_you_mean(name, names)} " if nearest(name, names) else ""
            return f"it has no field {name!r}, only {some}. {guess}Choose one with --{role}-field"
    return None


def refuse_two_texts(columns: Iterable[str], head: Head) -> None:
    name = head.options.text_field
    if list(map(spelled_alike, columns)).count(spelled_alike(name)) > 1:
        raise MissingFieldError(
            f"{head.file.name} is not mined: it has two columns named {name!r}, and only one would be read. "
            "Rename one, or join them."
        )


def read_records(found: Iterable[Found | Problem], options: ReadOptions, file_name: str, unit: str) -> Iterator[Item]:
    """`unit` says what the places count."""
    records = (each if isinstance(each, Problem) else _record(each, options, file_name, unit) for each in found)
    if options.group_field:
        return conversations(records, options.group_field, file_name)
    return (each if isinstance(each, Problem) else _text(each, file_name) for each in records)


def _record(found: Found, options: ReadOptions, file_name: str, unit: str) -> Record | Problem:
    def skipped(fault: str, reason: str = errors.DAMAGED) -> Problem:
        return Problem(file_name, own_id, reason, f"The record at {unit} {found.place} is skipped: {fault}.")

    own_id = None
    if not isinstance(found.values, Mapping):
        return skipped("it is not an object")
    values = dict(found.values)
    own_id = label(
        values.pop(options.id_field if options.id_field == "id" else name_among(values, options.id_field), None)
    )
    content = _content(values, options.text_field)
    if content is None:
        return skipped(f"it has no text in a field {options.text_field!r}. Mend it, or choose one with --text-field")
    if isinstance(content, str) and len(content) > limits.RECORD_BYTES:
        return skipped(f"it is over {limits.RECORD_BYTES >> 20} MB. Divide it", errors.OVER_LIMIT)
    if isinstance(content, str):
        content = storable(content)
    elif _is_strings(content):
        content = [storable(" ".join(line.splitlines())) for line in content]
    elif _is_tokens(content):
        content = [list(map(storable, tokens)) for tokens in content]
    else:
        return skipped("its text is neither a string nor lists of tokens. Mend it")
    fields = as_strings(values)
    speaker = fields.pop(name_among(fields, options.speaker_field) or "", None)
    return Record(own_id, found.place, content, speaker, fields)


def _text(record: Record, file_name: str) -> Text:
    document = Document(record.id or f"{file_name}@{record.place}", file_name, record.place, meta=record.fields)
    if isinstance(record.content, str):
        text = Text.of(document, record.content)
    elif _is_strings(record.content):
        text = Text.of(document, record.written(), by_line=True)
    else:
        text = Text.of_tokens(document, record.content)
    document.turns = (Turn(0, record.speaker, {}),) if record.speaker else ()
    return text


def _content(values: dict[str, Any], text_field: str) -> Any:
    """It is taken out of the values. Unless another field was asked for, their own sentences come before their text."""
    text, sentences = values.pop(name_among(values, text_field) or "", None), values.get("sentences")
    has_sentences = sentences and (_is_strings(sentences) or _is_tokens(sentences))
    content = values.pop("sentences", None) if text_field == "text" and (text is None or has_sentences) else text
    return decode(content) if isinstance(content, bytes) else content


def _is_tokens(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_strings, value))


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
