"""Telling a file's format from its first bytes."""

import json
import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from miner import tables
from miner.encoding import decode
from miner.errors import MinerError, UnreadableError
from miner.files import GLANCE
from miner.reading.streams import Source, Stream

FORMATS = ("gigaword", "sgml", "text", "lines", "jsonl", "parquet", "conllu", "trees", "parsed")
UNPARSED = ("sgml", "text", "lines", "jsonl", "parquet")
_HEAD_BYTES = 1 << 16
_PAPERWORK = re.compile(
    r"(\d*[-_]?read_?me|licen[cs]e|copying|changelog|manifest|makefile|(md5|sha\d*)sums?|checksums?|thumbs\.db"
    r"|desktop\.ini|nohup\.out)(\.\w+)*|.*\.(dtd|md5|sha\d*|log|py|sh)",
    re.IGNORECASE,
)
_NOT_JSON_LINES = "JSON, but not a document a line. Write it as JSON Lines"
_BRAT_EXPORT = re.compile(r"s[0-9a-f]{20}\.(txt|ann)|annotation\.conf")
_SIGNATURES = {
    rb"sluice_id[,;]doc_id[,;]": "an export of sluices",
    rb"%PDF-": "a PDF. Save its text as plain text",
    rb"PK\x03\x04": "an archive or an office document. Unpack it, or save it as text",
    rb"Rar!\x1a|7z\xbc\xaf|(?s:.{257})ustar {0,2}\x00": "an archive. Unpack it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x7fELF|\xd0\xcf\x11\xe0|SQLite format|\{\\rtf": "no text file. Convert it",
    rb"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)": "a web page. Extract its text",
    rb'\s*(\[\s*([{\[]|"[^"]*"\s*,)|\{[ \t]*[\r\n])\s*"': _NOT_JSON_LINES,
}
_JSON_LINE = re.compile(rb"""\s*\{\s*("[^"]*"|'[^']*')\s*:""")
_WORD_LINE = re.compile(rb"\s*\d[\d.-]*((\t[^\t]*){5}\t(\d+|_)\t|( +\S+){5} +(\d+|_)( +\S+){3}\s*$)")
_LEAF = re.compile(rb"\([^\s()]+\s+[^\s()]+\s*\)")
_GIGAWORD = re.compile(rb"(?s)(?=.*<(DOC|document)[\s>]).*?<sentences?[\s>/]|[^<]{0,4000}<FILE[ >]")
_SGML = re.compile(rb"(?is)\s*(<[^>]*>\s*){0,4}<DOC[\s>]|.*?[\r\n]<DOC id=")


class NotCorpusError(MinerError):
    """A file among the inputs is something else."""


class MissingFieldError(NotCorpusError):
    """A file has records, but not the fields that were asked for."""


def check_name(source: Source) -> None:
    """Refuse what is no corpus in any format."""
    if source.dangling:
        kind = "a link that leads nowhere. Mend or remove it"
    elif source.named:
        return
    elif _BRAT_EXPORT.fullmatch(source.location.name):
        kind = "part of an export for brat"
    elif "/_delta_log/" in source.location.path:
        kind = "a Delta table's log. Rows that it deletes are still counted: write the table as plain Parquet"
    else:
        return
    raise NotCorpusError(f"{source.name} is not mined: it is {kind}.")


def head(source: Source) -> bytes:
    stream = Stream(replace(source, start=0), GLANCE)
    content = stream.read(_HEAD_BYTES)
    stream.close()
    if len(content) < 64:
        stream.check()
    return content


def sniff(source: Source, start: bytes) -> str:
    """The format of a source that begins so."""
    if start.startswith(b"PAR1"):
        return "parsed" if field_names(source, "parquet", start) == tables.SCHEMAS["parsed"].names else "parquet"
    kind = next((kind for signature, kind in _SIGNATURES.items() if re.match(signature, start)), None)
    if not source.named and _PAPERWORK.fullmatch(source.location.name):
        kind = "named like paperwork. To mine it, give it by name"
    elif not start.strip():
        if source.size == 0 and source.name.endswith((".gz", ".bz2", ".xz", ".zst")):
            raise UnreadableError(f"{source.name} is empty: copy or download it again.")
        kind = "empty"
    if not kind and (found := _layout(start)):
        return found
    if not kind and len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > len(start) / 50:
        raise UnreadableError(
            f"{source.name} is neither text nor compressed in a known way: copy it again, or remove it."
        )
    if not kind and re.match(rb"\s*<(!--|[?!]?\w)[^>]*>\s*<", start):
        kind = "XML of another kind. Extract its text"
    if not kind and re.search(r"\.[ct]sv(\.\w+)?$", source.name, re.IGNORECASE):
        kind = "a table. Write it as JSON Lines or Parquet"
    if not kind and re.search(r"\.json(\.(gz|bz2|xz|zst))?$", source.name, re.IGNORECASE):
        kind = _NOT_JSON_LINES
    if kind:
        raise NotCorpusError(f"{source.name} is not mined: it is {kind}.")
    return "text"


def _layout(start: bytes) -> str | None:
    """Most lines decide, so that neither a heading nor a quoted example misleads."""
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith((b"#", b"*x*", b";;"))]

    def mostly(pattern: re.Pattern[bytes]) -> bool:
        return 2 * sum(bool(pattern.match(line)) for line in lines) >= max(len(lines), 1)

    if _JSON_LINE.match(start) or mostly(_JSON_LINE):
        return "jsonl"
    if mostly(_WORD_LINE) or re.match(rb"\s*# ?(newdoc|sent_id|global\.columns)\b", start):
        return "conllu"
    if _GIGAWORD.match(start):
        raw = re.search(rb"<(P|TEXT)>\s*[^\s(<]", start) and b"<tokens" not in start
        return "sgml" if raw else "gigaword"
    if _SGML.match(start):  # with trees under <TEXT>, it is annotated and its first document is long
        return "gigaword" if re.search(rb"<P>\s*\( \(", start) else "sgml"
    body = b" ".join(lines)
    nested = re.search(rb"\([^\s()]*\s*\(", body)
    return "trees" if nested and 8 * len(_LEAF.findall(body)) >= len(body.split()) else None


def parquet_metadata(source: Source) -> tuple[pa.Schema, pq.FileMetaData]:
    try:
        with source.location.open(GLANCE) as handle:
            file = pq.ParquetFile(handle)
            return file.schema_arrow, file.metadata
    except (OSError, pa.ArrowException, UnicodeError) as error:
        raise UnreadableError(f"{source.name} is not a readable Parquet file ({error}): copy it again.") from error


def field_names(source: Source, kind: str, start: bytes) -> list[str] | None:
    """Those that the first records of a JSON Lines or Parquet file have, if they can be told."""
    if kind == "parquet":
        schema, _ = parquet_metadata(source)
        return schema.names
    lines = start.splitlines()
    if kind != "jsonl" or not lines or len(lines[-1]) > _HEAD_BYTES / 2:  # a long record may be cut off
        return None
    names: dict[str, None] = {}
    for line in lines:
        try:
            names |= dict.fromkeys(json.loads(decode(line)).keys())
        except (ValueError, AttributeError, RecursionError):
            continue
    return list(names) or None
