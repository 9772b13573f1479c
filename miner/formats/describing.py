"""Giving a file's documents their source, type and date: from their own fields, their folders' and a side table's."""

import datetime
import re
from urllib.parse import unquote

from miner import errors
from miner.errors import Problem
from miner.formats.base import ReadOptions
from miner.formats.fields import dates_among, name_among
from miner.io.dates import AmbiguousDateError, written_date
from miner.io.spreadsheets import spelled_alike
from miner.io.streams import InputFile
from miner.syntax.documents import Document, Turn

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_YEAR = re.compile(r"\d{4}(\.0)?")
_TIME = re.compile(r"(?i)-?[\d:]+([.,]\d+)?( ?[ap]\.?m\.?)?")
_UNKNOWN = re.compile(r"(?i)[\W0]*|n/?a|nan|nat|none|null|unknown|undated|n\.? ?d\.?")


def _folder_fields(file: InputFile) -> dict[str, str]:
    """Hive's folders, such as `source=apw/`, hold the fields that Spark's `partitionBy` takes out of the records."""
    pairs = (folder.partition("=") for folder in file.location.parent.path.split("/") if folder.isprintable())
    return {name: unquote(value) for name, _, value in pairs if value not in ("", _HIVE_NULL)}


class Describing:
    """A document's own fields count for more than its folders', and the side table's for most."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self._path, self._folders, self._options = file.location.path, _folder_fields(file), options
        self._doubts: dict[str, Problem] = {}  # of each kind, the first in the file

    def doubts(self, documents: list[Document]) -> list[Problem]:
        """Describe them, and give the doubts that are new."""
        known = len(self._doubts)
        for document in documents:
            if document.meta or self._folders or self._options.metadata:
                self._describe(document)
            document.turns = tuple(self._dated(turn, document) for turn in document.turns)
        return list(self._doubts.values())[known:]

    def _describe(self, document: Document) -> None:
        has = {"source": document.source, "type": document.type, "date": document.date}
        folders = {name: value for name, value in self._folders.items() if not has.get(name)}
        document.meta = self._take_columns(document, folders | document.meta)
        if table := self._options.metadata:
            if (fields := table.fields_of(document, self._path)) is None:
                lack = f"documents that {table.location.name} has no row for, such as {document.doc_id}"
                self._doubt("row", document, f"{lack}. Add them, by doc_id or by file name")
            document.meta |= self._take_columns(document, fields or {})

    def _take_columns(self, document: Document, fields: dict[str, str]) -> dict[str, str]:
        """Returns the fields that have no column of their own."""
        names = {spelled_alike(name): name for name in fields}
        if "source" in names:
            document.source = fields.pop(names["source"])
        if "type" in names:
            document.type = fields.pop(names["type"])
        if "speaker" in names and not document.turns:
            document.turns = (Turn(0, fields.pop(names["speaker"]), {}),)
        if "date" in names and _YEAR.fullmatch(fields[names["date"]]):
            fields.setdefault("year", fields.pop(names["date"])[:4])
        for name, value in dates_among(fields).items():
            if date := self._read_date(document, value, name == names.get("date")):
                document.date = date
                if name == names.get("date"):
                    del fields[name]
                break
        return fields

    def _dated(self, turn: Turn, document: Document) -> Turn:
        """Return the turn with its own date read.

        A year alone goes to its fields. A time, or a count of seconds, leaves it its document's date.
        """
        if turn.written_date is None:
            return turn
        if _YEAR.fullmatch(turn.written_date) and (name_among(turn.fields, "date") or name_among(turn.fields, "year")):
            return turn._replace(fields={"year": turn.written_date[:4]} | turn.fields)
        date = self._read_date(document, turn.written_date, bool(name_among(turn.fields, "date")))
        is_time = not date and _TIME.fullmatch(turn.written_date)
        return turn._replace(written_date=None) if is_time else turn._replace(date=date)

    def _read_date(self, document: Document, value: str, is_surely_one: bool) -> datetime.date | None:
        example = f"dates that are left empty, such as {value[:40]!r} in {document.doc_id}"
        try:
            date = written_date(value, self._options.date_order)
        except AmbiguousDateError:
            self._doubt("order", document, f"{example}: the day or the month may be first. Say which with --date-order")
            return None
        if not date and is_surely_one and not _UNKNOWN.fullmatch(value):
            self._doubt("date", document, f"{example}: it gives no year and month. Write them as 1998-12-25")
        return date

    def _doubt(self, kind: str, document: Document, what: str) -> None:
        detail = f"{document.file_name} has {what}."
        self._doubts.setdefault(kind, Problem(document.file_name, document.doc_id, errors.DOUBTFUL, detail))
