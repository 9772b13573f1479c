"""The prose among the elements of XML or HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from miner.errors import Problem, UnreadableError
from miner.formats.base import Item
from miner.formats.doc_tags import speaker_of
from miner.formats.markup.events import Event, Events, Kind
from miner.formats.markup.headers import Header
from miner.formats.sections import Part, Section, parts
from miner.io.streams import InputFile
from miner.text.markup import without_entities
from miner.text.prose import GAP, Edit, Prose
from miner.text.talk import Talk
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

# Most of a tagged corpus is these, and the parser would take several times as long over them.
_WORD_TAG = r"/?(?:w|c|pc|mw)(?:\s[^<>]*+)?>"
_WORD_TAGS = re.compile(rf"<{_WORD_TAG}(?:<{_WORD_TAG})*+")
_OWN_SPACE = re.compile(r"\s</w>|</w> <w")
_BOUNDARIES = rb"[\s>](?=<(?:TEI|bncDoc|document)[\s>.])", rb"[\s>](?=<(?:p|u|s|w:p)[\s>])", rb"[\s>](?=<)"
_ANONYMOUS = " Anon "  # for a name that was taken out; the sentence is whole


@dataclass(frozen=True)
class Dialect:
    """Sets of elements' names, in lower case."""

    blocks: frozenset[str]  # no sentence runs through their edges
    hidden: frozenset[str]  # no part of the text
    replaced: frozenset[str] = frozenset()  # nor are these, inside a <choice>
    headers: frozenset[str] = frozenset()  # nor these, but they describe it
    breaks: frozenset[str] = frozenset()  # they end a sentence, unless it goes on in lower case
    spaces: frozenset[str] = frozenset()
    inline: frozenset[str] = frozenset()  # they may start inside a word
    other: str = ""  # what the tags of all other elements stand for
    documents: frozenset[str] = frozenset()
    described: frozenset[str] = frozenset()  # their attributes are the document's
    finish: Callable[[Prose], Talk] = lambda prose: (prose, [])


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
        raise UnreadableError(f"{file.name} ends inside {unclosed}, so text may be missing: mend it, or copy it again.")


class _Walk:
    def __init__(self, file_name: str, dialect: Dialect) -> None:
        self.file_name, self.dialect, self.events = file_name, dialect, Events()
        self.draft, self.is_first, self.is_in_tag, self.is_in_choice = _Draft(), True, False, False
        self.hiding, self.depth = "", 0  # the hidden element that it is in, and how many of that name
        self.turn_element = ""

    def unclosed(self) -> str | None:
        if name := self.hiding or self.draft.element:
            return f"<{name}>"
        return "a tag or a comment" if self.is_in_tag else None

    def through(self, part: Part) -> Iterator[Text]:
        self.part = part
        self.prose = part.prose.sub(_WORD_TAGS, "" if _OWN_SPACE.search(part.prose.text) else " ")
        events, size = self.events.of(self.prose.text), len(self.prose.text)
        self.is_in_tag = events[-1].start < size
        for event, after in pairwise([*events, Event(size, Kind.OTHER)]):
            if event.kind == Kind.OPEN and self._is_document(event):
                yield from self._finished(event.start, _Draft(event.start, event.content))
            if (new := self._replacement(event, after)) is not None and event.start < after.start:
                self.draft.edits.append((event.start - self.draft.start, after.start - self.draft.start, new))
            if event.kind == Kind.CLOSE and self._is_document(event):
                yield from self._finished(after.start, _Draft(after.start))
        turns = [turn._replace(place=0) for turn in self.draft.turns[-1:]]
        yield from self._finished(size, _Draft(0, self.draft.element, self.draft.header, turns, continues=True))

    def _is_document(self, tag: Event) -> bool:
        """TEI's <text> is one only outside <TEI>."""
        return tag.content in self.dialect.documents and self.draft.element in (None, tag.content) and not self.hiding

    def _replacement(self, event: Event, after: Event) -> str | None:
        """None for text that stays."""
        name, dialect = event.content, self.dialect
        if self.hiding or (event.kind == Kind.OPEN and self._is_hidden(name)):
            return self._hidden(event)
        if event.kind in (Kind.TEXT, Kind.OTHER):
            return None if event.kind == Kind.TEXT else ""
        if name == "choice":
            self.is_in_choice = event.kind == Kind.OPEN
        if name == self.draft.element or name in dialect.described:
            self.draft.header.take_attributes(event.attributes)
        if self._starts_turn(event) or name in dialect.blocks:
            return "\n"
        if name in dialect.breaks:
            return " " if after.kind == Kind.TEXT and after.content.lstrip()[:1].islower() else "\n"
        if event.kind == Kind.EMPTY and (missing := _for_missing_words(event)):
            return missing
        if name in dialect.inline or event.attributes.get("break") == "no":
            return ""
        return " " if name in dialect.spaces else dialect.other

    def _is_hidden(self, name: str) -> bool:
        is_replaced = self.is_in_choice and name in self.dialect.replaced
        return is_replaced or name in self.dialect.hidden or name in self.dialect.headers

    def _hidden(self, event: Event) -> str:
        """What stands for a piece of a hidden element: nothing, unless that is a <gap> with a description."""
        is_start, self.hiding = not self.hiding, self.hiding or event.content
        if self.hiding in self.dialect.headers:
            self.draft.header.take(event)
        elif self.hiding == "speaker" and event.kind == Kind.TEXT and not self.turn_element:
            self.turn_element = "sp"
            self.draft.turns.append(TurnAt(self.prose.start_of(event.start), event.content.strip(" \t.:"), {}))
        if event.content == self.hiding and event.kind in (Kind.OPEN, Kind.CLOSE):
            self.depth += 1 if event.kind == Kind.OPEN else -1
            self.hiding = self.hiding if self.depth else ""
        return _for_missing_words(event) if is_start else ""

    def _starts_turn(self, tag: Event) -> bool:
        """One lasts from an element with a speaker to that element's end, which is noted too."""
        speaker = speaker_of(dict(tag.attributes)) if tag.kind == Kind.OPEN else None
        if speaker or (tag.kind == Kind.CLOSE and tag.content == self.turn_element):
            self.turn_element = tag.content if speaker else ""
            fields = self.draft.header.people.get(speaker, {}) if speaker else {}
            self.draft.turns.append(TurnAt(self.prose.start_of(tag.start), speaker, fields))
        return bool(speaker)

    def _finished(self, end: int, following: _Draft) -> Iterator[Text]:
        draft, self.draft = self.draft, following
        prose = self.prose[draft.start : end].respelled(lambda text: text.replace("\n", " ").replace("\t", " "))
        prose = without_entities(prose.edited(draft.edits))
        if prose.text.strip() or (draft.element and not draft.continues):
            place = self.part.place + (self.prose.start_of(draft.start) if draft.start else 0)
            section = Section(self.file_name, place, "", None, self.is_first, draft.continues)
            document = section.document(draft.header.doc_id, draft.header.fields)
            document.origin, self.is_first = self.part.place, False
            has_tokens = self.prose is not self.part.prose
            prose, turns = self.dialect.finish(detokenized(prose) if has_tokens else prose)
            yield Text.of_prose(document, prose, turns=draft.turns or turns)


def _for_missing_words(tag: Event) -> str:
    if tag.content == "anon" or (tag.content == "gap" and re.search("name|anonym", str(tag.attributes.values()))):
        return _ANONYMOUS
    return GAP if tag.content in ("gap", "unclear") else ""
