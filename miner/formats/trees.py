"""Penn bracketed trees. A file is a document."""

import re
from collections.abc import Iterator

from miner import limits
from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.treebanks import TOO_MANY_TOKENS, TreebankBatch, sentence_of, with_line_feeds
from miner.io.chunks import Chunk, part_name, read_chunks
from miner.io.decoding import decode
from miner.io.streams import Stream
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.inflection import lemma_of
from miner.syntax.sentences import BadSentenceError, Sentence, Word
from miner.syntax.spelling import unescaped

_LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()][^()]*)\)")
_TRACE = re.compile(r"\(-NONE-\s[^()]*\)")
_EMPTIED = re.compile(r"\([^\s()]*\s*\)")
_FUNCTION_TAGS = re.compile(r"\(([A-Z]+)[-=|][^\s()]*")
_COMMENT = re.compile(r"^(#|\*x\*|;;).*", re.MULTILINE)
_ONE_WORD_LEAF = re.compile(rb"\([^\s()]+\s+[^\s()]+\s*\)")


def _recognizes(head: Head) -> bool:
    body = b" ".join(head.lines)
    is_nested = re.search(rb"\([^\s()]*\s*\(", body) is not None
    return is_nested and 8 * len(_ONE_WORD_LEAF.findall(body)) >= len(body.split())


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_chunks(stream, _batches, rb"[\r\n](?=\((?:ROOT|TOP|\s*\())", rb"[\r\n](?=\()")


def _batches(chunk: Chunk) -> Iterator[Batch]:
    text = _COMMENT.sub("", decode(with_line_feeds(chunk.content)))
    document = Document(part_name(chunk.file_name, chunk.offset), chunk.file_name, chunk.offset)
    document.tokens = len(_LEAF.findall(text)) - text.count("(-NONE-")
    yield TreebankBatch([(document, _split_trees(text))], _sentence, _looks_sound)


def _split_trees(text: str) -> list[str]:
    """Trees start in the same column, which confines damage to one; failing that, where the brackets balance."""
    first_indent = re.search(r"(?m)^[\t ]{0,80}(?=\()", text)
    column = len(first_indent[0]) if first_indent else 0
    pieces = re.split(rf"\n(?=[\t ]{{0,{column}}}\()", text)
    unbalanced = [piece for piece in pieces if not _is_balanced(piece)]
    if 2 * len(unbalanced) > len(pieces):
        pieces = [text]
    return [tree for piece in pieces for tree in _outermost(piece) if tree.strip()]


def _outermost(piece: str) -> Iterator[str]:
    """The trees that follow one another in it, and whatever is left."""
    start = depth = 0
    if _is_balanced(piece):
        for bracket in re.finditer(r"[()]", piece):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                yield piece[start : bracket.end()]
                start = bracket.end()
    yield piece[start:]


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")")


def _looks_sound(block: str) -> bool:
    return _is_balanced(block) and block.lstrip().startswith("(")


def _sentence(block: str) -> Sentence:
    if len(block) > 500 * limits.SENTENCE_TOKENS:  # before the passes below
        raise BadSentenceError(TOO_MANY_TOKENS)
    tree, changes = _TRACE.subn("", _FUNCTION_TAGS.sub(r"(\1", unescaped(block)))
    for _ in range(limits.TREE_DEPTH if changes else 0):
        tree, changes = _EMPTIED.subn("", tree)
        if not changes:
            break
    leaves = [(tag, text.strip()) for tag, text in _LEAF.findall(tree)]
    if not leaves and tree.strip("() \n\t"):
        raise BadSentenceError(f"{block.strip()[:40]!r} is not a tree")
    return sentence_of([Word(text, lemma_of(text, tag), tag) for tag, text in leaves], tree)


FORMAT = Format("trees", _read, _recognizes, split=Split.BYTES)
