"""Set each document's source, type, speaker and date from its fields, its folders' names and the side table."""

import datetime
import re
from urllib.parse import unquote

from miner import errors
from miner.errors import Problem
from miner.formats.base import ReadOptions
from miner.formats.fields import date_fields, find_field
from miner.io.dates import AmbiguousDateError, parse_date
from miner.io.spreadsheets import normalize_name
from miner.io.streams import InputFile
from miner.syntax.documents import Document, Turn

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_YEAR = re.compile(r"\d{4}(\.0)?")
_TIME = re.compile(r"(?i)-?[\d:]+([.,]\d+)?( ?[ap]\.?m\.?)?")
_UNKNOWN_DATE = re.compile(r"(?i)[\W0]*|n/?a|nan|nat|none|null|unknown|undated|n\.? ?d\.?")


def _folder_fields(file: InputFile) -> dict[str, str]:
    """Return the fields in folder names such as `source=apw/`, which Spark's `partitionBy` takes out of the records."""
    pairs = (folder.partition("=") for folder in file.location.parent.path.split("/") if folder.isprintable())
    return {name: unquote(value) for name, _, value in pairs if value not in ("", _HIVE_NULL)}


class MetadataFiller:
    """Fill in the metadata of one file's documents. Their fields override the folders', and the side table both."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self._path, self._folder_fields, self._options = file.location.path, _folder_fields(file), options
        self._warnings: dict[str, Problem] = {}  # only the first of each kind is kept

    def fill(self, documents: list[Document]) -> list[Problem]:
        """Set the metadata of the documents and their turns, and return the warnings that are new for this file."""
        reported = len(self._warnings)
        for document in documents:
            if document.meta or self._folder_fields or self._options.metadata:
                self._fill_document(document)
            document.turns = tuple(self._with_date(turn, document) for turn in document.turns)
        return list(self._warnings.values())[reported:]

    def _fill_document(self, document: Document) -> None:
        columns = {"source": document.source, "type": document.type, "date": document.date}
        defaults = {name: value for name, value in self._folder_fields.items() if not columns.get(name)}
        document.meta = self._take_columns(document, defaults | document.meta)
        if table := self._options.metadata:
            if (fields := table.fields_of(document, self._path)) is None:
                fault = f"documents that {table.location.name} has no row for, such as {document.doc_id}"
                self._warn("row", document, f"{fault}. Add them, by doc_id or by file name")
            document.meta |= self._take_columns(document, fields or {})

    def _take_columns(self, document: Document, fields: dict[str, str]) -> dict[str, str]:
        """Move the source, type, speaker and date from `fields` to the document, and return the remaining fields."""
        names = {normalize_name(name): name for name in fields}
        if "source" in names:
            document.source = fields.pop(names["source"])
        if "type" in names:
            document.type = fields.pop(names["type"])
        if "speaker" in names and not document.turns:
            document.turns = (Turn(0, fields.pop(names["speaker"]), {}),)
        if "date" in names and _YEAR.fullmatch(fields[names["date"]]):
            fields.setdefault("year", fields.pop(names["date"])[:4])
        for name, value in date_fields(fields).items():
            is_named_date = name == names.get("date")
            if date := self._read_date(document, value, is_named_date):
                document.date = date
                if is_named_date:
                    del fields[name]
                break
        return fields

    def _with_date(self, turn: Turn, document: Document) -> Turn:
        """Return the turn with its date parsed. A bare year becomes a field, and a bare time is no date."""
        if turn.written_date is None:
            return turn
        if _YEAR.fullmatch(turn.written_date) and (find_field(turn.fields, "date") or find_field(turn.fields, "year")):
            return turn._replace(fields={"year": turn.written_date[:4]} | turn.fields)
        date = self._read_date(document, turn.written_date, bool(find_field(turn.fields, "date")))
        is_time = not date and _TIME.fullmatch(turn.written_date)
        return turn._replace(written_date=None) if is_time else turn._replace(date=date)

    def _read_date(self, document: Document, value: str, is_named_date: bool) -> datetime.date | None:
        """Parse a date. An ambiguous one gets a warning, and so does an unreadable one in a field named `date`."""
        example = f"dates that are left empty, such as {value[:40]!r} in {document.doc_id}"
        try:
            date = parse_date(value, self._options.date_order)
        except AmbiguousDateError:
            self._warn("order", document, f"{example}: the day or the month may be first. Say which with --date-order")
            return None
        if not date and is_named_date and not _UNKNOWN_DATE.fullmatch(value):
            self._warn("date", document, f"{example}: it gives no year and month. Write them as 1998-12-25")
        return date

    def _warn(self, kind: str, document: Document, fault: str) -> None:
        detail = f"{document.file_name} has {fault}."
        self._warnings.setdefault(kind, Problem(document.file_name, document.doc_id, errors.DOUBTFUL, detail))
