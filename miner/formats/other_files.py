"""Other things that lie in corpus folders. Each is refused by name, with what to do about it."""

import re
from contextlib import suppress
from typing import NoReturn

from miner.errors import MinerError, NotCorpusError, UnreadableError
from miner.formats.base import Head
from miner.io.locations import Location
from miner.io.streams import InputFile

_PAPERWORK = re.compile(
    r"(\d*[-_]?read_?me|licen[cs]e|copying|changelog|manifest|makefile|(md5|sha\d*)sums?|checksums?|thumbs\.db"
    r"|desktop\.ini|nohup\.out|mimetype)(\.\w+)*|.*\.(dtd|md5|sha\d*|log|py|sh|css|js)",
    re.IGNORECASE,
)
NOT_JSON_LINES = "JSON, but not a document a line. Write it as JSON Lines"
BRAT_EXPORT = re.compile(r"s[0-9a-f]{20}\.(txt|ann)|annotation\.conf")
TABLE_LOG = re.compile(r"(^|/)(_delta_log/|\.hoodie/|metadata/[^/]*\.metadata\.json$)")
_TABLE_FILE = re.compile(rf"{TABLE_LOG.pattern}|\.(parquet|bin)$")
HOLDS_DELETED_ROWS = (
    "whose files still hold the rows that were deleted. Write its rows as plain Parquet, in another folder"
)
_SIGNATURES = {
    rb'sluice_id[,;]doc_id[,;]|\{"sluice_id":': "an export of sluices",
    rb'\s*\{ *"id": *"s[0-9a-f]{20}",[^\n]*"remnant":': "the labels of a review, which are for `train`",
    rb"%PDF-": "a PDF. Save its text as plain text",
    rb"(?s)<!doctype html>.{,400}<title>Sluices</title>": "a report on sluices",
    rb"Rar!\x1a|7z\xbc\xaf": "an archive of a kind that is not read. Unpack it, or make it a zip",
    rb"\s*#begin document": "CoNLL-2012. Give OntoNotes' .parse files, or convert it to CoNLL-U",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x7fELF|\xd0\xcf\x11\xe0|SQLite format|\{\\rtf": "no text file. Convert it",
    rb'\s*(\[\s*([{\[]|"[^"]*"\s*,)|\{[ \t]*[\r\n])\s*"': NOT_JSON_LINES,
}


def refuse_by_path(file: InputFile) -> None:
    """What is no corpus, whatever --format says."""
    if file.dangling:
        refuse(file, "a link that leads nowhere. Mend or remove it")
    if not file.named and BRAT_EXPORT.fullmatch(file.location.name):
        refuse(file, "part of an export for brat")
    if _TABLE_FILE.search(file.location.path) and (table := _versioned_table_of(file.location)):
        refuse(file, f"part of {table}, {HOLDS_DELETED_ROWS}")


def _versioned_table_of(file: Location) -> str | None:
    """Return the kind and the folder of the table that a file lies in, if only its log tells which rows are live."""
    folder = file.parent
    with suppress(OSError, MinerError):  # the folders above a corpus may be closed to us
        while folder != folder.parent:
            for kind, log in (("Delta", "_delta_log"), ("Hudi", ".hoodie")):
                if (folder / log).exists():
                    return f"the {kind} table {folder}"
            beside = (folder.parent / "metadata").files() if folder.name in ("data", "metadata") else []
            if any(TABLE_LOG.search(other.path) for other, _ in beside):
                return f"the Iceberg table {folder.parent}"
            folder = folder.parent
    return None


def refuse_other_files(head: Head) -> None:
    """What is no corpus, even if some of it looks like one."""
    file = head.file
    if not file.named and _PAPERWORK.fullmatch(file.location.name):
        refuse(file, "named like paperwork. To mine it, give it by name")
    if file.size == 0 and file.name.endswith((".gz", ".bz2", ".xz", ".zst")):
        raise UnreadableError(f"{file.name} is empty: copy or download it again.")
    if not head.content.strip():
        refuse(file, "empty")
    for signature, description in _SIGNATURES.items():
        if re.match(signature, head.content):
            refuse(file, description)


def refuse(file: InputFile, description: str) -> NoReturn:
    raise NotCorpusError(f"{file.name} is not mined: it is {description}.")
