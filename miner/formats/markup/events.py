"""XML or HTML as a series of tags and texts. `html.parser` reads both, gives places, and forgives a bare ampersand."""

import re
from enum import Enum, auto
from html.parser import HTMLParser
from typing import NamedTuple

_SUBSET = re.compile(r"<!DOCTYPE[^\[<>]*+\[[^\]]{0,50000}+\]\s*>")


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    EMPTY = auto()
    TEXT = auto()
    OTHER = auto()  # a comment or a declaration


class Event(NamedTuple):
    """It lasts until the next one starts."""

    start: int
    kind: Kind
    content: str = ""  # a text, or an element's name in lower case
    attributes: dict[str, str] = {}


class Events(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._fed, self._found = 0, list[Event]()

    def of(self, text: str) -> list[Event]:
        """In the next piece of a file. The last is what the parser still waits for the end of, and may be nothing."""
        self._found = []
        self.feed(_digestible(text))
        self._note(Kind.OTHER)
        self._fed += len(text)
        return self._found

    def _note(self, kind: Kind, content: str = "", attributes: list[tuple[str, str | None]] | None = None) -> None:
        values = {name: value for name, value in attributes or () if value}
        self._found.append(Event(max(self.getpos()[1] - self._fed, 0), kind, content, values))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note(Kind.OPEN, tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note(Kind.EMPTY, tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._note(Kind.CLOSE, tag)

    def handle_data(self, data: str) -> None:
        self._note(Kind.TEXT, data)

    def handle_comment(self, data: str) -> None:
        self._note(Kind.OTHER)

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]


def _digestible(text: str) -> str:
    """Character for character. In one line, a column is a place; and the parser misreads XML's square brackets."""
    text = _SUBSET.sub(lambda subset: "<!".ljust(len(subset[0]) - 1) + ">", text.replace("\n", " "))
    return text.replace("<![CDATA[", "<!CDATA->").replace("]]>", "<!>").replace("<![", "<!_")
