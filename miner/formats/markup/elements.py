"""Extract documents, with their prose, turns and metadata, from XML or HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from miner.errors import Problem, UnreadableError
from miner.formats.base import Item
from miner.formats.doc_tags import pop_speaker
from miner.formats.markup import nexis
from miner.formats.markup.events import EventKind, EventParser, MarkupEvent
from miner.formats.markup.headers import XmlMetadata
from miner.formats.markup.nested_turns import text_with_whole_sentences
from miner.formats.sections import FilePart, Section, read_parts
from miner.io.streams import InputFile
from miner.text.markup import without_entities
from miner.text.prose import GAP, Edit, Prose
from miner.text.talk import Talk
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

# Word tags are most of a tagged corpus. A regex removes them several times faster than the parser would.
_WORD_TAG = r"/?(?:w|c|pc|mw)(?:\s[^<>]*+)?>"
_WORD_TAGS = re.compile(rf"<{_WORD_TAG}(?:<{_WORD_TAG})*+")
_TOUCHING_HYPHEN = re.compile(r"</w><(p?c)(?:\s[^<>]*+)?>(?P<kept>-)</\1><w(?:\s[^<>]*+)?>")
_MAX_WORDS_PER_SPACE = 4  # in a file that has its spaces inside its word tags, as the BNC has
_BOUNDARIES = rb"[\s>](?=<(?:TEI|bncDoc|document)[\s>.])", rb"[\s>](?=<(?:p|u|s|w:p)[\s>])", rb"[\s>](?=<)"
_ANONYMOUS = " Anon "  # replaces a redacted name, which leaves no gap in the sentence


@dataclass(frozen=True)
class MarkupDialect:
    """A MarkupDialect says how to treat the elements of one XML vocabulary, by their names in lower case."""

    blocks: frozenset[str]  # their tags end a sentence
    hidden: frozenset[str]  # their content is dropped
    replaced: frozenset[str] = frozenset()  # their content is dropped inside a <choice>
    headers: frozenset[str] = frozenset()  # their content is metadata
    breaks: frozenset[str] = frozenset()  # they end a sentence, unless it continues in lower case
    spaces: frozenset[str] = frozenset()  # their tags become spaces
    inline: frozenset[str] = frozenset()  # they may start inside a word
    default_replacement: str = ""  # for the tags of all other elements
    documents: frozenset[str] = frozenset()  # they enclose a document
    described: frozenset[str] = frozenset()  # their attributes are the document's metadata
    turn_starts: frozenset[str] = frozenset()  # they have no end tag, and `name` is the speaker from there on
    postprocess: Callable[[Prose], Talk] = lambda prose: (prose, [])


@dataclass
class _PendingDocument:
    """A _PendingDocument collects a document, or as much of it as lies in one part of the file."""

    start: int = 0
    element: str | None = None  # the name of the element that encloses it
    header: XmlMetadata = field(default_factory=XmlMetadata)
    turns: list[TurnAt] = field(default_factory=list)
    resumes: dict[int, int] = field(default_factory=dict)  # see `text_with_whole_sentences`
    edits: list[Edit] = field(default_factory=list)
    continues: bool = False  # whether it began in an earlier part


class _OpenTurn(NamedTuple):
    element: str  # its end tag will end the turn
    turn: TurnAt
    interrupts: int  # the index of the turn before it in the pending document, or -1


def read_elements(file: InputFile, dialect: MarkupDialect) -> Iterator[Item]:
    reader = _ElementReader(file.name, dialect)
    for part in read_parts(file, nexis.END_OF_ARTICLE, *_BOUNDARIES):
        yield from [part] if isinstance(part, Problem) else reader.read_part(part)
    if unclosed := reader.unclosed_markup():
        raise UnreadableError(f"{file.name} ends inside {unclosed}, so text may be missing: mend it, or copy it again.")


class _ElementReader:
    """An _ElementReader turns a file's parts into documents, and tracks which elements are open between parts."""

    def __init__(self, file_name: str, dialect: MarkupDialect) -> None:
        self.file_name, self.dialect, self.parser = file_name, dialect, EventParser()
        self.pending, self.is_first, self.is_in_tag, self.is_in_choice = _PendingDocument(), True, False, False
        self.hidden_element, self.depth = "", 0  # the open hidden element, and how deep it is nested in itself
        self.open_turns: list[_OpenTurn] = []  # the innermost is last

    def unclosed_markup(self) -> str | None:
        if name := self.hidden_element or self.pending.element:
            return f"<{name}>"
        return "a tag or a comment" if self.is_in_tag else None

    def read_part(self, part: FilePart) -> Iterator[Text]:
        self.part = part
        self.prose = _without_word_tags(part.prose)
        events, size = self.parser.parse(self.prose.text), len(self.prose.text)
        self.is_in_tag = events[-1].start < size
        for event, next_event in pairwise([*events, MarkupEvent(size, EventKind.OTHER)]):
            if event.kind == EventKind.OPEN and self._is_document(event):
                yield from self._finish_document(event.start, _PendingDocument(event.start, event.content))
            if (replacement := self._handle_event(event, next_event)) is not None and event.start < next_event.start:
                origin = self.pending.start
                self.pending.edits.append((event.start - origin, next_event.start - origin, replacement))
            if event.kind == EventKind.CLOSE and self._is_document(event):
                yield from self._finish_document(next_event.start, _PendingDocument(next_event.start))
        turns = [turn._replace(offset=0) for turn in self.pending.turns[-1:]]
        continuation = _PendingDocument(0, self.pending.element, self.pending.header, turns, continues=True)
        yield from self._finish_document(size, continuation)

    def _is_document(self, tag: MarkupEvent) -> bool:
        """Return whether the tag opens or closes a document. TEI's <text> does so only outside <TEI>."""
        is_outermost = self.pending.element in (None, tag.content)
        return tag.content in self.dialect.documents and is_outermost and not self.hidden_element

    def _handle_event(self, event: MarkupEvent, next_event: MarkupEvent) -> str | None:
        """Update the state for an event, and return what replaces it in the prose, or None to keep it."""
        name, dialect = event.content, self.dialect
        if self.hidden_element or (event.kind == EventKind.OPEN and self._is_hidden(name)):
            return self._handle_hidden_event(event)
        if event.kind in (EventKind.TEXT, EventKind.OTHER):
            return None if event.kind == EventKind.TEXT else ""
        if name == "choice":
            self.is_in_choice = event.kind == EventKind.OPEN
        if name == self.pending.element or name in dialect.described:
            self.pending.header.add_attributes(event.attributes)
        if self._track_turn(event) or name in dialect.blocks:
            return "\n"
        if name in dialect.breaks:
            return " " if next_event.kind == EventKind.TEXT and next_event.content.lstrip()[:1].islower() else "\n"
        if event.kind == EventKind.EMPTY and (placeholder := _placeholder(event)):
            return placeholder
        if name in dialect.inline or event.attributes.get("break") == "no":
            return ""
        return " " if name in dialect.spaces else dialect.default_replacement

    def _is_hidden(self, name: str) -> bool:
        is_replaced = self.is_in_choice and name in self.dialect.replaced
        return is_replaced or name in self.dialect.hidden or name in self.dialect.headers

    def _handle_hidden_event(self, event: MarkupEvent) -> str:
        """Take metadata or a speaker from an event in a hidden element. Return "", or the placeholder for a <gap>."""
        is_start, self.hidden_element = not self.hidden_element, self.hidden_element or event.content
        if self.hidden_element in self.dialect.headers:
            self.pending.header.add_event(event)
        elif self.hidden_element == "speaker" and event.kind == EventKind.TEXT and not self.open_turns:
            self._open_turn("sp", TurnAt(self.prose.start_of(event.start), event.content.strip(" \t.:"), {}))
        if event.content == self.hidden_element and event.kind in (EventKind.OPEN, EventKind.CLOSE):
            self.depth += 1 if event.kind == EventKind.OPEN else -1
            self.hidden_element = self.hidden_element if self.depth else ""
        return _placeholder(event) if is_start else ""

    def _track_turn(self, tag: MarkupEvent) -> bool:
        """Record a turn's start at an element with a speaker, and its end at the end tag. Return whether one starts."""
        offset, turns = self.prose.start_of(tag.start), self.pending.turns
        if tag.kind != EventKind.CLOSE and tag.content in self.dialect.turn_starts:
            fields = {name: value for name, value in tag.attributes.items() if name not in ("id", "name")}
            turns.append(TurnAt(offset, tag.attributes.get("name"), fields))
            return True
        if tag.kind == EventKind.OPEN and (speaker := pop_speaker(dict(tag.attributes))):
            self._open_turn(tag.content, TurnAt(offset, speaker, self.pending.header.people.get(speaker, {})))
            return True
        if tag.kind != EventKind.CLOSE or not self.open_turns or tag.content != self.open_turns[-1].element:
            return False
        interrupted = self.open_turns.pop().interrupts
        if self.open_turns and interrupted >= 0:
            self.pending.resumes[len(turns)] = interrupted
        turns.append(self.open_turns[-1].turn._replace(offset=offset) if self.open_turns else TurnAt(offset, None, {}))
        return bool(self.open_turns)

    def _open_turn(self, element: str, turn: TurnAt) -> None:
        self.open_turns.append(_OpenTurn(element, turn, len(self.pending.turns) - 1))
        self.pending.turns.append(turn)

    def _finish_document(self, end: int, following: _PendingDocument) -> Iterator[Text]:
        """Yield the pending document, which ends at `end`, and start the following one."""
        pending, self.pending = self.pending, following
        self.open_turns = [turn._replace(interrupts=-1) for turn in self.open_turns if following.continues]
        prose = self.prose[pending.start : end].map_text(lambda text: text.replace("\n", " ").replace("\t", " "))
        prose = without_entities(prose.edited(pending.edits))
        if prose.text.strip() or (pending.element and not pending.continues):
            place = self.part.place + (self.prose.start_of(pending.start) if pending.start else 0)
            section = Section(self.file_name, place, "", None, self.is_first, pending.continues)
            document = section.document(pending.header.doc_id, pending.header.fields)
            document.origin, self.is_first = self.part.place, False
            had_word_tags = self.prose is not self.part.prose
            prose = detokenized(prose) if had_word_tags else prose
            if nexis.is_export(prose.text):
                yield from nexis.articles(document, prose)
                return
            prose, turns = self.dialect.postprocess(prose)
            if pending.resumes:
                yield text_with_whole_sentences(document, prose, pending.turns, pending.resumes)
            else:
                yield Text.of_prose(document, prose, turns=pending.turns or turns)


def _without_word_tags(prose: Prose) -> Prose:
    """Remove the word tags. They become spaces, since they may touch, unless the words' own spaces are inside them."""
    text = prose.text
    if _MAX_WORDS_PER_SPACE * text.count(" </w>") > text.count("</w>"):
        return prose.sub(_WORD_TAGS, "")
    return (prose.keep_group(_TOUCHING_HYPHEN) if ">-</" in text else prose).sub(_WORD_TAGS, " ")


def _placeholder(tag: MarkupEvent) -> str:
    """Return what stands for the words that an element says are missing, or "" if it is not such an element."""
    if tag.content == "anon" or (tag.content == "gap" and re.search("name|anonym", str(tag.attributes.values()))):
        return _ANONYMOUS
    return GAP if tag.content in ("gap", "unclear") else ""
