"""Join records that are turns of talk into one document for each conversation."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Item
from miner.formats.fields import date_fields, find_field
from miner.io.chunks import CHUNK_BYTES
from miner.syntax.documents import Document
from miner.text.markup import without_markup
from miner.text.prose import Prose
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import unwrapped

_TURN_BYTES = 200  # what each turn adds to a document's size, however short it is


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


def join_conversations(records: Iterable[TextRecord | Problem], group_field: str, file_name: str) -> Iterator[Item]:
    """Yield a document for each run of records with the same `group_field`. A record without one stands alone."""
    turns: list[TextRecord] = []
    current, size = None, 0
    origin = 0  # a long conversation is divided, and this counts the characters in its earlier documents
    seen: set[int] | None = set()  # the groups' hashes, until one recurs: that is reported only once
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        group = record.fields.pop(find_field(record.fields, group_field) or group_field, None)
        is_same_group = group is not None and group == current
        if turns and (not is_same_group or size > CHUNK_BYTES):
            yield _join_turns(turns, current, origin, file_name)
            origin = origin + sum(len(turn.as_text()) + 1 for turn in turns) if is_same_group else 0
            turns, size = [], 0
        if group is not None and not is_same_group and seen is not None:
            if hash(group) in seen:
                yield _scattered_group_warning(file_name, group, group_field)
                seen = None
            elif len(seen) < limits.GROUPS_REMEMBERED:
                seen.add(hash(group))
        turns.append(record)
        current, size = group, size + len(record.as_text()) + _TURN_BYTES
    if turns:
        yield _join_turns(turns, current, origin, file_name)


def _scattered_group_warning(file_name: str, group: str, group_field: str) -> Problem:
    detail = (
        f"{file_name} has the turns of {group!r}, and perhaps of others, in several places, each of which is read as a "
        f"document. Sort it by {group_field!r}, so that turns meet their antecedents."
    )
    return Problem(file_name, group, errors.DOUBTFUL, detail)


def _join_turns(records: list[TextRecord], group: str | None, origin: int, file_name: str) -> Text:
    """Join the turns with line feeds. The document gets the fields that they all share, and the first turn's date."""
    place, records = records[0].place, _in_reply_order(records)
    first = records[0]
    shared = {name: value for name, value in first.fields.items() if all(r.fields.get(name) == value for r in records)}
    doc_id = f"{group}@{place}" if origin else group or first.id or f"{file_name}@{place}"
    document = Document(doc_id, file_name, place, meta=date_fields(first.fields) | shared, origin=origin)
    texts = [record.as_text() for record in records]
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    turns = [_turn(start, record, shared) for start, record in zip(starts, records, strict=False)]
    prose = Prose.joined([without_markup(text).map_text(unwrapped) for text in texts], starts)
    return Text.of_prose(document, prose, turns=turns)


def _turn(start: int, record: TextRecord, shared: dict[str, str]) -> TurnAt:
    fields = {name: value for name, value in record.fields.items() if name not in shared}
    date_field = next(iter(date_fields(record.fields)), find_field(record.fields, "year") or "year")
    return TurnAt(start, record.speaker, {"id": record.id} | fields if record.id else fields, fields.get(date_field))


def _in_reply_order(records: list[TextRecord]) -> list[TextRecord]:
    """Order the turns so that each follows the one it replies to. Some ConvoKit corpora list them backwards."""
    indices = {record.id: n for n, record in enumerate(records) if record.id}
    parents = [indices.get(record.fields.get("reply-to") or record.fields.get("reply_to", "")) for record in records]
    order: dict[int, None] = {}  # an ordered set, as is `chain`
    for n in range(len(records)):
        chain: dict[int, None] = {}
        ancestor: int | None = n
        while ancestor is not None and ancestor not in order and ancestor not in chain:
            chain[ancestor] = None
            ancestor = parents[ancestor]
        order |= dict.fromkeys(reversed(chain))
    return [records[n] for n in order]
