"""Read dependency treebanks in CoNLL-U, and in CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.refusals import refuse
from miner.formats.treebanks import conllu_lines
from miner.formats.treebanks.base import DecodedBlocks, TreebankBatch, normalize_newlines
from miner.formats.treebanks.conllu_lines import COLUMNS_READ, FEATURES, FORM, LEMMA, RELATION, UPOS, XPOS
from miner.io.chunks import Chunk, chunk_doc_id, read_chunks
from miner.io.decoding import decode
from miner.io.search import padded
from miner.io.streams import Stream
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.columns import TAG, Columns
from miner.syntax.documents import Document, Turn
from miner.syntax.sentences import edges_of
from miner.syntax.tokens import NO_SPACE_BEFORE

_NEWDOC = re.compile(rb"^#[\t ]*newdoc(?:[\t _]+id[\t ]*=|\b)(.*)", re.MULTILINE)
_COMMENT = re.compile(r"(?m)^# *(?:newdoc )?([\w:.-]+) *= *(.*\S)")
_SENTENCE_FIELD = re.compile(r"id$|newdoc|newpar|global\.|sent_|s_|text|speaker|addressee|transition|source_sent")
_SPEAKER = re.compile(rb"# speaker(?:_id)? *=(.*)")
_VERB_TAGS = {"VerbForm=Inf": "VB", "VerbForm=Ger": "VBG", "VerbForm=Part": "VBN", "Mood=Imp": "VB"}
_STANDARD_COLUMNS = b"ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_REQUIRED_COLUMNS = (b"ID", b"FORM", b"HEAD", b"DEPREL")
_COLUMN_DECLARATION = re.compile(rb"#\s*global\.columns\s*=([^\r\n]*)", re.IGNORECASE)
_FIRST_COMMENT = re.compile(rb"\s*# ?(newdoc|sent_id|global\.columns)\b")
_WORD_LINE = re.compile(rb"\s*\d[\d.-]*((\t[^\t]*){5}\t(\d+|_)\t|( +\S+){5} +(\d+|_)( +\S+){3}\s*$)")


def _recognizes(head: Head) -> bool:
    return head.most_lines_match(_WORD_LINE) or bool(_FIRST_COMMENT.match(head.content))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    head = Head(stream.file)
    has_documents = _NEWDOC.search(normalize_newlines(head.content))
    boundary = rb"[\r\n](?=#\s*newdoc)" if has_documents else rb"[\r\n](?=1[\t ])"
    return read_chunks(stream, partial(_read_chunk, _custom_columns(head)), boundary)


def _custom_columns(head: Head) -> list[bytes] | None:
    """Return the columns that a CoNLL-U Plus file declares, or None if those that are read are in standard order."""
    declaration = _COLUMN_DECLARATION.search(head.content)
    columns = declaration[1].upper().split() if declaration else _STANDARD_COLUMNS
    if missing := " and ".join(name.decode() for name in _REQUIRED_COLUMNS if name not in columns):
        refuse(head.file, f"CoNLL-U Plus without {missing}. To have its words parsed, give --format vertical")
    return None if columns[:COLUMNS_READ] == _STANDARD_COLUMNS[:COLUMNS_READ] else columns


def _to_standard_columns(content: bytes, columns: list[bytes]) -> bytes:
    """Rewrite CoNLL-U Plus as CoNLL-U. A line with the wrong number of columns is cut short, so that it is reported."""
    indices = [columns.index(name) if name in columns else len(columns) for name in _STANDARD_COLUMNS]
    lines = content.split(b"\n")
    for n, line in enumerate(lines):
        cells = line.rstrip().split(b"\t" if b"\t" in line else None)
        if len(cells) == len(columns) and not (line.startswith(b"#") and b"\t" not in line):
            cells.append(b"_")  # for the columns that the file lacks
            lines[n] = b"\t".join([cells[index] for index in indices])
        elif not line.startswith(b"#"):
            lines[n] = b" ".join(line.split()[:2])
    return b"\n".join(lines)


def _read_chunk(custom_columns: list[bytes] | None, chunk: Chunk) -> Iterator[Batch]:
    content = normalize_newlines(chunk.content)
    content = _to_standard_columns(content, custom_columns) if custom_columns else content
    data = padded(content)
    scanned, text, newdocs = conllu_lines.scan(data, len(content))
    doc_ids = {at: decode(match[1]).strip() for at in newdocs.tolist() if (match := _NEWDOC.match(content, at))}
    documents, sentence_starts = [], scanned["start"].copy()
    for start, end in pairwise(sorted({0, *doc_ids, len(content)})):
        sentences, offset = scanned[slice(*sentence_starts.searchsorted([start, end]))], chunk.offset + start
        if len(sentences) or start in doc_ids:
            doc_id, tokens = doc_ids.get(start) or chunk_doc_id(chunk.file_name, offset), int(sentences["tokens"].sum())
            document = Document(doc_id, chunk.file_name, offset, sentences=len(sentences), tokens=tokens)
            if start in doc_ids and len(sentences):
                document.meta = _document_fields(content[start : sentences["start"][0]])
            document.turns = _turns(content, start, end, sentences["start"])
            documents.append(document)
    yield TreebankBatch(documents, data, scanned, text, _decode_blocks)


def _document_fields(comments: bytes) -> dict[str, str]:
    """Return the fields in comments such as GUM's `# meta::genre = news`, except those about the first sentence."""
    fields = {name.removeprefix("meta::"): value for name, value in _COMMENT.findall(decode(comments))}
    return {name: value for name, value in fields.items() if not _SENTENCE_FIELD.match(name)}


def _turns(content: bytes, start: int, end: int, sentence_starts: Array) -> tuple[Turn, ...]:
    """Return the turns in content[start:end]. A `# speaker` comment applies only to the sentence after it."""
    comments = list(_SPEAKER.finditer(content, start, end))
    numbers = sentence_starts.searchsorted([comment.start() for comment in comments]).tolist()
    speakers = {n: decode(comment[1]).strip() for n, comment in zip(numbers, comments, strict=True)}
    changes = [n for n in sorted({*speakers, *(n + 1 for n in speakers)}) if speakers.get(n) != speakers.get(n - 1)]
    return tuple(Turn(n, speakers.get(n), {}) for n in changes)


def _decode_blocks(blocks: list[bytes]) -> DecodedBlocks:
    blocks = [decode(block).encode() + b"\n" for block in blocks]
    content, edges = b"".join(blocks), edges_of(blocks)
    fields, words, statuses = conllu_lines.split_lines(padded(content), edges, content.count(b"\n"))
    starts = np.r_[0, statuses["words"].cumsum()]
    columns = Columns(content, fields[:, [FORM, LEMMA, XPOS, RELATION]], words["head"], starts)
    untagged = np.flatnonzero(words["lacks_penn_tag"])
    universal_tags, features = (columns.strings(fields[untagged, column]) for column in (UPOS, FEATURES))
    columns = columns.with_values(TAG, untagged, map(_refine_tag, universal_tags, features))
    sentences, faults = columns.lemmatized().encoded()
    sentences.tokens["begin"][words["no_space_before"]] = NO_SPACE_BEFORE
    fault_messages = {}
    for k in np.flatnonzero(statuses["fault"]).tolist():
        faults[k], words_read, line_start = statuses[["fault", "words", "line_start"]][k].item()
        line = content[line_start : content.index(b"\n", line_start)].decode().strip()
        fault_messages[k] = {
            conllu_lines.BAD_LINE: f"the line {line[:40]!r} is not word {words_read + 1} in ten columns",
            conllu_lines.NO_HEAD: "it has no dependencies; to have it parsed, give its tokens as JSON Lines",
        }[faults[k]]
    return DecodedBlocks(sentences, faults, np.empty(0, np.uint8), np.zeros_like(edges), fault_messages)


def _refine_tag(universal_tag: str, features: str) -> str:
    """Return a Penn tag if the features imply one that the rules distinguish, and otherwise the universal tag."""
    if universal_tag == "NOUN" and "Number=Plur" in features:
        return "NNS"
    if universal_tag in ("VERB", "AUX"):
        return next((penn_tag for feature, penn_tag in _VERB_TAGS.items() if feature in features), universal_tag)
    return universal_tag


FORMAT = Format("conllu", _read, _recognizes, split=Split.BYTES)
