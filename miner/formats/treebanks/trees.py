"""Read Penn-style bracketed trees. A file, or each chunk of a large one, is a document."""

import re
from collections.abc import Iterator

import numpy as np

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.treebanks.base import DecodedBlocks, TreebankBatch, normalize_newlines
from miner.formats.treebanks.tree_brackets import NO_TREE, scan, split_at_indent, strip_trees
from miner.formats.treebanks.tree_dialects import has_dialect, is_historical, rewrite_tree
from miner.io.chunks import Chunk, chunk_doc_id, read_chunks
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
_MAX_WORDS_PER_LEAF = 8  # a file with more space-separated words for each leaf is prose with brackets in it


def _recognizes(head: Head) -> bool:
    body = b" ".join(head.lines)
    is_nested = re.search(rb"\([^\s()]*\s*\(", body) is not None
    return is_nested and _MAX_WORDS_PER_LEAF * len(_ONE_WORD_LEAF.findall(body)) >= len(body.split())


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_chunks(stream, _read_chunk, rb"[\r\n](?=\((?:ROOT|TOP|\s*\())", rb"[\r\n](?=\()")


def _read_chunk(chunk: Chunk) -> Iterator[Batch]:
    content, turns = normalize_newlines(chunk.content), list[Turn]()
    if has_dialect(content):
        content, turns = _rewrite_trees(content)
    data, scanned, text = _scan_trees(content)
    doc_id, tokens = chunk_doc_id(chunk.file_name, chunk.offset), int(scanned["tokens"].sum())
    document = Document(doc_id, chunk.file_name, chunk.offset, sentences=len(scanned), tokens=tokens)
    document.turns = tuple(turns)
    yield TreebankBatch([document], data, scanned, text, _decode_blocks)


def _scan_trees(content: bytes) -> tuple[Array, Array, Array]:
    """Return the padded content, its trees as SENTENCE[n], and the text of their tokens."""
    data, first_indent = padded(content), _FIRST_INDENT.search(content)
    edges, unbalanced = split_at_indent(data, len(content), len(first_indent[0]) if first_indent else 0)
    # Splitting by indentation confines damage to one tree. If most pieces are unbalanced, only brackets can be used.
    is_indentation_reliable = 2 * unbalanced < len(edges)
    return data, *scan(data, edges if is_indentation_reliable else edges[[0, -1]])


def _rewrite_trees(content: bytes) -> tuple[bytes, list[Turn]]:
    """Return the trees in standard Penn notation, one on each line, and the turns that their codes mark."""
    data, scanned, _ = _scan_trees(content)
    historical = is_historical(content)
    trees: list[str] = []
    turns = []
    for start, end in scanned[["start", "end"]].tolist():
        tree, speaker, fields = rewrite_tree(decode(data[start:end].tobytes()), historical)
        if speaker or fields:
            turns.append(Turn(len(trees), speaker, fields))
        if tree:
            trees.append(" ".join(tree.split()))
    return "\n".join(trees).encode(), turns


def _decode_blocks(blocks: list[bytes]) -> DecodedBlocks:
    blocks = [raw if raw.isascii() and b"\\" not in raw else unescaped(decode(raw)).encode() for raw in blocks]
    content = b"".join(blocks)
    trees, fields, ends = strip_trees(padded(content), edges_of(blocks), content.count(b"("))
    columns = Columns(trees.tobytes(), fields, np.full(len(fields), -1), np.r_[0, ends["token"]])
    sentences, _ = columns.lemmatized().encoded()
    non_trees = np.flatnonzero(ends["fault"] == NO_TREE).tolist()
    fault_messages = {k: f"{blocks[k].decode().strip()[:40]!r} is not a tree" for k in non_trees}
    return DecodedBlocks(sentences, ends["fault"].copy(), trees, np.r_[0, ends["byte"]], fault_messages)


FORMAT = Format("trees", _read, _recognizes, split=Split.BYTES)
