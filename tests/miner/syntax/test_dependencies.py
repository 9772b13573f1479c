import random

import numpy as np
import pytest

from miner.antecedents.window import Span, Window
from miner.syntax import rel, tag
from miner.syntax.sentences import BadSentenceError, ParsedToken, Sentence
from tests.helpers import phrases, with_heads


def edges(sentence):
    return sentence.tokens[["head", "rel"]].tolist()


def test_prepositions_and_coordination_come_out_alike():
    row = "ran/run/VBD/0/root to/to/TO/{} A/A/NNP/{} ,/,/,/1/punct B/B/NNP/{} and/and/CC/{} C/C/NNP/{}"
    stanford = with_heads(row.format("1/prep", "2/pobj", "3/conj", "3/cc", "3/conj"))
    universal = with_heads(row.format("3/case", "1/obl:to", "3/conj", "7/cc", "3/conj"))
    spacy = with_heads(row.format("1/prep", "2/pobj", "3/conj", "5/cc", "5/conj"))
    assert edges(stanford) == edges(universal) == edges(spacy)
    assert edges(universal)[1:3] == [(2, rel.CASE), (0, rel.OBLIQUE)]


def test_a_head_outside_the_sentence_is_refused():
    with pytest.raises(BadSentenceError):
        Sentence.of([ParsedToken("a", head=3)])


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_becomes_a_forest_on_which_all_rules_run(seed):
    from miner.models import model_files

    rng, model = random.Random(seed), model_files.load(model_files.DEFAULT)
    vocabulary = "why how what which who , . ? -- ( ) and or but not know say is to of much if 's - '' though".split()
    tags, labels = " ".join(tag.NAMES.values()).split(), " ".join(rel.LABELS.values()).split()
    for _ in range(100):
        size = rng.randrange(1, 12)
        rows = [(rng.choice(vocabulary), rng.choice(tags), rng.randrange(-1, size)) for _ in range(size)]
        sentence = Sentence.of([ParsedToken(w, "be" * (w == "is"), t, head, rng.choice(labels)) for w, t, head in rows])
        for i in range(size):
            for _ in range(size):
                i = sentence.tokens["head"][i] if i >= 0 else i
            assert i == -1
        assert all(text for text, *_ in phrases(sentence))
        start = rng.randrange(size)
        window = Window.of([sentence, sentence], Span(1, start, start + 1))
        ranking = model.resolve(window).ranking
        assert sorted(ranking.spans) == sorted(window.candidates) and np.isfinite(ranking.scores).all()
