"""This module lists the formats, and recognizes which of them a file has."""

import pkgutil

from miner.errors import MissingFieldError
from miner.formats.archives import ARCHIVES
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.records.base import describe_missing_field, refuse_loose_turns
from miner.formats.refusals import refuse_by_path, refuse_non_corpus, refuse_unknown_layout
from miner.io.streams import InputFile

# The first format to recognize a file reads it. Any other file is plain text, unless its layout is refused.
_ALL = (
    "miner.formats.treebanks.parsed:FORMAT",
    "miner.formats.records.parquet:FORMAT",
    "miner.formats.talk.convokit:FORMAT",
    "miner.formats.records.jsonl:FORMAT",
    "miner.formats.markup.wet:FORMAT",
    "miner.formats.records.tables:FORMAT",
    "miner.formats.treebanks.conllu:FORMAT",
    "miner.formats.talk.chat:FORMAT",
    "miner.formats.talk.subtitles:FORMAT",
    "miner.formats.markup.coca:WORDS",
    "miner.formats.markup.coca:TEXT",
    "miner.formats.markup.vertical:FORMAT",
    "miner.formats.markup.xml:XML",
    "miner.formats.markup.xml:DOCX",
    "miner.formats.gigaword.reader:FORMAT",
    "miner.formats.markup.sgml:FORMAT",
    "miner.formats.treebanks.trees:FORMAT",
    "miner.formats.markup.tagged:FORMAT",
    "miner.formats.markup.markdown:FORMAT",
    "miner.formats.markup.html:FORMAT",
    "miner.formats.markup.gutenberg:FORMAT",
    "miner.formats.markup.nexis:FORMAT",
    "miner.formats.talk.transcript:FORMAT",
    "miner.formats.plain_text:TEXT",
    "miner.formats.plain_text:LINES",
)
FORMATS: dict[str, Format] = {format.name: format for format in map(pkgutil.resolve_name, _ALL)}


def format_of(file: InputFile, options: ReadOptions) -> Format:
    """Return the format in which to read a file. Raise a MinerError if it is no corpus or lacks a needed field."""
    refuse_by_path(file)
    head = Head(file, options)
    if archive := next((format for format in ARCHIVES if format.recognizes(head)), None):
        return archive  # --format applies to the archive's members
    format = _detect_format(head) if options.format == "auto" else FORMATS[options.format]
    names = format.field_names(head) if format.field_names else None
    if names and (fault := describe_missing_field(names, options)):
        raise MissingFieldError(f"{file.name} is not mined: {fault}.")
    if names and format.name != "convokit":  # it groups its turns itself
        refuse_loose_turns(head, format, names)
    return format


def _detect_format(head: Head) -> Format:
    format = next((format for format in FORMATS.values() if format.recognizes(head)), None)
    if not (format and format.binary):
        refuse_non_corpus(head)
    if not format:
        refuse_unknown_layout(head)
    return format or FORMATS["text"]
