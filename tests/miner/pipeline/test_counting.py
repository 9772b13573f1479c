"""Text is counted without a parser, as it would be with one."""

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
        ("we asked why the geese were happier.", [("why", "happy")]),
        ("we asked who the new members are.", [("who", "be")]),
        ("we read www.example.org/who-called-them twice.", []),
        ("the WHO said that the pump was safe.", []),
        ("it broke, and nobody knows why, the mayor said.", []),
    ],
)
def test_the_shallow_parser_counts_as_a_full_one(spacy_parser, text, expected):
    assert pairs(None, FILLER + text) == pairs(spacy_parser, FILLER + text, prefilter=False) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("WHERE ARE THE CHILDREN PLAYING?", ("where", "play")),
        ("Why did she lea\u200bve the house?", ("why", "leave")),
        ("I wonder who's gonna pay.", ("who", "go")),
        ("Why did she re-enter the room?", ("why", "re-enter")),
        ("We met a man who co-wrote the book.", ("who", "co-write")),
        ("I see why it is so frustrating.", ("why", "frustrating")),
    ],
)
def test_spelling_does_not_change_the_governor(text, expected):
    assert pairs(None, text) == [expected]


def test_tokenized_text_is_counted_as_raw_text_is():
    tokens = [["It", "rained", "."], [], "`` Who did n't come -LRB- and why -RRB- ? ''".split()]
    counts = OvertCounts(default_detector())
    counts.add(TextBatch([Text.of_tokens(Document("d", "f", 0), tokens)], None), True)
    assert [(row["wh_type"], row["governor"]) for row in counts.take()] == [("who", "come")]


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
