"""Join records that are turns of talk into one document for each conversation."""

import re
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Item
from miner.formats.fields import date_fields, find_field
from miner.io.chunks import CHUNK_BYTES
from miner.io.spreadsheets import normalize_name
from miner.syntax.documents import Branch, Document
from miner.text.markup import without_markup
from miner.text.prose import Edit, Prose
from miner.text.talk import without_remarks
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import is_punctuated, unwrapped

FILE, RECORD = "file", "record"  # values of --group-field for which no field is needed
_TURN_BYTES = 200  # what each turn adds to a document's size, however short it is
_REPLY_FIELD = re.compile(r"(?:in_?)?repl(?:y|ies)_?to(?:_?(?:status_|message_)?id(?:_str)?)?|parent(?:_?id)?")
_ID_AFFIX = re.compile(r"^t[13]_|\.0$")  # Reddit's prefixes, and what pandas adds to a column with empty cells
_NO_PARENT = ("", "0", "-1", "na", "nan", "none", "null")
_ABSENT = -1  # the index of a parent that is not in the document


class TextRecord(NamedTuple):
    id: str | None
    place: int
    content: Any  # a text, or its sentences as strings or as lists of tokens
    speaker: str | None
    fields: dict[str, str]

    def as_text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join(sentence if isinstance(sentence, str) else " ".join(sentence) for sentence in self.content)


@dataclass
class _Conversation:
    """A _Conversation collects turns that have not been joined yet."""

    group: str | None
    origin: int = 0  # a long conversation is divided, and this counts the characters in its earlier documents
    turns: list[TextRecord] = field(default_factory=list)
    size: int = 0


def join_conversations(records: Iterable[TextRecord | Problem], group_field: str, file_name: str) -> Iterator[Item]:
    """Yield a document for the records with each value of `group_field`. A record without one stands alone."""
    waiting: OrderedDict[str | int, _Conversation] = OrderedDict()  # the one with the latest turn is last
    size = 0
    joined: set[int] | None = set()  # the hashes of the groups that stopped waiting, until one recurs
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        group = record.fields.pop(find_field(record.fields, group_field) or group_field, None)
        group = group or (file_name if group_field == FILE else None)
        key = group or record.place
        if group and joined and key not in waiting and hash(key) in joined:
            yield _scattered_group_warning(file_name, group, group_field)
            joined = None
        conversation = waiting.pop(key, None) or _Conversation(group)
        if conversation.size > CHUNK_BYTES:
            yield _join_turns(conversation, file_name)
            size -= conversation.size
            length = sum(len(turn.as_text()) + 1 for turn in conversation.turns)
            conversation = _Conversation(group, conversation.origin + length)
        added = len(record.as_text()) + _TURN_BYTES
        conversation.turns.append(record)
        waiting[key], conversation.size, size = conversation, conversation.size + added, size + added
        while size > limits.GATHERED_BYTES and len(waiting) > 1:
            key, oldest = waiting.popitem(last=False)
            yield _join_turns(oldest, file_name)
            size -= oldest.size
            if joined is not None and len(joined) < limits.GROUPS_REMEMBERED:
                joined.add(hash(key))
    for conversation in sorted(waiting.values(), key=lambda conversation: conversation.turns[0].place):
        yield _join_turns(conversation, file_name)


def _scattered_group_warning(file_name: str, group: str, group_field: str) -> Problem:
    detail = (
        f"{file_name} has the turns of {group!r}, and perhaps of others, so far apart that they are read as several "
        f"documents. Sort it by {group_field!r}, so that turns meet their antecedents."
    )
    return Problem(file_name, group, errors.DOUBTFUL, detail)


def _join_turns(conversation: _Conversation, file_name: str) -> Text:
    """Join the turns with line feeds. The document gets the fields that they all share, and the first turn's date."""
    group, origin, place = conversation.group, conversation.origin, conversation.turns[0].place
    records = [conversation.turns[n] for n in _reply_order(conversation.turns)]
    first = records[0]
    shared = {name: value for name, value in first.fields.items() if all(r.fields.get(name) == value for r in records)}
    doc_id = f"{group}@{place}" if origin else group or first.id or f"{file_name}@{place}"
    document = Document(doc_id, file_name, place, meta=date_fields(first.fields) | shared, origin=origin)
    texts = [record.as_text() for record in records]
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    turns = [_turn(start, record, shared) for start, record in zip(starts, records, strict=False)]
    parts = [without_markup(text).map_text(unwrapped) for text in texts]
    prose = Prose.joined(parts, starts)
    if is_timed(first.fields) and is_punctuated(prose.text, len(records)):
        prose = prose.edited(_continuations(records, parts))
    text = Text.of_prose(document, without_remarks(prose), turns=turns)
    document.branches = tuple(_branches(document, _parents(records)))
    return text


def is_timed(names: Collection[str]) -> bool:
    """Return whether records with these fields are segments of a recording, as Whisper and YouTube write them."""
    return bool(find_field(names, "start") and (find_field(names, "end") or find_field(names, "duration")))


def _continuations(records: list[TextRecord], parts: list[Prose]) -> Iterator[Edit]:
    """Yield an edit that joins each segment of a recording to the one before, if it continues a sentence."""
    for n, start in enumerate(accumulate(len(part.text) + 1 for part in parts[:-1]), 1):
        if records[n].speaker == records[n - 1].speaker and parts[n].text.lstrip()[:1].islower():
            yield start - 1, start, " "


def _turn(start: int, record: TextRecord, shared: dict[str, str]) -> TurnAt:
    fields = {name: value for name, value in record.fields.items() if name not in shared}
    date_field = next(iter(date_fields(record.fields)), find_field(record.fields, "year") or "year")
    return TurnAt(start, record.speaker, {"id": record.id} | fields if record.id else fields, fields.get(date_field))


def reply_field(names: Iterable[str]) -> str | None:
    """Return the field, such as `reply-to` or `parent_id`, that has the id of the post that a post answers."""
    return next((name for name in names if _REPLY_FIELD.fullmatch(normalize_name(name))), None)


def _parents(records: list[TextRecord]) -> list[int | None]:
    """Return the index of the turn that each one answers, or _ABSENT, or None if it names none."""
    name = reply_field(dict.fromkeys(name for record in records for name in record.fields))
    if not name:
        return [None] * len(records)
    indices = {_ID_AFFIX.sub("", record.id): n for n, record in enumerate(records) if record.id}
    ids = (_ID_AFFIX.sub("", record.fields.get(name, "")) for record in records)
    return [indices.get(parent, None if parent.lower() in _NO_PARENT else _ABSENT) for parent in ids]


def _reply_order(records: list[TextRecord]) -> Iterable[int]:
    """Order the turns so that each follows the one it replies to. Some ConvoKit corpora list them backwards."""
    parents = _parents(records)
    order: dict[int, None] = {}  # an ordered set, as is `chain`
    for n in range(len(records)):
        chain: dict[int, None] = {}
        ancestor: int | None = n
        while ancestor is not None and ancestor != _ABSENT and ancestor not in order and ancestor not in chain:
            chain[ancestor] = None
            ancestor = parents[ancestor]
        order |= dict.fromkeys(reversed(chain))
    return order


def _branches(document: Document, parents: list[int | None]) -> Iterator[Branch]:
    """Yield a Branch for each turn that answers something other than the sentence before it."""
    edges = [*(turn.sentence for turn in document.turns), document.sentences]
    previous = 0  # the latest turn that has words
    for n, parent in enumerate(parents):
        if edges[n] == edges[n + 1]:
            continue
        if edges[n] and parent is not None and parent != previous:
            has_words = parent != _ABSENT and edges[parent] < edges[parent + 1] <= edges[n]
            yield Branch(edges[n], edges[parent + 1] - 1 if has_words else -1)
        previous = n
