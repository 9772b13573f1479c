"""Markdown: its headings and paragraphs, without code and front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import LINK_TARGET, without_markup
from miner.text.texts import Text

_NAME = re.compile(r"\.(md|markdown|rmd|qmd)(\.\w+)?$", re.IGNORECASE)
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")  # its inline tokens have no places
_FRONT_MATTER = re.compile(r"\s*---\s*\n(?=\w+:)(?s:.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\n")
_FIELD = re.compile(r"""(?m)^(\w+):[ \t]*["']?(.*?[^\s"'])["']?[ \t]*$""")
_LINE_MARKS = re.compile(r"^(?:[ \t>]++|[-*+][ \t]|\d{1,9}[.)][ \t]|#{1,6}[ \t]|\[[ xX]\] )*+|^[=-]+\s*$|(?<= )#+\s*$")
_UNSAID = re.compile(r"`+|\\(?=[^\w\s])|\[\^\w+\]:?|!(?=\[)")
_IMAGE = re.compile(r"!\[[^\[\]]*+\]\([^()\n]*+\)")
_LINK = re.compile(rf"\[(?P<kept>[^\[\]]++)\](?:\[[^\[\]]*+\]|{LINK_TARGET})")


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, _text)


def _text(section: Section) -> Text:
    front = _FRONT_MATTER.match(section.text) if section.is_first else None
    document = section.document(meta=dict(_FIELD.findall(front[0])) if front else {})
    text = " " * (front.end() - 1) + section.text[front.end() - 1 :] if front else section.text
    prose = without_markup(_IMAGE.sub(_blank, _running_text(text)))
    return Text.of_prose(document, prose.keeping(_LINK).sub(_UNSAID, ""))


def _running_text(text: str) -> str:
    """Character for character, with each paragraph on one line and all else blank."""
    lines = text.split("\n")
    kept, ends = [" " * len(line) for line in lines], ["\n"] * (len(lines) - 1) + [""]
    for block in _BLOCKS.parse(text):
        if block.map and block.type in ("paragraph_open", "heading_open", "html_block", "tr_open"):
            first, last = block.map
            kept[first:last] = (_LINE_MARKS.sub(_blank, line) for line in lines[first:last])
            ends[first : last - 1] = " " * (last - 1 - first)
            if block.type == "tr_open":
                kept[first] = kept[first].replace("|", "\n")
    return "".join(line + end for line, end in zip(kept, ends, strict=True))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


FORMAT = Format(
    "markdown", _read, lambda head: bool(_NAME.search(head.file.name)), needs_parser=True, split=Split.FROM_THE_START
)
