"""Penn bracketed trees. A file is a document."""

import re
from collections.abc import Iterator

import numpy as np

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.treebanks.base import Converted, TreebankBatch, with_line_feeds
from miner.formats.treebanks.tree_brackets import NO_TREE, cleaned, piece_edges, scan
from miner.formats.treebanks.tree_dialects import has_dialect, is_historical, rewritten
from miner.io.chunks import Chunk, part_name, read_chunks
from miner.io.decoding import decode
from miner.io.search import padded
from miner.io.streams import Stream
from miner.jit import Array
from miner.syntax.batch import Batch
from miner.syntax.columns import Columns
from miner.syntax.documents import Document, Turn
from miner.syntax.sentences import edges_of
from miner.syntax.spelling import unescaped

_FIRST_INDENT = re.compile(rb"(?m)^[\t ]{0,80}(?=\()")
_ONE_WORD_LEAF = re.compile(rb"\([^\s()]+\s+[^\s()]+\s*\)")


def _recognizes(head: Head) -> bool:
    body = b" ".join(head.lines)
    is_nested = re.search(rb"\([^\s()]*\s*\(", body) is not None
    return is_nested and 8 * len(_ONE_WORD_LEAF.findall(body)) >= len(body.split())


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_chunks(stream, _batches, rb"[\r\n](?=\((?:ROOT|TOP|\s*\())", rb"[\r\n](?=\()")


def _batches(chunk: Chunk) -> Iterator[Batch]:
    content, turns = with_line_feeds(chunk.content), list[Turn]()
    if has_dialect(content):
        content, turns = _in_plain_penn(content)
    data, scanned, text = _scanned(content)
    doc_id, tokens = part_name(chunk.file_name, chunk.offset), int(scanned["tokens"].sum())
    document = Document(doc_id, chunk.file_name, chunk.offset, sentences=len(scanned), tokens=tokens)
    document.turns = tuple(turns)
    yield TreebankBatch([document], data, scanned, text, _converted)


def _scanned(content: bytes) -> tuple[Array, Array, Array]:
    """Trees start in the same column, which confines damage to one; failing that, where the brackets balance."""
    data, first_indent = padded(content), _FIRST_INDENT.search(content)
    edges, unbalanced = piece_edges(data, len(content), len(first_indent[0]) if first_indent else 0)
    return data, *scan(data, edges if 2 * unbalanced < len(edges) else edges[[0, -1]])


def _in_plain_penn(content: bytes) -> tuple[bytes, list[Turn]]:
    (data, scanned, _), historical = _scanned(content), is_historical(content)
    trees: list[str] = []
    turns = []
    for start, end in scanned[["start", "end"]].tolist():
        tree, speaker, fields = rewritten(decode(data[start:end].tobytes()), historical)
        if speaker or fields:
            turns.append(Turn(len(trees), speaker, fields))
        if tree:
            trees.append(" ".join(tree.split()))
    return "\n".join(trees).encode(), turns


def _converted(blocks: list[bytes]) -> Converted:
    blocks = [block if _is_plain(block) else unescaped(decode(block)).encode() for block in blocks]
    content = b"".join(blocks)
    trees, fields, ends = cleaned(padded(content), edges_of(blocks), content.count(b"("))
    columns = Columns(trees.tobytes(), fields, np.full(len(fields), -1), np.r_[0, ends["token"]])
    sentences, _ = columns.lemmatized().encoded()
    no_trees = np.flatnonzero(ends["fault"] == NO_TREE).tolist()
    explained = {k: f"{blocks[k].decode().strip()[:40]!r} is not a tree" for k in no_trees}
    return Converted(sentences, ends["fault"].copy(), trees, np.r_[0, ends["byte"]], explained)


def _is_plain(block: bytes) -> bool:
    return block.isascii() and b"\\" not in block


FORMAT = Format("trees", _read, _recognizes, split=Split.BYTES)
