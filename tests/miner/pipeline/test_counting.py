"""Text is counted from each WH-word's clause alone."""

import pytest

from miner.models.model_files import default_detector
from miner.pipeline.counting import OvertCounts
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text

FILLER = "After the long and very wet winter of the year before last, "


def pairs(parser, text, prefilter=True):
    counts = OvertCounts(default_detector())
    counts.add(TextBatch([Text.of(Document("d", "f", 0), text)], lambda: parser), prefilter)
    return sorted((row["wh_type"], row["governor"]) for row in counts.take() for _ in range(row["count"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we met the man who called the police on Friday.", [("who", "call")]),
        ("we asked why the old mayor of Ely had not resigned from the board.", [("why", "resign")]),
        ("we saw a house which has not yet been sold to anyone.", [("which", "sell")]),
        ("we thanked those who know what the pump needs.", [("what", "need"), ("who", "know")]),
        ("the WHO said that the pump was safe.", []),
        ("it broke, and nobody knows why, the mayor said.", []),
    ],
)
def test_a_clause_gives_what_its_sentence_gives(spacy_parser, text, expected):
    assert pairs(spacy_parser, FILLER + text) == pairs(spacy_parser, FILLER + text, prefilter=False) == expected


def test_the_rest_of_a_sentence_is_not_parsed(spacy_parser, monkeypatch):
    seen, annotate = [], spacy_parser.annotate
    monkeypatch.setattr(spacy_parser, "annotate", lambda words, spaces: seen.extend(words) or annotate(words, spaces))
    assert pairs(spacy_parser, FILLER * 20 + "we met a man who called the police on Friday.") == [("who", "call")]
    assert seen == [["who", "called", "the", "police", "on"]]


def test_lemmas_are_those_of_spacys_whole_pipeline(spacy_parser):
    import spacy

    text = "I ai n't gon na say why the geese were better ; they 've left us and wo n't come ."
    ((words, _),) = spacy_parser.annotate([text.split()], [[True] * len(text.split())])
    usual = spacy.load("en_core_web_sm")(spacy.tokens.Doc(spacy_parser.pipeline.vocab, text.split()))
    assert [word.lemma for word in words if word.text != "na"] == [t.lemma_ for t in usual if t.text != "na"]


@pytest.mark.parametrize("prefilter", [True, False])
@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("I know why she left.", [("why", "know")]),
        ("Nobody knew how much it cost.", [("how much", "know")]),
        ("It is unclear who called.", [("who", "unclear")]),
        ("They told me where she lives.", [("where", "tell")]),
        ("I have no idea what he wants.", [("what", "idea")]),
        ("She left, and I know why.", []),
        ("Why did she leave?", []),
        ("I know the man who called.", []),
        ("She noticed it when he came.", []),
        ("They saw what looked like a boat.", []),
        ("He will go, no matter what she says.", []),
    ],
)
def test_overt_questions_go_by_the_embedding_word(spacy_parser, text, questions, prefilter):
    counts = OvertCounts(default_detector())
    counts.add(TextBatch([Text.of(Document("d", "f", 0), text)], lambda: spacy_parser), prefilter)
    assert [(row["wh_type"], row["embedder"]) for row in counts.take() if row["embedder"]] == questions
