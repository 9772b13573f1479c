"""The formats, and which of them a file has."""

import pkgutil

from miner.errors import MissingFieldError
from miner.formats import layouts, strays
from miner.formats.archives import ARCHIVES
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.records import missing_field
from miner.io.streams import InputFile

# The first to recognize a file has it. What none of them knows is text, unless `layouts` refuses it.
_ALL = (
    "miner.formats.parsed:FORMAT",
    "miner.formats.parquet:FORMAT",
    "miner.formats.convokit:FORMAT",
    "miner.formats.jsonl:FORMAT",
    "miner.formats.wet:FORMAT",
    "miner.formats.tables:FORMAT",
    "miner.formats.conllu:FORMAT",
    "miner.formats.chat:FORMAT",
    "miner.formats.subtitles:FORMAT",
    "miner.formats.coca:WORDS",
    "miner.formats.coca:TEXT",
    "miner.formats.vertical:FORMAT",
    "miner.formats.xml:TEI",
    "miner.formats.xml:WORD",
    "miner.formats.gigaword.reader:FORMAT",
    "miner.formats.sgml:FORMAT",
    "miner.formats.trees:FORMAT",
    "miner.formats.tagged:FORMAT",
    "miner.formats.markdown:FORMAT",
    "miner.formats.html:FORMAT",
    "miner.formats.gutenberg:FORMAT",
    "miner.formats.transcript:FORMAT",
    "miner.formats.plain_text:TEXT",
    "miner.formats.plain_text:LINES",
)
FORMATS: dict[str, Format] = {format.name: format for format in map(pkgutil.resolve_name, _ALL)}


def format_of(file: InputFile, options: ReadOptions) -> Format:
    """Raises NotCorpusError for a file that is something else."""
    strays.refuse_by_path(file)
    head = Head(file, options)
    if archive := next((format for format in ARCHIVES if format.recognizes(head)), None):
        return archive  # --format is for its members
    format = _recognized(head) if options.format == "auto" else FORMATS[options.format]
    names = format.field_names(head) if format.field_names else None
    if names and (fault := missing_field(names, options)):
        raise MissingFieldError(f"{file.name} is not mined: {fault}.")
    return format


def _recognized(head: Head) -> Format:
    format = next((format for format in FORMATS.values() if format.recognizes(head)), None)
    if not (format and format.binary):
        strays.refuse_other_files(head)
    if not format:
        layouts.refuse_unknown(head)
    return format or FORMATS["text"]
