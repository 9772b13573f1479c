import numpy as np
import pytest

from miner.antecedents.results import describe
from miner.antecedents.window import Ranking, Span, Window
from miner.detection.classify import find_phrases, is_sluice
from miner.syntax.sentences import Word


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The doorbells kept ringing . | Nobody knows why .", "why the doorbells kept ringing"),
        ("Her new job pays well , but she wo n't say how well .", "how well her new job pays"),
        ("It will grow , although he did not say when .", "when it will grow"),
        ("The prize -- he wo n't say how much -- goes to Ohio .", "how much the prize goes to Ohio"),
        ("Officials said on Monday that fares will rise . | By how much ?", "by how much fares will rise"),
        ("`` Fares will rise , '' the mayor said . | When ?", "when fares will rise"),
        ("Fares , he said , will rise . | When ?", "when fares will rise"),
        ("Somebody returned the painting . | I do n't know who .", "who returned the painting"),
        ("It will close some shops but did not say how many .", "how many shops it will close"),
        ("They hired one of the clerks . | I forget which .", "which of the clerks they hired"),
        ("The council did n't repair it . | Why not ?", "why the council didn't repair it"),
        ("We could leave . | Why not ?", "why we could not leave"),
        ("She takes the bus . | I do n't see why not .", "why she does not take the bus"),
        ("He has a dog . | Why not ?", "why he does not have a dog"),
        ("She told the police he was lying . | Why ?", "why he was lying"),
        ("Smith , who said he was ill , resigned . | Why ?", "why Smith, who said he was ill, resigned"),
        ("Has the train left ? | Why ?", "why the train has left"),
        ("Never pay cash . | Why ?", "why you should never pay cash"),
        ("The firm will pay damages . | How much ?", "how much in damages the firm will pay"),
        ("Fares will rise , said Ada Lind , the mayor . | When ?", "when fares will rise"),
        ("The pump broke . | How come ?", "why the pump broke"),
        ("If it rains , we will stay . | Why ?", "why we will stay if it rains"),
    ],
)
def test_with_the_first_sentence_as_the_antecedent(spacy_parser, text, expected):
    sentences = spacy_parser.parse([list(map(Word, part.split())) for part in text.split("|")])
    found = find_phrases(sentences[-1].tokens, np.array([0, len(sentences[-1])]))
    remnant = Span(len(sentences) - 1, *found[is_sluice(found)][["start", "end"]][0].tolist())
    ranking = Ranking([Span(0, 0, len(sentences[0]))], np.zeros(1), np.zeros((1, 0)), (), 1.0)
    assert describe(Window.of(sentences, remnant), 0, ranking).question == expected
