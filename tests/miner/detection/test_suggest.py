import random

import numpy as np
import pytest

from miner.detection.classify import find_phrases
from miner.pipeline.phrases import wh_phrases
from miner.syntax.documents import Document
from miner.syntax.sentences import ParsedToken, Sentence
from miner.text.batch import TextBatch
from miner.text.texts import Text


def passes(text):
    batch = TextBatch([Text.of(Document("d", "f", 0), text)], None)
    return any(phrases.records["is_suggested"].any() for phrases in wh_phrases(batch))


@pytest.mark.parametrize(
    "text",
    [
        "He would not say how many of the older plants in Ohio.",
        "It is hard to know how good because nobody in the league has tested them.",
        "Why is unclear.",
        "“With whom?” she asked.",
        "How much, he wouldn’t say.",
        "How many he would not say.",
        "Here's why.",
        "I can't think who offhand.",
        "Why?--I asked.",
        "I DON'T KNOW WHICH ONE.",
        "They would not say exactly which senior party officials.",
        "Someone rang -- who, I can't say.",
    ],
)
def test_sluices_are_suggested_before_parsing(text):
    assert passes(text)


@pytest.mark.parametrize(
    "text",
    [
        "The firm, which is based in Ohio, grew.",
        "When prices rose, sales fell.",
        "I know why she left.",
        "What's that?",
        "They saw the law, which, he said, was old.",
        "They saw the law, which allows fines.",
        "We said in May how rising seas threaten towns.",
    ],
)
def test_plain_clauses_are_not(text):
    assert not passes(text)


@pytest.mark.parametrize("seed", range(3))
def test_what_is_suggested_after_parsing_was_so_before(seed):
    rng = random.Random(seed)
    words = "why how what who which not know say is he the big cars of and , -- unclear yet to".split()
    suggested = 0
    for _ in range(300):
        tokens = [*rng.choices(words, k=rng.randint(1, 9)), rng.choice(".?")]
        sentence = Sentence.of([ParsedToken(token, tag=rng.choice(["NN", "VBD", "RB", "IN"])) for token in tokens])
        phrases = find_phrases(sentence.tokens, np.array([0, len(tokens)]))
        assert (phrases["start"] <= phrases["word"]).all() and (phrases["end"] <= len(tokens)).all()
        if phrases["is_suggested"].any():
            suggested += 1
            assert passes(" ".join(tokens)), tokens
    assert suggested > 30
