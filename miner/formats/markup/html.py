"""Read web pages, keeping the text that a browser shows except for menus."""

import re
from collections.abc import Iterator

from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.markup.elements import MarkupDialect, read_elements
from miner.formats.markup.gutenberg import without_gutenberg_boilerplate
from miner.io.streams import Stream
from miner.text.markup import HTML_BLOCKS
from miner.text.talk import maybe_as_transcript

_START = re.compile(rb"(?is)(?:\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype html|html|head|body|p|div|h[1-6]|article)[\s>]")
_EXTENSION = re.compile(r"\.x?html?(\.\w+)?$", re.IGNORECASE)
_HTML = MarkupDialect(
    blocks=HTML_BLOCKS,
    breaks=frozenset(("br",)),
    spaces=frozenset(("img", "input")),
    hidden=frozenset("script style noscript template nav button select textarea svg math iframe".split()),
    headers=frozenset(("title",)),
    postprocess=lambda prose: maybe_as_transcript(without_gutenberg_boilerplate(prose)),
)


def _recognizes(head: Head) -> bool:
    return bool(_START.match(head.content) or (_EXTENSION.search(head.file.name) and b"<" in head.content))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_elements(stream.file, _HTML)


FORMAT = Format("html", _read, _recognizes, needs_parser=True)
