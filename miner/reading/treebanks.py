"""Readers of CoNLL-U and of Penn bracketed trees. A damaged sentence is skipped alone: a file may be one document."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from miner import errors, limits
from miner.encoding import decode
from miner.errors import Problem
from miner.jit import Array
from miner.reading.batch import Batch, Document
from miner.reading.chunks import chunks, part_name
from miner.reading.streams import Stream
from miner.sluices.prefilter import WH_WORD
from miner.syntax.sentences import BadSentenceError, Sentence, Sentences, Word
from miner.syntax.spelling import unescaped
from miner.syntax.tag import NAMES
from miner.syntax.trees import FAULTS, TOO_DEEP

NEWDOC = re.compile(rb"^#[\t ]*newdoc(?:[\t _]+id[\t ]*=|\b)(.*)", re.MULTILINE)
_JOINT = re.compile(rb"\xef\xbb\xbf(?=[#(]|1[-\t ])")
_FIRST_WORD = re.compile(r"^(?=1[\t ])", re.MULTILINE)
_WORD_LINE = re.compile(r"^\d+[\t ]", re.MULTILINE)
_KNOWN_TAGS = frozenset(" ".join(NAMES.values()).upper().split())
_VERB_FORMS = {"VerbForm=Inf": "VB", "VerbForm=Ger": "VBG", "VerbForm=Part": "VBN", "Mood=Imp": "VB"}
_LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()][^()]*)\)")
_TRACE = re.compile(r"\(-NONE-\s[^()]*\)")
_EMPTIED = re.compile(r"\([^\s()]*\s*\)")
_FUNCTION_TAGS = re.compile(r"\(([A-Z]+)[-=|][^\s()]*")
_COMMENT = re.compile(r"^(#|\*x\*|;;).*", re.MULTILINE)
_TOO_LONG = f"it is longer than {limits.SENTENCE_TOKENS} tokens"


class TreebankBatch(Batch):
    def __init__(self, documents: list[tuple[Document, list[str]]], convert: Callable[[str], Sentence]) -> None:
        for document, blocks in documents:
            document.sentences = len(blocks)
        super().__init__([document for document, _ in documents])
        self.blocks = [block for _, blocks in documents for block in blocks]
        self.convert = convert

    def with_wh_word(self) -> Array:
        """Also those that are plainly damaged, so that they get listed."""
        wanted = (WH_WORD.search(block.lower()) or not self._looks_sound(block) for block in self.blocks)
        return np.flatnonzero(np.fromiter(map(bool, wanted), bool))

    def _looks_sound(self, block: str) -> bool:
        if self.convert is _tree:
            return block.count("(") == block.count(")") and block.lstrip().startswith("(")
        return all(line.count("\t") == 9 for line in block.split("\n") if line.strip() and line[0] != "#")

    def read(self, numbers: Array) -> Sentences:
        sentences = []
        for number, owner in zip(numbers.tolist(), self.owners(numbers).tolist(), strict=True):
            try:
                sentences.append(self.convert(self.blocks[number]))
            except BadSentenceError as error:
                reason = errors.OVER_LIMIT if str(error) in (_TOO_LONG, FAULTS[TOO_DEEP]) else errors.DAMAGED
                self.skip_sentence(self.documents[owner], number - self.firsts[owner], reason, f"{error}. Mend it")
                sentences.append(Sentence.of([]))
        return Sentences.of(sentences)


def _lines(content: bytes) -> bytes:
    """With line feeds only, without the byte-order marks of files that were joined, and as long as before."""
    return _JOINT.sub(b"\n\n\n", content).replace(b"\r\n", b"\n\n").replace(b"\r", b"\n")


def read_conllu(stream: Stream, has_newdoc: bool) -> Iterator[Batch | Problem]:
    name = stream.source.name
    for chunk in chunks(stream, rb"[\r\n](?=#\s*newdoc)" if has_newdoc else rb"[\r\n](?=1[\t ])"):
        if isinstance(chunk, Problem):
            yield chunk
            continue
        offset, content = chunk[0], _lines(chunk[1])
        marks = [(0, None), *((match.start(), decode(match[1]).strip()) for match in NEWDOC.finditer(content))]
        documents = []
        for (start, doc_id), (end, _) in zip(marks, [*marks[1:], (len(content), None)], strict=True):
            text = decode(content[start:end])
            before, *blocks = _FIRST_WORD.split(text)
            blocks = [before, *blocks] if _WORD_LINE.search(before) else blocks
            if blocks or doc_id is not None:
                document = Document(doc_id or part_name(name, offset + start), name, offset + start)
                document.tokens = len(_WORD_LINE.findall(text))
                documents.append((document, blocks))
        yield TreebankBatch(documents, _conllu_sentence)


def _conllu_sentence(block: str) -> Sentence:
    words: list[Word] = []
    for line in filter(None, map(str.strip, block.split("\n"))):
        columns = line.split("\t") if "\t" in line else line.split()
        if line[0] == "#" or re.fullmatch(r"\d+[-.]\d+", columns[0]):  # multiword tokens and empty nodes
            continue
        if len(columns) < 8 or columns[0] != str(len(words) + 1):
            raise BadSentenceError(f"the line {line[:40]!r} is not word {len(words) + 1} in ten columns")
        _, form, lemma, universal, penn, features, head, relation = columns[:8]
        if not re.fullmatch(r"[0-9]{1,5}", head):
            raise BadSentenceError("it has no dependencies; to have it parsed, give its tokens as JSON Lines")
        if penn == "_" or (universal != "_" and penn.upper() not in _KNOWN_TAGS):  # some treebanks have their own
            finer = (
                tag for feature, tag in _VERB_FORMS.items() if feature in features and universal in ("VERB", "AUX")
            )
            penn = next(finer, "NNS" if universal == "NOUN" and "Number=Plur" in features else universal)
        words.append(Word(form, lemma if lemma != "_" else lemma_of(form, penn), penn, int(head) - 1, relation))
    return _checked(words)


def read_trees(stream: Stream) -> Iterator[Batch | Problem]:
    name = stream.source.name
    for chunk in chunks(stream, rb"[\r\n](?=\((?:ROOT|TOP|\s*\())", rb"[\r\n](?=\()"):
        if isinstance(chunk, Problem):
            yield chunk
            continue
        text = _COMMENT.sub("", decode(_lines(chunk[1])))
        document = Document(part_name(name, chunk[0]), name, chunk[0])
        document.tokens = len(_LEAF.findall(text)) - text.count("(-NONE-")
        yield TreebankBatch([(document, _split_trees(text))], _tree)


def _split_trees(text: str) -> list[str]:
    """Trees start in the same column, which confines damage to one; failing that, where the brackets balance."""
    first = re.search(r"(?m)^[\t ]{0,80}(?=\()", text)
    pieces = re.split(rf"\n(?=[\t ]{{0,{len(first[0]) if first else 0}}}\()", text)
    if 2 * sum(piece.count("(") != piece.count(")") for piece in pieces) > len(pieces):
        pieces = [text]
    trees = []
    for piece in pieces:
        start = depth = 0
        for bracket in re.finditer(r"[()]", piece) if piece.count("(") == piece.count(")") else ():
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                trees.append(piece[start : bracket.end()])
                start = bracket.end()
        trees.append(piece[start:])
    return [tree for tree in trees if tree.strip()]


def _tree(block: str) -> Sentence:
    if len(block) > 500 * limits.SENTENCE_TOKENS:  # before the passes below
        raise BadSentenceError(_TOO_LONG)
    tree, changes = _TRACE.subn("", _FUNCTION_TAGS.sub(r"(\1", unescaped(block)))
    for _ in range(limits.TREE_DEPTH if changes else 0):
        tree, changes = _EMPTIED.subn("", tree)
        if not changes:
            break
    leaves = [(tag, text.strip()) for tag, text in _LEAF.findall(tree)]
    if not leaves and tree.strip("() \n\t"):
        raise BadSentenceError(f"{block.strip()[:40]!r} is not a tree")
    return _checked([Word(text, lemma_of(text, tag), tag) for tag, text in leaves], tree)


def _checked(words: list[Word], tree: str = "") -> Sentence:
    if len(words) > limits.SENTENCE_TOKENS:
        raise BadSentenceError(_TOO_LONG)
    return Sentence.of(words, tree)


@lru_cache(maxsize=100_000)
def lemma_of(word: str, tag: str) -> str:
    from lemminflect import getLemma

    kind = "VERB" if tag[:2] in ("VB", "VE") else {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ"}.get(tag)
    inflected = kind and tag != "VB" and word.isascii() and word.isalpha() and len(word) < 40
    return next(iter(getLemma(word.lower(), kind)), word) if inflected else word
