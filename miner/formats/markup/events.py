"""Turn XML or HTML into a series of events. `html.parser` reads both, gives offsets, and accepts a bare ampersand."""

import re
from enum import Enum, auto
from html.parser import HTMLParser
from typing import NamedTuple

_DOCTYPE_WITH_SUBSET = re.compile(r"<!DOCTYPE[^\[<>]*+\[[^\]]{0,50000}+\]\s*>")


class EventKind(Enum):
    OPEN = auto()
    CLOSE = auto()
    EMPTY = auto()
    TEXT = auto()
    OTHER = auto()  # a comment or a declaration


class MarkupEvent(NamedTuple):
    """A MarkupEvent is a tag, a run of text or a comment. It ends where the next one starts."""

    start: int
    kind: EventKind
    content: str = ""  # a text, or an element's name in lower case
    attributes: dict[str, str] = {}


class EventParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._characters_fed, self._events = 0, list[MarkupEvent]()

    def parse(self, text: str) -> list[MarkupEvent]:
        """Return the events in a file's next chunk. The last stands for the unfinished rest, and may be empty."""
        self._events = []
        self.feed(_prepare(text))
        self._add_event(EventKind.OTHER)
        self._characters_fed += len(text)
        return self._events

    def _add_event(self, kind: EventKind, content: str = "", attrs: list[tuple[str, str | None]] | None = None) -> None:
        values = {name: value for name, value in attrs or () if value}
        self._events.append(MarkupEvent(max(self.getpos()[1] - self._characters_fed, 0), kind, content, values))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add_event(EventKind.OPEN, tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add_event(EventKind.EMPTY, tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._add_event(EventKind.CLOSE, tag)

    def handle_data(self, data: str) -> None:
        self._add_event(EventKind.TEXT, data)

    def handle_comment(self, data: str) -> None:
        self._add_event(EventKind.OTHER)

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]


def _prepare(text: str) -> str:
    """Make the text one line, so that columns are offsets, and mask the square brackets that the parser misreads."""
    text = _DOCTYPE_WITH_SUBSET.sub(lambda match: "<!".ljust(len(match[0]) - 1) + ">", text.replace("\n", " "))
    return text.replace("<![CDATA[", "<!CDATA->").replace("]]>", "<!>").replace("<![", "<!_")
