"""Every kind of model answers the same two calls."""

import pytest

from miner.antecedents.window import Span, Window
from miner.models import model_files
from tests.helpers import tagged, with_heads

BROKE = "The/the/DT/2/det pump/pump/NN/3/nsubj broke/break/VBD/0/root ./././3/punct"


@pytest.fixture(params=model_files.BUNDLED)
def model(request):
    return model_files.bundled(request.param)


def test_a_sluice_is_found_and_resolved(model):
    window = Window.of([with_heads(BROKE), tagged("Why ?")], Span(1, 0, 1))
    antecedent, ranking, question, reading = model.resolve(window)
    assert (question.text, reading) == ("why the pump broke", "direct")
    assert model.probability(window) > 0.9
    assert antecedent.pieces == (Span(0, 0, 3),) and ranking.spans[0] == Span(0, 0, 3)


def test_a_phrase_with_its_clause_is_no_sluice(model):
    assert model.probability(Window.of([tagged("Why did it rise/VB ?")], Span(0, 0, 1))) == 0


def test_without_a_clause_there_is_no_antecedent(model):
    antecedent, ranking, question, _ = model.resolve(Window.of([tagged("Why ?")], Span(0, 0, 1)))
    assert (antecedent, ranking.spans, question) == (((), None, None), [], None)
