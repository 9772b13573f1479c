"""The fields in an XML document's header."""

from dataclasses import dataclass, field

from miner.formats.markup.events import Event, Kind

# These are about the electronic edition, whose date is not the text's.
_NOT_OF_THE_TEXT = frozenset(
    "publicationstmt editionstmt respstmt encodingdesc revisiondesc extent conversion subtitle".split()
)
_PEOPLE = frozenset(("person", "speaker"))
_IDS = ("xml:id", "id")
_LONGEST = 300  # characters; a longer text is a description, not a value


@dataclass
class Header:
    """The first text under each element's name. Those of a person go with that person's turns."""

    doc_id: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    people: dict[str, dict[str, str]] = field(default_factory=dict)
    _path: list[str] = field(default_factory=list)
    _person: dict[str, str] = field(default_factory=dict)

    def take_attributes(self, attributes: dict[str, str]) -> None:
        self.doc_id = self.doc_id or _id_among(attributes)
        self.fields = _values(attributes) | self.fields

    def take(self, event: Event) -> None:
        if event.kind == Kind.CLOSE and event.content in self._path:
            del self._path[self._path.index(event.content) :]
        elif event.kind == Kind.TEXT and self._path:
            self._note(self._path[-1], " ".join(event.content.split()))
        elif event.kind in (Kind.OPEN, Kind.EMPTY):
            if event.content in _PEOPLE:
                self._person = self.people[_id_among(event.attributes) or ""] = _values(event.attributes)
            is_new = event.kind == Kind.OPEN and event.content not in self._path
            self._path += [event.content] if is_new else []
            self._note("date", event.attributes.get("when" if event.content == "date" else "date", ""))
            self._note(event.content, event.attributes.get("value", ""))

    def _note(self, name: str, value: str) -> None:
        if 0 < len(value) <= _LONGEST and name != "p" and _NOT_OF_THE_TEXT.isdisjoint(self._path):
            (self.fields if _PEOPLE.isdisjoint(self._path) else self._person).setdefault(name, value)


def _id_among(attributes: dict[str, str]) -> str | None:
    return next((attributes[name] for name in _IDS if name in attributes), None)


def _values(attributes: dict[str, str]) -> dict[str, str]:
    return {
        name: value for name, value in attributes.items() if name not in _IDS and not name.startswith(("xmlns", "xsi"))
    }
