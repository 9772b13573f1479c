"""Records that are turns of talk, joined into documents."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Item
from miner.formats.fields import dates_among, name_among
from miner.io.chunks import CHUNK_BYTES
from miner.syntax.documents import Document
from miner.text.markup import without_markup
from miner.text.prose import Prose
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import unwrapped

_TURN_BYTES = 200  # what even an empty turn weighs


class Record(NamedTuple):
    id: str | None
    place: int
    content: Any  # a text, or its sentences as strings or as lists of tokens
    speaker: str | None
    fields: dict[str, str]

    def written(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join(each if isinstance(each, str) else " ".join(each) for each in self.content)


def conversations(records: Iterable[Record | Problem], group_field: str, file_name: str) -> Iterator[Item]:
    """Records that follow one another with the same value are one document. A record without a value stands alone."""
    turns: list[Record] = []
    current, size, origin = None, 0, 0  # the last counts the characters in the conversation's earlier documents
    earlier: set[int] | None = set()
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        group = record.fields.pop(name_among(record.fields, group_field) or "", None)
        is_same = group is not None and group == current
        if turns and (not is_same or size > CHUNK_BYTES):
            yield _document(turns, current, origin, file_name)
            origin = origin + sum(len(turn.written()) + 1 for turn in turns) if is_same else 0
            turns, size = [], 0
        if group is not None and not is_same and earlier is not None:
            if hash(group) in earlier:
                yield _scattered(file_name, group, group_field)
                earlier = None
            elif len(earlier) < limits.GROUPS_REMEMBERED:
                earlier.add(hash(group))
        turns.append(record)
        current, size = group, size + len(record.written()) + _TURN_BYTES
    if turns:
        yield _document(turns, current, origin, file_name)


def _scattered(file_name: str, group: str, group_field: str) -> Problem:
    detail = (
        f"{file_name} has the turns of {group!r}, and perhaps of others, in several places, each of which is read as a "
        f"document. Sort it by {group_field!r}, so that turns meet their antecedents."
    )
    return Problem(file_name, group, errors.DOUBTFUL, detail)


def _document(records: list[Record], group: str | None, origin: int, file_name: str) -> Text:
    """Its text is the turns', joined by line feeds. Its fields are those that they share, and the first date."""
    place, records = records[0].place, _after_their_parents(records)
    first = records[0]
    shared = {name: value for name, value in first.fields.items() if all(r.fields.get(name) == value for r in records)}
    doc_id = f"{group}@{place}" if origin else group or first.id or f"{file_name}@{place}"
    document = Document(doc_id, file_name, place, meta=dates_among(first.fields) | shared, origin=origin)
    texts = [record.written() for record in records]
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    turns = [_turn(start, record, shared) for start, record in zip(starts, records, strict=False)]
    prose = Prose.joined([without_markup(text).respelled(unwrapped) for text in texts], starts)
    return Text.of_prose(document, prose, turns=turns)


def _turn(start: int, record: Record, shared: dict[str, str]) -> TurnAt:
    fields = {name: value for name, value in record.fields.items() if name not in shared}
    date_field = next(iter(dates_among(record.fields)), name_among(record.fields, "year") or "")
    return TurnAt(start, record.speaker, {"id": record.id} | fields if record.id else fields, fields.get(date_field))


def _after_their_parents(records: list[Record]) -> list[Record]:
    """Some of ConvoKit's corpora list each conversation backwards."""
    places = {record.id: n for n, record in enumerate(records) if record.id}
    parents = [places.get(record.fields.get("reply-to") or record.fields.get("reply_to", "")) for record in records]
    order: dict[int, None] = {}
    for n in range(len(records)):
        chain: dict[int, None] = {}
        at: int | None = n
        while at is not None and at not in order and at not in chain:
            chain[at], at = None, parents[at]
        order |= dict.fromkeys(reversed(chain))
    return [records[n] for n in order]
