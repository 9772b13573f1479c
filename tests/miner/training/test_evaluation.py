import pytest

from miner.antecedents.window import Span
from miner.models import model_files
from miner.models.words import f1
from miner.training.evaluation import accuracy_at, bag_of_words, calibration_error, interval, paired_p, predict
from miner.training.labels.examples import WindowOptions, make_examples
from miner.training.labels.records import LabelledRecord
from tests.helpers import tagged

TEXTS = ["we want/VBP to bring/VB Ada/NNP home , in any condition", "I do n't know how ."]


def outcome(gold, free_spans, options=None):
    sentences = list(map(tagged, TEXTS))
    record = LabelledRecord(
        "5", [s.words() for s in sentences], Span(1, 4, 5), [gold], [Span(0, 0, 10)], None, free_spans
    )
    return predict(
        model_files.load("clst"), make_examples([(record, sentences)], options or WindowOptions(given=True))[0]
    )


def test_tokf_of_the_papers_example_5():
    assert f1(set(range(10)), set(range(2, 6))) == pytest.approx(0.57, abs=0.005)  # with the comma
    scored = outcome((Span(0, 2, 6),), free_spans=True)
    assert scored.token_f1 == pytest.approx(0.615, abs=0.0005)
    assert scored.exact  # the smallest clause that holds the marked words


def test_gold_clauses_must_be_matched_word_for_word():
    assert not outcome((Span(0, 2, 6),), free_spans=False).exact


def test_a_discontinuous_antecedent_is_the_union_of_its_pieces():
    assert outcome((Span(0, 0, 2), Span(0, 7, 10)), free_spans=True).token_f1 == pytest.approx(2 * 5 / (5 + 9))


def test_an_antecedent_beyond_the_radius_scores_nothing():
    assert outcome((Span(0, 0, 10),), False, WindowOptions(radius=0))[3:6] == (False, 0, 0)


def test_bag_of_words():
    assert f1(bag_of_words(["The", "dog", ",", "dog"]), bag_of_words(["a", "Dog"])) == pytest.approx(2 / 3)


def test_statistics():
    assert interval([1] * 50 + [0] * 50) == pytest.approx((0.5, 0.0985), abs=1e-4)
    right, wrong = outcome((Span(0, 0, 10),), False), outcome((Span(0, 2, 6),), False)
    assert paired_p([right] * 20, [wrong] * 15 + [right] * 5) < 0.001
    assert paired_p([right, wrong] * 10, [wrong, right] * 10) == paired_p([right] * 3, [right] * 3) == 1


def test_calibration_and_coverage():
    scored = outcome((Span(0, 0, 10),), False)
    outcomes = [scored._replace(confidence=p, exact=right) for p, right in [(0.9, 1), (0.9, 1), (0.2, 1), (0.2, 0)]]
    assert calibration_error(outcomes) == pytest.approx((0.1 + 0.3) / 2)
    assert [accuracy_at(outcomes, share) for share in (0.5, 1)] == [(1, 0.9), (0.75, 0.2)]
