"""Read Common Crawl's WET files, in which a record is the text of a web page and a line is a paragraph."""

import re

from miner.errors import NotCorpusError
from miner.formats.sections import Section, section_format
from miner.text.markup import without_markup
from miner.text.texts import Text

_OPENING = re.compile(r"WARC/(?<![^\n]WARC/)\d\.\d\s*\n(?:[\w-]+:.*\n)++")
_BOUNDARY = rb"\n(?=WARC/\d)"
_FIELD = re.compile(r"WARC-([\w-]+): *(.*\S)")
_KEPT_FIELDS = {"Target-URI": "url", "Date": "date", "Identified-Content-Language": "language"}


def _parse_section(section: Section) -> Text | None:
    fields = dict(_FIELD.findall(section.opening[0])) if section.opening else {}
    if fields.get("Type") in ("request", "response", "metadata"):
        raise NotCorpusError(f"{section.file_name} is not mined: it is a WARC or WAT archive. Give its WET file.")
    if fields.get("Type") == "warcinfo":
        return None
    meta = {name: fields[warc_name] for warc_name, name in _KEPT_FIELDS.items() if warc_name in fields}
    return Text.of_prose(section.document(fields.get("Record-ID", "").strip("<>"), meta), without_markup(section.text))


FORMAT = section_format("wet", _parse_section, lambda head: head.content.startswith(b"WARC/"), _OPENING, _BOUNDARY)
