"""CoNLL-U with dependencies."""

import re
from collections.abc import Iterator
from itertools import pairwise

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.treebanks import TreebankBatch, sentence_of, with_line_feeds
from miner.io.chunks import Chunk, part_name, read_chunks
from miner.io.decoding import decode
from miner.io.streams import Stream
from miner.syntax import tag
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.inflection import lemma_of
from miner.syntax.sentences import BadSentenceError, Sentence, Word

_NEWDOC = re.compile(rb"^#[\t ]*newdoc(?:[\t _]+id[\t ]*=|\b)(.*)", re.MULTILINE)
_FIRST_WORD = re.compile(r"^(?=1[\t ])", re.MULTILINE)
_WORD_LINE = re.compile(r"^\d+[\t ]", re.MULTILINE)
_KNOWN_TAGS = frozenset(" ".join(tag.NAMES.values()).upper().split())
_VERB_FORMS = {"VerbForm=Inf": "VB", "VerbForm=Ger": "VBG", "VerbForm=Part": "VBN", "Mood=Imp": "VB"}
_COLUMNS = re.compile(rb"\s*\d[\d.-]*((\t[^\t]*){5}\t(\d+|_)\t|( +\S+){5} +(\d+|_)( +\S+){3}\s*$)")


def _recognizes(head: Head) -> bool:
    return head.mostly(_COLUMNS) or bool(re.match(rb"\s*# ?(newdoc|sent_id|global\.columns)\b", head.content))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    has_newdoc = _NEWDOC.search(Head(stream.file).content)
    return read_chunks(stream, _batches, rb"[\r\n](?=#\s*newdoc)" if has_newdoc else rb"[\r\n](?=1[\t ])")


def _batches(chunk: Chunk) -> Iterator[Batch]:
    content = with_line_feeds(chunk.content)
    ids = {match.start(): decode(match[1]).strip() for match in _NEWDOC.finditer(content)}
    documents = []
    for start, end in pairwise(sorted({0, *ids, len(content)})):
        text, place = decode(content[start:end]), chunk.offset + start
        before, *blocks = _FIRST_WORD.split(text)
        if _WORD_LINE.search(before):  # a sentence that has lost its first word
            blocks.insert(0, before)
        if blocks or start in ids:
            document = Document(ids.get(start) or part_name(chunk.file_name, place), chunk.file_name, place)
            document.tokens = len(_WORD_LINE.findall(text))
            documents.append((document, blocks))
    yield TreebankBatch(documents, _sentence, _looks_sound)


def _looks_sound(block: str) -> bool:
    return all(line.count("\t") == 9 for line in block.split("\n") if line.strip() and line[0] != "#")


def _sentence(block: str) -> Sentence:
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
            penn = _tag_of(universal, features)
        words.append(Word(form, lemma if lemma != "_" else lemma_of(form, penn), penn, int(head) - 1, relation))
    return sentence_of(words)


def _tag_of(universal: str, features: str) -> str:
    """A Penn tag where the features give one that the rules tell apart."""
    if universal == "NOUN" and "Number=Plur" in features:
        return "NNS"
    if universal in ("VERB", "AUX"):
        return next((penn for feature, penn in _VERB_FORMS.items() if feature in features), universal)
    return universal


FORMAT = Format("conllu", _read, _recognizes, split=Split.BYTES)
