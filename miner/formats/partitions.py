"""Hive's folders, such as `source=apw/`. They hold the fields that Spark's `partitionBy` takes out of the records."""

from urllib.parse import unquote

from miner.io.dates import written_date
from miner.io.streams import InputFile
from miner.syntax.documents import Document

_NULL = "__HIVE_DEFAULT_PARTITION__"


def partition_fields(file: InputFile) -> dict[str, str]:
    pairs = (folder.partition("=") for folder in file.location.parent.path.split("/"))
    return {name: unquote(value) for name, _, value in pairs if value not in ("", _NULL) and value.isprintable()}


def fill_in(documents: list[Document], fields: dict[str, str]) -> None:
    """What a document says of itself comes first."""
    for document in documents:
        document.source = document.source or fields.get("source")
        document.type = document.type or fields.get("type")
        document.date = document.date or written_date(fields.get("date", ""))
