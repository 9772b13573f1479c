"""Collect a document's metadata from its XML header."""

from dataclasses import dataclass, field

from miner.formats.markup.events import EventKind, MarkupEvent

# These elements are about the electronic edition, whose date is not the text's.
_IGNORED = set("publicationstmt editionstmt respstmt encodingdesc revisiondesc extent conversion subtitle".split())
_PEOPLE = frozenset(("person", "speaker"))
_IDS = ("xml:id", "id")
_NAMESPACES = ("xmlns", "xsi")
_MAX_VALUE_LENGTH = 300  # characters; a longer text is a description, not a value


@dataclass
class XmlMetadata:
    """XmlMetadata keeps the first text under each element name. A person's fields go with their turns."""

    doc_id: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    people: dict[str, dict[str, str]] = field(default_factory=dict)
    _path: list[str] = field(default_factory=list)  # the names of the open elements, without repeats
    _person: dict[str, str] = field(default_factory=dict)  # the fields of the latest person

    def add_attributes(self, attributes: dict[str, str]) -> None:
        self.doc_id = self.doc_id or _find_id(attributes)
        self.fields = _attribute_fields(attributes) | self.fields

    def add_event(self, event: MarkupEvent) -> None:
        if event.kind == EventKind.CLOSE and event.content in self._path:
            del self._path[self._path.index(event.content) :]
        elif event.kind == EventKind.TEXT and self._path:
            self._add_field(self._path[-1], " ".join(event.content.split()))
        elif event.kind in (EventKind.OPEN, EventKind.EMPTY):
            if event.content in _PEOPLE:
                self._person = self.people[_find_id(event.attributes) or ""] = _attribute_fields(event.attributes)
            if event.kind == EventKind.OPEN and event.content not in self._path:
                self._path.append(event.content)
            self._add_field("date", event.attributes.get("when" if event.content == "date" else "date", ""))
            self._add_field(event.content, event.attributes.get("value", ""))

    def _add_field(self, name: str, value: str) -> None:
        if 0 < len(value) <= _MAX_VALUE_LENGTH and name != "p" and _IGNORED.isdisjoint(self._path):
            fields = self.fields if _PEOPLE.isdisjoint(self._path) else self._person
            fields.setdefault(name, value)


def _find_id(attributes: dict[str, str]) -> str | None:
    return next((attributes[name] for name in _IDS if name in attributes), None)


def _attribute_fields(attributes: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in attributes.items() if not (name in _IDS or name.startswith(_NAMESPACES))}
