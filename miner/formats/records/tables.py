"""Read CSV and TSV, with a document or a turn in each row."""

import re
from collections.abc import Iterator
from dataclasses import replace

from miner import errors
from miner.errors import NotCorpusError, Problem
from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.fields import find_field
from miner.formats.records.base import RawRecord, read_records, refuse_two_text_columns
from miner.io.spreadsheets import OPEN_QUOTE, Layout
from miner.io.streams import InputFile, Stream, lines

FILE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)
_MIN_REGULARITY = 0.5  # the share of rows as wide as the header, for a file that is not named like a table


def _recognizes(head: Head) -> bool:
    """Look for a header with the text field, and if in doubt for prose under it: "text" may be a word in a list."""
    has_suffix = bool(FILE_NAME.search(head.file.name))
    layout = head.layout if has_suffix or head.has_cell(head.options.text_field) else None
    if not (layout and (name := find_field(layout.names, head.options.text_field))):
        return False
    if has_suffix and layout.header.line == 1:
        return True
    column = layout.names.index(name)
    has_prose = any(" " in cell for row in layout.body(head.first_lines) for cell in row.cells[column : column + 1])
    return has_prose and (has_suffix or (len(layout.names) > 1 and layout.regularity > _MIN_REGULARITY))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, layout = stream.file, Head(stream.file, options).layout
    if not layout:
        raise NotCorpusError(f"{file.name} is not mined: it has no header row. Add one, with {options.text_field!r}.")
    if options.id_field == "id":
        id_field = find_field(layout.names, "id") or find_field(layout.names, "doc_id") or "id"
        options = replace(options, id_field=id_field)
    return read_records(_rows(file, layout), options, file.name, "line")


def _rows(file: InputFile, layout: Layout) -> Iterator[RawRecord | Problem]:
    names = layout.names
    for line, cells, may_be_merged in layout.body(lines(file, keep_ends=True)):
        if may_be_merged:
            yield Problem(file.name, None, errors.DOUBTFUL, f"{file.name}, line {line}, {OPEN_QUOTE}.")
        if "".join(cells[len(names) :]).strip():
            detail = f"The row at line {line} is skipped: it has more cells than the header. Put its text in quotes."
            yield Problem(file.name, None, errors.DAMAGED, detail)
        else:
            yield RawRecord(dict(zip(names, cells, strict=False)), line)


def _field_names(head: Head) -> list[str] | None:
    if head.layout:
        refuse_two_text_columns(head.layout.header.cells, head)
    return head.layout and head.layout.names


FORMAT = Format("csv", _read, _recognizes, needs_parser=True, field_names=_field_names)
