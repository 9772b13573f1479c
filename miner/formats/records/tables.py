"""CSV and TSV: a document, or a turn, in each row."""

import re
from collections.abc import Iterator
from dataclasses import replace

from miner import errors
from miner.errors import NotCorpusError, Problem
from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.fields import name_among
from miner.formats.records.base import Found, read_records, refuse_two_texts
from miner.io.spreadsheets import OPEN_QUOTE, Layout
from miner.io.streams import InputFile, Stream, lines

NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)


def _recognizes(head: Head) -> bool:
    """By a header that has the text's field. In a file with a word on each line, "text" may be just one of them."""
    is_named = bool(NAME.search(head.file.name))
    layout = head.layout if is_named or head.has_cell(head.options.text_field) else None
    if not (layout and (name := name_among(layout.names, head.options.text_field))):
        return False
    if is_named and layout.header.line == 1:
        return True
    column = layout.names.index(name)
    has_prose = any(" " in cell for row in layout.body(head.first_lines) for cell in row.cells[column : column + 1])
    return has_prose and (is_named or (len(layout.names) > 1 and layout.regularity > 0.5))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, layout = stream.file, Head(stream.file, options).layout
    if not layout:
        raise NotCorpusError(f"{file.name} is not mined: it has no header row. Add one, with {options.text_field!r}.")
    if options.id_field == "id":
        options = replace(
            options, id_field=name_among(layout.names, "id") or name_among(layout.names, "doc_id") or "id"
        )
    return read_records(_rows(file, layout), options, file.name, "line")


def _rows(file: InputFile, layout: Layout) -> Iterator[Found | Problem]:
    names = layout.names
    for line, cells, may_be_several in layout.body(lines(file, keep_ends=True)):
        if may_be_several:
            yield Problem(file.name, None, errors.DOUBTFUL, f"{file.name}, line {line}, {OPEN_QUOTE}.")
        if "".join(cells[len(names) :]).strip():
            detail = f"The row at line {line} is skipped: it has more cells than the header. Put its text in quotes."
            yield Problem(file.name, None, errors.DAMAGED, detail)
        else:
            yield Found(dict(zip(names, cells, strict=False)), line)


def _field_names(head: Head) -> list[str] | None:
    if head.layout:
        refuse_two_texts(head.layout.header.cells, head)
    return head.layout and head.layout.names


FORMAT = Format("csv", _read, _recognizes, needs_parser=True, field_names=_field_names)
