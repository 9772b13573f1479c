"""Write Annotated Gigaword from bracketed trees. `python -m tests.sample` rebuilds the bundled sample."""

import gzip
import re
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from miner.syntax import rel
from miner.syntax.heads import attach
from miner.syntax.inflection import lemma_of
from miner.syntax.sentences import ParsedToken, Sentence
from miner.syntax.trees import NODE, read_tree

SAMPLE = Path(__file__).parent.parent / "miner" / "bundled" / "sample"
TUTORIAL = SAMPLE.parent / "tutorial"
STANFORD = {bit: labels.split()[0] for bit, labels in rel.LABELS.items()} | {rel.OTHER: "dep", 0: "root"}


@cache
def words(tree):
    """The tree's tokens with Stanford basic dependencies."""
    leaves = [ParsedToken(text, lemma_of(text, tag), tag) for tag, text in re.findall(r"\(([^\s()]+) ([^()]+)\)", tree)]
    flat = Sentence.of(leaves)
    data, nodes = np.frombuffer(bytearray(tree.encode()), np.uint8), np.empty(tree.count("("), NODE)
    attach(flat.tokens, nodes[: read_tree(data, 0, len(data), flat.tokens, flat.text, nodes)])
    return [
        w._replace(head=int(t["head"]), relation=STANFORD[t["rel"]]) for w, t in zip(leaves, flat.tokens, strict=True)
    ]


def sentence_xml(number, tree, offset):
    lines = [f'  <sentence id="{number}">', "    <tokens>"]
    for i, word in enumerate(words(tree), 1):
        lines += [
            f'      <token id="{i}">',
            f"        <word>{escape(word.text)}</word>",
            f"        <lemma>{escape(word.lemma)}</lemma>",
            f"        <CharacterOffsetBegin>{offset}</CharacterOffsetBegin>",
            f"        <CharacterOffsetEnd>{offset + len(word.text)}</CharacterOffsetEnd>",
            f"        <POS>{word.tag}</POS>",
            "        <NER>O</NER>",
            "      </token>",
        ]
        offset += len(word.text) + 1
    lines += ["    </tokens>", f"    <parse>(ROOT {escape(tree)}) </parse>"]
    for scheme in ("basic", "collapsed", "collapsed-ccprocessed"):
        lines.append(f"    <{scheme}-dependencies>")
        for i, word in enumerate(words(tree), 1):
            if word.tag[0].isalpha():
                lines += [
                    f'      <dep type="{word.relation}">',
                    f"        <governor>{word.head + 1}</governor>",
                    f"        <dependent>{i}</dependent>",
                    "      </dep>",
                ]
        lines.append(f"    </{scheme}-dependencies>")
    return "\n".join([*lines, "  </sentence>\n"]), offset


def document_xml(doc_id, trees, kind="story"):
    text = "".join(f"<P>\n( {escape(tree)})\n</P>\n" for tree in trees)
    body, offset = "", 0
    for number, tree in enumerate(trees, 1):
        xml, offset = sentence_xml(number, tree, offset)
        body += xml
    return f'<DOC id="{doc_id}" type="{kind}" >\n<TEXT>\n{text}</TEXT>\n<sentences>\n{body}</sentences>\n</DOC>\n'


def file_xml(documents, name="shard"):
    return f'<FILE id="{name}">\n{"".join(documents)}</FILE>\n'


@cache
def stories():
    """The sample's documents, as (id, type, trees)."""
    blocks = [block.splitlines() for block in (Path(__file__).parent / "stories.txt").read_text().split("\n\n")[1:]]
    return [(*lines[0].split(), lines[1:]) for lines in blocks]


def all_trees():
    return [tree for _, _, trees in stories() for tree in trees]


if __name__ == "__main__":
    for name in sorted({doc_id[:14].lower() for doc_id, _, _ in stories()}):
        documents = [document_xml(i, trees, kind) for i, kind, trees in stories() if i.lower().startswith(name)]
        (SAMPLE / f"{name}.xml.gz").write_bytes(gzip.compress(file_xml(documents, name).encode(), mtime=0))
