"""The prose among the elements of XML or HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from miner import errors
from miner.errors import Problem
from miner.formats.base import Item
from miner.formats.doc_tags import speaker_of
from miner.formats.events import Event, Events, Kind
from miner.formats.headers import Header
from miner.formats.sections import Part, Section, parts
from miner.io.streams import InputFile
from miner.text.markup import without_entities
from miner.text.prose import GAP, Edit, Prose
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

# Most of a tagged corpus is these, and the parser would take several times as long over them.
_WORD_TAG = r"/?(?:w|c|pc|mw)(?:\s[^<>]*+)?>"
_WORD_TAGS = re.compile(rf"<{_WORD_TAG}(?:\s*+<{_WORD_TAG})*+")
_BOUNDARIES = rb"[\s>](?=<(?:TEI|bncDoc|document)[\s>.])", rb"[\s>](?=<(?:p|u|s|w:p)[\s>])", rb"[\s>](?=<)"


@dataclass(frozen=True)
class Dialect:
    """Sets of elements' names, in lower case."""

    blocks: frozenset[str]  # no sentence runs through their edges
    hidden: frozenset[str]  # no part of the text
    spaces: frozenset[str] = frozenset()
    inline: frozenset[str] = frozenset()  # they may start inside a word
    other: str = ""  # what the tags of all other elements stand for
    headers: frozenset[str] = frozenset()  # nor are these, but they describe it
    documents: frozenset[str] = frozenset()
    described: frozenset[str] = frozenset()  # their attributes are the document's
    gaps: frozenset[str] = frozenset()  # if they are empty
    finish: Callable[[Prose], Prose] = lambda prose: prose


@dataclass
class _Draft:
    """A document, or as much of it as lies in one part of the file."""

    start: int = 0
    element: str | None = None
    header: Header = field(default_factory=Header)
    turns: list[TurnAt] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    continues: bool = False


def read_elements(file: InputFile, dialect: Dialect) -> Iterator[Item]:
    walk = _Walk(file.name, dialect)
    for part in parts(file, *_BOUNDARIES):
        yield from [part] if isinstance(part, Problem) else walk.through(part)
    if unclosed := walk.unclosed():
        detail = f"{file.name} ends inside {unclosed}, so text may be missing: mend it, or download it again."
        yield Problem(file.name, None, errors.DAMAGED, detail)


class _Walk:
    def __init__(self, file_name: str, dialect: Dialect) -> None:
        self.file_name, self.dialect, self.events = file_name, dialect, Events()
        self.draft, self.is_first, self.is_waiting = _Draft(), True, False
        self.hiding, self.depth = "", 0  # the hidden element that it is in, and how many of that name
        self.turn_element = ""

    def unclosed(self) -> str | None:
        name = self.hiding or self.draft.element
        return f"<{name}>" if name else "a tag or a comment" if self.is_waiting else None

    def through(self, part: Part) -> Iterator[Text]:
        self.part, self.prose = part, part.prose.sub(_WORD_TAGS, " ")
        size = len(self.prose.text)
        events = self.events.of(self.prose.text)
        self.is_waiting = events[-1].start < size
        for event, after in pairwise([*events, Event(size, Kind.OTHER)]):
            is_free = not self.hiding and event.content in self.dialect.documents
            if is_free and event.kind == Kind.OPEN and not self.draft.element:
                yield from self._finished(event.start, _Draft(event.start, event.content))
            if (new := self._replacement(event)) is not None and event.start < after.start:
                self.draft.edits.append((event.start - self.draft.start, after.start - self.draft.start, new))
            if is_free and event.kind == Kind.CLOSE and event.content == self.draft.element:
                yield from self._finished(after.start, _Draft(after.start))
        turns = [turn._replace(place=0) for turn in self.draft.turns[-1:]]
        yield from self._finished(size, _Draft(0, self.draft.element, self.draft.header, turns, continues=True))

    def _replacement(self, event: Event) -> str | None:
        """None for text that stays."""
        name, dialect = event.content, self.dialect
        if self.hiding or (event.kind == Kind.OPEN and (name in dialect.hidden or name in dialect.headers)):
            return self._hide(event)
        if event.kind in (Kind.TEXT, Kind.OTHER):
            return None if event.kind == Kind.TEXT else ""
        if name == self.draft.element or name in dialect.described:
            self.draft.header.take_attributes(event.attributes)
        starts_turn = self._note_turn(event)
        if name in dialect.gaps and event.kind == Kind.EMPTY:
            return GAP
        if name in dialect.blocks or starts_turn:
            return "\n"
        if name in dialect.inline or event.attributes.get("break") == "no":
            return ""
        return " " if name in dialect.spaces else dialect.other

    def _hide(self, event: Event) -> str:
        self.hiding = self.hiding or event.content
        if self.hiding in self.dialect.headers:
            self.draft.header.take(event)
        elif self.hiding == "speaker" and event.kind == Kind.TEXT and not self.turn_element:
            self.draft.turns.append(TurnAt(self.prose.start_of(event.start), event.content.strip(" \t.:"), {}))
        if event.content == self.hiding and event.kind in (Kind.OPEN, Kind.CLOSE):
            self.depth += 1 if event.kind == Kind.OPEN else -1
        name, self.hiding = self.hiding, self.hiding if self.depth else ""
        return GAP if name in self.dialect.gaps and name in self.dialect.hidden and not self.depth else ""

    def _note_turn(self, event: Event) -> bool:
        """From an element with a speaker, to its end."""
        speaker = speaker_of(dict(event.attributes)) if event.kind == Kind.OPEN else None
        if speaker or (event.kind == Kind.CLOSE and event.content == self.turn_element):
            self.turn_element = event.content if speaker else ""
            fields = self.draft.header.people.get(speaker or "", {})
            self.draft.turns.append(TurnAt(self.prose.start_of(event.start), speaker, fields))
        return bool(speaker)

    def _finished(self, end: int, following: _Draft) -> Iterator[Text]:
        draft, self.draft = self.draft, following
        prose = self.prose[draft.start : end].respelled(lambda text: text.replace("\n", " ").replace("\t", " "))
        prose = self.dialect.finish(without_entities(prose.edited(draft.edits)))
        if prose.text.strip() or (draft.element and not draft.continues):
            place = self.part.place + (self.prose.start_of(draft.start) if draft.start else 0)
            section = Section(self.file_name, place, "", None, self.is_first, draft.continues)
            document = section.document(draft.header.doc_id, draft.header.fields)
            document.origin, self.is_first = self.part.place, False
            has_tokens = self.prose is not self.part.prose
            yield Text.of_prose(document, detokenized(prose) if has_tokens else prose, turns=draft.turns)
