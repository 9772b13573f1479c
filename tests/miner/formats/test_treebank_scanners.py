"""Test the byte scanners of CoNLL-U and trees on random sentences whose words and syntax are known."""

import random

import numpy as np
import pytest

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.limits import SENTENCE_TOKENS
from miner.syntax.inflection import lemma_of
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.sentences import ParsedToken, Sentence
from miner.syntax.tokens import NO_SPACE_BEFORE
from tests.helpers import contents, read_file

WORDS = ["Why", "HOW", "whose", "whole", "however", "café", "it’s", "dogs", "left", "#", "1", "_", "10 000", "w" * 70]
TAGS = ["NN", "NNS", "VBD", "WRB", "PRP$", "-LRB-"]


def random_words(rng, count):
    pairs = [(rng.choice(WORDS), rng.choice(TAGS)) for _ in range(count)]
    return [ParsedToken(text, lemma_of(text, tag), tag) for text, tag in pairs]


def as_conllu(words, rng):
    words = [w._replace(head=rng.randrange(-1, len(words)), relation="nsubj:pass") for w in words]
    lines = ["# text = why (not)"] * rng.randrange(2)
    for i, w in enumerate(words, 1):
        lines += rng.choice([[], [], [f"{i}-{i + 1}\twhy" + "\t_" * 8], [f"{i - 1}.1\twhy" + "\t_" * 8]])
        lemma = rng.choice([w.lemma, "_"])
        lines.append(
            f"{i}\t{w.text}\t{lemma}\tX\t{w.tag}\t_\t{w.head + 1}\t{w.relation}\t_\t{'x' * rng.randrange(1, 200)}"
        )
    sentence = Sentence.of(words)
    second_parts = [i for i in range(1, len(words)) if any(line.startswith(f"{i}-") for line in lines)]
    sentence.tokens["begin"][second_parts] = NO_SPACE_BEFORE  # of multiword tokens
    return "\n".join(lines), sentence


def as_tree(words, rng):
    def node(leaves):
        """Return the subtree as a treebank has it, and without traces and function tags."""
        if len(leaves) == 1:
            return (f"({leaves[0].tag} {leaves[0].text})",) * 2
        label, middle = rng.choice(["S", "SBAR", "NP", "VP"]), rng.randrange(1, len(leaves))
        (left, bare_left), (right, bare_right) = node(leaves[:middle]), node(leaves[middle:])
        function = rng.choice(["", "-SBJ", "=2", "-TPC-1"])
        trace = rng.choice(["", "", "(S (NP-SBJ (-NONE- why)) (-NONE- *T*-1))"])
        space = rng.choice([" ", "\n" + " " * rng.randrange(1, 80)])
        return f"({label}{function} {left}{trace}{space}{right})", f"({label} {bare_left} {bare_right})"

    written, bare = node(words)
    return rng.choice(["", "*x* why (\n"]) + f"( {written} )", Sentence.of(words, f"({bare})")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("format", "write"), [("conllu", as_conllu), ("trees", as_tree)])
def test_sentences_are_found_marked_and_read(tmp_path, format, write, seed):
    rng = random.Random(seed)
    blocks, sentences = zip(*(write(random_words(rng, rng.randint(1, 9)), rng) for _ in range(30)), strict=True)
    content = rng.choice(["\n", "\n\n"]).join(blocks) + rng.choice(["", "\n"])
    line_end, encoding = rng.choice(["\n", "\r\n", "\r"]), rng.choice(["utf-8", "cp1252", "utf-16"])
    (tmp_path / "x").write_bytes(content.replace("\n", line_end).encode(encoding))
    (batch,) = read_corpus(find_inputs([str(tmp_path)]), ReadOptions(format=format))
    has_wh_word = [any(word.lower() in WH_FORMS.split() for word in s.words()) for s in sentences]
    assert batch.with_wh_word().tolist() == np.flatnonzero(has_wh_word).tolist()
    assert list(map(batch.length, range(30))) == list(map(len, sentences))
    assert batch.documents[0].tokens == sum(map(len, sentences))
    numbers = sorted(rng.sample(range(30), 10))
    assert list(map(contents, batch.read(np.array(numbers)))) == [contents(sentences[n]) for n in numbers]
    assert batch.problems == []


def conllu_line(number, head=0):
    return f"{number}\tx\tx\tX\tNN\t_\t{head}\tdep\t_\t_\n"


@pytest.mark.parametrize(
    ("format", "damaged", "reason", "message"),
    [
        ("conllu", conllu_line(1) + conllu_line(3), "damaged document", "is not word 2 in ten columns"),
        ("conllu", conllu_line(1) + "2\tx\n", "damaged document", "the line '2\\tx' is not word 2"),
        ("conllu", conllu_line(1, "_"), "damaged document", "it has no dependencies"),
        ("conllu", conllu_line(1, 2), "damaged document", "a head lies outside it"),
        ("conllu", "".join(map(conllu_line, range(1, SENTENCE_TOKENS + 2))), "over limit", "longer than 2000 tokens"),
        ("conllu", conllu_line(1) + "\ufeff" + conllu_line(2), "damaged document", "is not word 2"),
        ("trees", "(S (NN x) ( WRB why))\n", "damaged document", "leaves are not its tokens"),
        ("trees", "(end)\n", "damaged document", "'(end)' is not a tree"),
        ("trees", "(S (NN x)))\n", "damaged document", "unbalanced brackets"),
        ("trees", "(S " * 600 + "(NN x)" + ")" * 600 + "\n", "over limit", "deeper than 500"),
        ("trees", "(S " + "(NN x)" * (SENTENCE_TOKENS + 1) + ")\n", "over limit", "longer than 2000 tokens"),
    ],
    ids=range(11),
)
def test_a_damaged_sentence_is_named_and_its_neighbours_are_kept(tmp_path, format, damaged, reason, message):
    valid = conllu_line(1) if format == "conllu" else "(S (NN x))\n"
    (tmp_path / "x").write_text(valid + damaged + valid)
    ((_, sentences),), (problem,) = read_file(tmp_path, format=format)
    assert [sentence.words() for sentence in sentences] == [["x"], [], ["x"]]
    assert problem.reason == reason and problem.detail.startswith("Sentence 1 ") and message in problem.detail


@pytest.mark.parametrize(
    ("format", "content"),
    [("conllu", conllu_line(1) + mark + conllu_line(2)) for mark in " \ufeff"]
    + [("trees", f"(S (NN x) ({leaf}))\n") for leaf in (" WRB why", "WRB\xa0why")],
)
def test_a_sentence_whose_words_the_scanner_cannot_tell_is_read(tmp_path, format, content):
    (tmp_path / "x").write_text(content)
    (batch,) = read_corpus(find_inputs([str(tmp_path)]), ReadOptions(format=format))
    assert batch.with_wh_word().tolist() == [0]
