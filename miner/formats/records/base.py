"""Turn the records of JSON Lines, Parquet, CSV and TSV files into documents."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

from miner import errors, limits
from miner.errors import MissingFieldError, Problem, UnreadableError, did_you_mean, nearest
from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.fields import as_string, as_strings, find_field, valid_unicode
from miner.formats.records.conversations import FILE, RECORD, TextRecord, is_timed, join_conversations, reply_field
from miner.formats.records.tweets import whole_text
from miner.io.decoding import decode
from miner.io.spreadsheets import normalize_name
from miner.io.streams import opened
from miner.syntax.documents import Document, Turn
from miner.text.talk import text_of_record
from miner.text.texts import Text

_LISTED_FIELDS = 12  # at most, in a message
_SAMPLE_RECORDS = 100
_FEW_SPEAKERS, _MAX_TURN_WORDS, _MAX_REPLY_WORDS = 4, 30, 5  # in a table of turns; the second is a median
_MAX_SPACED_TOKENS = 0.1  # the fraction of the strings in a list of tokens that may have a space


class RawRecord(NamedTuple):
    values: Any  # a mapping from field names to values, unless the record is damaged
    place: int  # its byte offset, row number or line number


def describe_missing_field(names: Collection[str], options: ReadOptions) -> str | None:
    """Return a message if the options need a field that is not among `names`, or else None."""
    listed, defaults = as_string(", ".join(islice(names, _LISTED_FIELDS))), ReadOptions()
    for role in ("text", "id", "group", "speaker"):
        name = getattr(options, f"{role}_field")
        is_optional = name == getattr(defaults, f"{role}_field") and (role != "text" or "sentences" in names)
        if not (is_optional or (role == "group" and name in (FILE, RECORD)) or find_field(names, name)):
            guess = f"{did_you_mean(name, names)} " if nearest(name, names) else ""
            return f"it has no field {name!r}, only {listed}. {guess}Choose one with --{role}-field"
    return None


def refuse_two_text_columns(columns: Iterable[str], head: Head) -> None:
    name = head.options.text_field
    if list(map(normalize_name, columns)).count(normalize_name(name)) > 1:
        raise MissingFieldError(
            f"{head.file.name} is not mined: it has two columns named {name!r}, and only one would be read. "
            "Rename one, or join them."
        )


def refuse_loose_turns(head: Head, format: Format, names: list[str]) -> None:
    """Raise an error if records seem to be the turns of a conversation, and no option says how they belong together."""
    file, options = head.file, head.options
    if options.group_field:
        if (reply := reply_field(names)) and not (find_field(names, options.id_field) or find_field(names, "doc_id")):
            raise MissingFieldError(f"{file.name} is not mined: its {reply!r} needs each post's id. Give --id-field.")
    elif (find_field(names, options.speaker_field) or is_timed(names)) and _are_turns(head, format):
        raise MissingFieldError(
            f"{file.name} is not mined: its records look like the turns of a conversation, and each alone would lose "
            f"its context. Give --group-field {FILE} if the file is one conversation, --group-field NAME if a field "
            f"tells them apart, or --group-field {RECORD} if each record stands alone."
        )


def _are_turns(head: Head, format: Format) -> bool:
    """Return whether the first records are short, and either follow each other in time or have a few speakers."""
    records = []
    with suppress(UnreadableError), opened(replace(head.file, start=0, stop=None)) as stream:
        items = islice(format.read(stream, head.options), _SAMPLE_RECORDS)
        records = [item.document for item in items if isinstance(item, Text)]
    sizes = [record.tokens for record in records]
    if len(records) < 2 or median(sizes) > _MAX_TURN_WORDS:
        return False
    speakers = {record.turn_at(0).speaker for record in records}
    are_few = 1 < len(speakers) <= max(_FEW_SPEAKERS, len(records) // _FEW_SPEAKERS)
    take_turns = len(speakers) < len(records) or head.options.speaker_field == ReadOptions().speaker_field
    return is_timed(records[0].meta) or (are_few and take_turns and min(sizes) <= _MAX_REPLY_WORDS)


def read_records(raw: Iterable[RawRecord | Problem], options: ReadOptions, file_name: str, unit: str) -> Iterator[Item]:
    """Yield a text for each record, or for each conversation. `unit` names what `place` counts, for messages."""
    records = (item if isinstance(item, Problem) else _parse_record(item, options, file_name, unit) for item in raw)
    if options.group_field:
        return join_conversations(records, options.group_field, file_name)
    return (item if isinstance(item, Problem) else _text_of(item, file_name) for item in records)


def _parse_record(raw: RawRecord, options: ReadOptions, file_name: str, unit: str) -> TextRecord | Problem:
    def skipped(fault: str, reason: str = errors.DAMAGED) -> Problem:
        return Problem(file_name, record_id, reason, f"The record at {unit} {raw.place} is skipped: {fault}.")

    record_id = None
    if not isinstance(raw.values, Mapping):
        return skipped("it is not an object")
    values = dict(raw.values)
    id_field = "id" if options.id_field == "id" else find_field(values, options.id_field)
    record_id = as_string(values.pop(id_field, None))
    may_be_tokens = "sentences" not in values or options.text_field not in ("text", "sentences")
    content = _pop_content(values, options.text_field)
    if content is None:
        return skipped(f"it has no text in a field {options.text_field!r}. Mend it, or choose one with --text-field")
    if isinstance(content, str) and len(content) > limits.RECORD_BYTES:
        return skipped(f"it is over {limits.RECORD_BYTES >> 20} MB. Divide it", errors.OVER_LIMIT)
    if isinstance(content, str):
        content = valid_unicode(whole_text(values, content))
    elif _is_string_list(content) and may_be_tokens and _are_tokens(content):
        content = valid_unicode(" ".join(content))
    elif _is_string_list(content):
        content = [valid_unicode(" ".join(line.splitlines())) for line in content]
    elif _is_token_lists(content):
        content = [list(map(valid_unicode, tokens)) for tokens in content]
    else:
        return skipped("its text is neither a string nor lists of tokens. Mend it")
    fields = as_strings(values)
    speaker = fields.pop(find_field(fields, options.speaker_field) or options.speaker_field, None)
    return TextRecord(record_id, raw.place, content, speaker, fields)


def _text_of(record: TextRecord, file_name: str) -> Text:
    document = Document(record.id or f"{file_name}@{record.place}", file_name, record.place, meta=record.fields)
    if isinstance(record.content, str):
        text = text_of_record(document, record.content)
    elif _is_string_list(record.content):
        text = Text.of(document, record.as_text(), by_line=True)
    else:
        text = Text.of_tokens(document, record.content)
    if record.speaker:
        document.turns = (Turn(0, record.speaker, {}), *document.turns)
    return text


def _pop_content(values: dict[str, Any], text_field: str) -> Any:
    """Remove and return the record's content. A field `sentences` is preferred to `text`, but not to a chosen field."""
    text, sentences = values.pop(find_field(values, text_field) or text_field, None), values.get("sentences")
    has_sentences = sentences and (_is_string_list(sentences) or _is_token_lists(sentences))
    content = values.pop("sentences", None) if text_field == "text" and (text is None or has_sentences) else text
    return decode(content) if isinstance(content, bytes) else content


def _are_tokens(strings: list[str]) -> bool:
    return sum(" " in string.strip() for string in strings) <= _MAX_SPACED_TOKENS * len(strings)


def _is_token_lists(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_string_list, value))


def _is_string_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
