import random

import pytest

from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.text.batch import TextBatch
from miner.text.boundaries import sentence_spans
from miner.text.texts import Text
from miner.text.wrapping import unwrapped
from tests.helpers import PARAGRAPH


def test_capitals_keep_their_sentence_boundaries():
    assert sentence_spans(PARAGRAPH.upper()) == sentence_spans(PARAGRAPH)


def test_utterances_without_punctuation_stay_separate():
    lines = "I am leaving now\nWhy\nBecause the last bus goes at ten and I want to be on it\nStay\nNo"
    assert unwrapped(lines) == lines


@pytest.mark.parametrize(
    ("separator", "sentences"),
    [
        ("\n", ["It closed.", "Mr. Lind left."]),
        ("\n", ["I think I left it there", "why", "because it was heavy", "ok"]),
        ("\n", ["I am leaving this town tonight for good", "Why"]),
        ("\u2028", ["It closed", "Why"]),
        (" ", ["who did it?", "nobody knows.", "we got it.", "so?"]),
        (" ", ["He left .", "`` Why ? ''", "Nobody knows . . . not yet ."]),
        (" ", ['"It broke."', "$5 was lost.", "Yahoo! shares fell."]),
        (" ", ["It was No. 5 then.", "He said no.", "Why?"]),
        (" ", ["He was a sales rep.", "Nobody knows why.", "Ask Rep. Lind about Vol. I of it."]),
        (" ", ["It broke.\u200b", "Why?\0\0", "\ufeffNobody knows."]),
        (" ", ["IT GREW IN THE U.S. IN 1990.", "WHY?"]),
    ],
)
def test_sentence_boundaries(separator, sentences):
    text = unwrapped(separator.join(sentences))
    assert [text[start:end].strip() for start, end in sentence_spans(text)] == sentences


def test_a_line_that_ends_in_a_title_runs_on():
    assert unwrapped("They asked Mr.\nLind why.") == "They asked Mr. Lind why."


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "lines", [["Who sailed?", "Uncle Dan", "when?"], ["And then?", "He gave it all away", "How so?"]]
)
def test_a_short_question_after_an_unpunctuated_answer_is_a_turn(separator, lines):
    text = unwrapped(separator.join(lines))
    assert [text[start:end].strip() for start, end in sentence_spans(text)] == lines


@pytest.mark.parametrize("seed", range(5))
def test_words_are_counted_and_wh_words_found_as_plain_python_would(seed):
    rng = random.Random(seed)
    words = ["Why", "how", "wh", "ho", "somewhat", "whos"]
    pieces = [*words, "é", "𝄞", "\ud800", " ", "\n", "\u3000", "\xa0", "\x1f", "\u3001"]
    text = Text.of(Document("d", "f", 0), "".join(rng.choices(pieces, k=300)), by_line=True)
    assert text.document.tokens == len(text.text.split())
    texts = [
        text,
        Text.of(Document("e", "f", 1), ""),
        Text.of(Document("g", "f", 2), "é" * 70 + text.text, by_line=True),
    ]
    sentences = [each.sentence(n).text.lower() for each in texts for n in range(len(each.spans))]
    expected = [n for n, sentence in enumerate(sentences) if WH_WORD.search(sentence)]
    assert TextBatch(texts, None).with_wh_word().tolist() == expected
