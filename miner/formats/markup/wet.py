"""Read Common Crawl's WET files, in which a record is the text of a web page and a line is a paragraph."""

import re
from collections.abc import Iterator

from miner.errors import NotCorpusError
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import without_markup
from miner.text.texts import Text

_OPENING = re.compile(r"WARC/(?<![^\n]WARC/)\d\.\d\s*\n(?:[\w-]+:.*\n)++")
_FIELD = re.compile(r"WARC-([\w-]+): *(.*\S)")
_KEPT_FIELDS = {"Target-URI": "url", "Date": "date", "Identified-Content-Language": "language"}


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, _parse_section, _OPENING, rb"\n(?=WARC/\d)")


def _parse_section(section: Section) -> Text | None:
    fields = dict(_FIELD.findall(section.opening[0])) if section.opening else {}
    if fields.get("Type") in ("request", "response", "metadata"):
        raise NotCorpusError(f"{section.file_name} is not mined: it is a WARC or WAT archive. Give its WET file.")
    if fields.get("Type") == "warcinfo":
        return None
    meta = {name: fields[warc_name] for warc_name, name in _KEPT_FIELDS.items() if warc_name in fields}
    return Text.of_prose(section.document(fields.get("Record-ID", "").strip("<>"), meta), without_markup(section.text))


FORMAT = Format(
    "wet", _read, lambda head: head.content.startswith(b"WARC/"), needs_parser=True, split=Split.FROM_THE_START
)
