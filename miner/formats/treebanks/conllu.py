"""CoNLL-U and CoNLL-U Plus, with dependencies."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.treebanks.base import Converted, TreebankBatch, with_line_feeds
from miner.formats.treebanks.conllu_lines import (
    BAD_LINE,
    FEATURES,
    FORM,
    LEMMA,
    NO_HEAD,
    RELATION,
    UPOS,
    XPOS,
    scan,
    split_lines,
)
from miner.formats.treebanks.conllu_plus import in_ten_columns, own_columns
from miner.io.chunks import Chunk, part_name, read_chunks
from miner.io.decoding import decode
from miner.io.search import padded
from miner.io.streams import Stream
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.columns import TAG, Columns
from miner.syntax.documents import Document, Turn
from miner.syntax.sentences import edges_of
from miner.syntax.tokens import CLINGS

_NEWDOC = re.compile(rb"^#[\t ]*newdoc(?:[\t _]+id[\t ]*=|\b)(.*)", re.MULTILINE)
_COMMENT = re.compile(r"(?m)^# *(?:newdoc )?([\w:.-]+) *= *(.*\S)")
_OF_A_SENTENCE = re.compile(r"id$|newdoc|newpar|global\.|sent_|s_|text|speaker|addressee|transition|source_sent")
_SPEAKER = re.compile(rb"# speaker(?:_id)? *=(.*)")
_VERB_FORMS = {"VerbForm=Inf": "VB", "VerbForm=Ger": "VBG", "VerbForm=Part": "VBN", "Mood=Imp": "VB"}
_COLUMNS = re.compile(rb"\s*\d[\d.-]*((\t[^\t]*){5}\t(\d+|_)\t|( +\S+){5} +(\d+|_)( +\S+){3}\s*$)")


def _recognizes(head: Head) -> bool:
    return head.mostly(_COLUMNS) or bool(re.match(rb"\s*# ?(newdoc|sent_id|global\.columns)\b", head.content))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    head = Head(stream.file)
    boundary = rb"[\r\n](?=#\s*newdoc)" if _NEWDOC.search(with_line_feeds(head.content)) else rb"[\r\n](?=1[\t ])"
    return read_chunks(stream, partial(_batches, own_columns(head)), boundary)


def _batches(columns: list[bytes] | None, chunk: Chunk) -> Iterator[Batch]:
    content = with_line_feeds(chunk.content)
    content = in_ten_columns(content, columns) if columns else content
    data = padded(content)
    scanned, text, headings = scan(data, len(content))
    ids = {at: decode(match[1]).strip() for at in headings.tolist() if (match := _NEWDOC.match(content, at))}
    documents, sentence_starts = [], scanned["start"].copy()
    for start, end in pairwise(sorted({0, *ids, len(content)})):
        own, place = scanned[slice(*sentence_starts.searchsorted([start, end]))], chunk.offset + start
        if len(own) or start in ids:
            doc_id, tokens = ids.get(start) or part_name(chunk.file_name, place), int(own["tokens"].sum())
            document = Document(doc_id, chunk.file_name, place, sentences=len(own), tokens=tokens)
            if start in ids and len(own):
                document.meta = _fields(content[start : own["start"][0]])
            document.turns = _turns(content, start, end, own["start"])
            documents.append(document)
    yield TreebankBatch(documents, data, scanned, text, _converted)


def _fields(comments: bytes) -> dict[str, str]:
    """`# meta::genre = news`, as GUM has them, or any other that is not about the first sentence."""
    fields = {name.removeprefix("meta::"): value for name, value in _COMMENT.findall(decode(comments))}
    return {name: value for name, value in fields.items() if not _OF_A_SENTENCE.match(name)}


def _turns(content: bytes, start: int, end: int, sentence_starts: Array) -> tuple[Turn, ...]:
    """A speaker is named before each of their sentences."""
    comments = list(_SPEAKER.finditer(content, start, end))
    numbers = sentence_starts.searchsorted([comment.start() for comment in comments]).tolist()
    speakers = {n: decode(comment[1]).strip() for n, comment in zip(numbers, comments, strict=True)}
    changes = [n for n in sorted({*speakers, *(n + 1 for n in speakers)}) if speakers.get(n) != speakers.get(n - 1)]
    return tuple(Turn(n, speakers.get(n), {}) for n in changes)


def _converted(blocks: list[bytes]) -> Converted:
    blocks = [decode(block).encode() + b"\n" for block in blocks]
    content, edges = b"".join(blocks), edges_of(blocks)
    fields, words, outcomes = split_lines(padded(content), edges, content.count(b"\n"))
    starts = np.r_[0, outcomes["words"].cumsum()]
    columns = Columns(content, fields[:, [FORM, LEMMA, XPOS, RELATION]], words["head"], starts)
    untagged = np.flatnonzero(words["lacks_penn_tag"])
    universal, features = (columns.strings(fields[untagged, column]) for column in (UPOS, FEATURES))
    sentences, faults = columns.with_values(TAG, untagged, map(_tag_of, universal, features)).lemmatized().encoded()
    sentences.tokens["begin"][words["clings"]] = CLINGS
    explained = {}
    for k in np.flatnonzero(outcomes["fault"]).tolist():
        faults[k], count, at = outcomes[["fault", "words", "line"]][k].item()
        line = content[at : content.index(b"\n", at)].decode().strip()
        explained[k] = {
            BAD_LINE: f"the line {line[:40]!r} is not word {count + 1} in ten columns",
            NO_HEAD: "it has no dependencies; to have it parsed, give its tokens as JSON Lines",
        }[faults[k]]
    return Converted(sentences, faults, np.empty(0, np.uint8), np.zeros_like(edges), explained)


def _tag_of(universal: str, features: str) -> str:
    """A Penn tag where the features give one that the rules tell apart."""
    if universal == "NOUN" and "Number=Plur" in features:
        return "NNS"
    if universal in ("VERB", "AUX"):
        return next((penn for feature, penn in _VERB_FORMS.items() if feature in features), universal)
    return universal


FORMAT = Format("conllu", _read, _recognizes, split=Split.BYTES)
