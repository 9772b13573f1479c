"""Other things that lie in corpus folders. Each is refused by name, with what to do about it."""

import re
from typing import NoReturn

from miner.errors import NotCorpusError, UnreadableError
from miner.formats.base import Head
from miner.io.streams import InputFile

_PAPERWORK = re.compile(
    r"(\d*[-_]?read_?me|licen[cs]e|copying|changelog|manifest|makefile|(md5|sha\d*)sums?|checksums?|thumbs\.db"
    r"|desktop\.ini|nohup\.out|mimetype)(\.\w+)*|.*\.(dtd|md5|sha\d*|log|py|sh|css|js)",
    re.IGNORECASE,
)
NOT_JSON_LINES = "JSON, but not a document a line. Write it as JSON Lines"
_BRAT_EXPORT = re.compile(r"s[0-9a-f]{20}\.(txt|ann)|annotation\.conf")
_SIGNATURES = {
    rb"sluice_id[,;]doc_id[,;]": "an export of sluices",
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
    if not file.named and _BRAT_EXPORT.fullmatch(file.location.name):
        refuse(file, "part of an export for brat")
    if not file.named and "/_delta_log/" in file.location.path:
        refuse(file, "a Delta table's log. Rows that it deletes are still counted: write the table as plain Parquet")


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
