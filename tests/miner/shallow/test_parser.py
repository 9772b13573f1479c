import random

import numpy as np
import pytest

from miner.detection.classify import find_phrases
from miner.shallow.parser import ShallowParser, bundled_shallow_parser
from miner.syntax import tag
from miner.syntax.sentences import Sentences
from miner.text.tokenizer import tokenized
from miner.training.shallow import train_shallow_parser, without_syntax
from tests.helpers import tree


def parsed(*sentences):
    return bundled_shallow_parser().parse(tokenized([sentence.encode() for sentence in sentences]))


def predicates(sentences):
    return find_phrases(sentences.tokens, sentences.starts)["predicate"].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("She asked who will work.", tag.BASE), ("She asked who did the work.", tag.NOUN)],
)
def test_a_word_is_tagged_by_its_context(text, expected):
    assert parsed(text).tokens["tag"][-2] == expected


@pytest.mark.parametrize("seed", range(5))
def test_any_words_get_one_tag_and_a_head_to_their_right_whatever_the_other_sentences(seed):
    rng = random.Random(seed)
    words = "who why which how is was said the men left to go , . ? “ and 3 é Ada zzyzxed".split()
    texts = [" ".join(rng.choices(words, k=rng.choice([0, 1, 5, 60]))) for _ in range(40)]
    for text, sentence in zip(texts, parsed(*texts), strict=True):
        tags, heads = sentence.tokens["tag"], sentence.tokens["head"]
        assert (np.bitwise_count(tags) == 1).all()
        assert ((heads == -1) | (heads > np.arange(len(heads)))).all() and (heads < len(heads)).all()
        assert sentence.tokens[["tag", "head"]].tolist() == parsed(text).tokens[["tag", "head"]].tolist()


def test_training_learns_what_the_parse_says_and_survives_saving():
    pytest.importorskip("lightgbm")
    clauses = [
        "(S (NP (PRP she)) (VP (VBD left)))",
        "(S (NP (PRP they)) (VP (VBP have) (VP (VBN stayed))))",
        "(S (NP (DT the) (NN dog)) (VP (VBZ is) (ADJP (JJ wet))))",
    ]
    gold = Sentences.of(tree(f"(S (NP (PRP I)) (VP (VBP know) (SBAR (WHADVP (WRB why)) {c})))") for c in clauses * 20)
    parser = ShallowParser.loads(train_shallow_parser([gold] * 9).dumps())
    words = without_syntax(gold)
    assert predicates(words) != predicates(gold)
    parser.annotate(words)
    assert predicates(words) == predicates(gold) and (words.tokens["tag"] == gold.tokens["tag"]).all()
