"""Read Markdown's headings and paragraphs. Code is dropped, and front matter becomes metadata."""

import re

from markdown_it import MarkdownIt

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.text.markup import LINK_TARGET, without_markup
from miner.text.prose import blank
from miner.text.talk import maybe_as_transcript
from miner.text.texts import Text

_EXTENSION = re.compile(r"\.(md|markdown|rmd|qmd)(\.\w+)?$", re.IGNORECASE)
_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")  # its inline tokens have no offsets
_FRONT_MATTER = re.compile(r"\s*---\s*\n(?=\w+:)(?s:.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\n")
_FIELD = re.compile(r"""(?m)^(\w+):[ \t]*["']?(.*?[^\s"'])["']?[ \t]*$""")
_LINE_MARKS = re.compile(r"^(?:[ \t>]++|[-*+][ \t]|\d{1,9}[.)][ \t]|#{1,6}[ \t]|\[[ xX]\] )*+|^[=-]+\s*$|(?<= )#+\s*$")
_INLINE_MARKS = re.compile(r"`+|\\(?=[^\w\s])|\[\^\w+\]:?|!(?=\[)")
_IMAGE = re.compile(r"!\[[^\[\]]*+\]\([^()\n]*+\)")
_LINK = re.compile(rf"\[(?P<kept>[^\[\]]++)\](?:\[[^\[\]]*+\]|{LINK_TARGET})")


def _recognizes(head: Head) -> bool:
    return bool(_EXTENSION.search(head.file.name))


def _parse_section(section: Section) -> Text:
    text, meta = section.text, {}
    if section.is_first and (front_matter := _FRONT_MATTER.match(text)):
        meta = dict(_FIELD.findall(front_matter[0]))
        text = text[front_matter.end() - 1 :].rjust(len(text))  # blanked, to keep the offsets
    prose = without_markup(_IMAGE.sub(blank, _running_text(text)))
    prose, turns = maybe_as_transcript(prose.keep_group(_LINK).sub(_INLINE_MARKS, ""))
    return Text.of_prose(section.document(meta=meta), prose, turns=turns)


def _running_text(text: str) -> str:
    """Put each paragraph on one line and blank everything else, keeping all offsets."""
    lines = text.split("\n")
    output, line_ends = [" " * len(line) for line in lines], ["\n"] * (len(lines) - 1) + [""]
    for block in _BLOCK_PARSER.parse(text):
        if block.map and block.type in ("paragraph_open", "heading_open", "html_block", "tr_open"):
            first, last = block.map
            output[first:last] = (_LINE_MARKS.sub(blank, line) for line in lines[first:last])
            line_ends[first : last - 1] = " " * (last - 1 - first)
            if block.type == "tr_open":
                output[first] = output[first].replace("|", "\n")
    return "".join(line + end for line, end in zip(output, line_ends, strict=True))


FORMAT = section_format("markdown", _parse_section, _recognizes)
