"""Whole texts, through both bundled models that mark words."""

import pytest

import miner
from miner.api import findings_in
from miner.models import model_files
from miner.pipeline.score import Scorer


@pytest.fixture(params=["best", "fast"])
def resolve(request, spacy_parser):
    return lambda text, **options: miner.resolve(text, model=request.param, parser="spacy", **options)


@pytest.mark.parametrize(
    ("text", "remnant", "wh_type", "governor"),
    [
        ("The plan will fail. Here's why.", "why", "why", "be"),
        ("The senator had been told. The panel will ask what he knew and when.", "when", "when", "ask"),
        ("Prices will fall. The question is when.", "when", "when", "question"),
        ("They won the match. I don't get how.", "how", "how", "get"),
        ("The dam will break. It is not if, but when.", "when", "when", "be"),
        ("She went to the dance. Who with?", "Who with", "who", None),
        ("He wants to sell it. I don't understand why right now.", "why", "why", "understand"),
        ("Somebody wrote about it. I can't remember who offhand.", "who", "who", "remember"),
        ("He was afraid, but he didn't know of what.", "of what", "what", "know"),
        ("She made a boat. Out of what?", "Out of what", "what", None),
        ("He left, and nobody knows when, why, or how.", "when , why , or how", "when", "know"),
        ("The town is near. How far away?", "How far away", "how + adjective", None),
        ('"He has gone." "Why?--I never heard of it."', "Why", "why", None),
        ('"There are new facts." "What -- what new facts?"', "what new facts", "what", None),
        ("Someone is at the door. Guess who!", "who", "who", "guess"),
        ("Somebody sold a boat to someone, but I don't know who to whom.", "who to whom", "who", "know"),
        ("He dropped something. I don't know what, exactly, but it broke.", "what", "what", "know"),
        ("I know which puppy he chose, but not which kitten.", "which kitten", "which", "know"),
        ("She can weld. She learned how from her father.", "how", "how", "learn"),
        ("They were arguing, but I don't know about what.", "about what", "what", "know"),
        ("It was on one track, but it isn't clear on which.", "on which", "which", "clear"),
        ("They will hire someone, but they are cagey about who.", "who", "who", "cagey"),
        ('"I bought a hat." "Which one sir?"', "Which one", "which", None),
        ('"I cannot come." "Why ever not?"', "Why ever not", "why", None),
        ('He left. I asked "Why?"', "Why", "why", None),
        ("He left, and I will find out why.", "why", "why", "find out"),
        ("It broke, and we can't figure out how.", "how", "how", "figure out"),
        ("The cat was gone, and she was racking her brain as to why.", "why", "why", "as to"),
        ("It will open soon. When, I couldn't tell you.", "When", "when", "tell"),
        ("they dug up our road again and nobody knows why 🙄 third time this year", "why", "why", "know"),
        ("i need to reset it but idk how lol", "how", "how", "dunno"),
    ],
)
def test_what_is_found(resolve, text, remnant, wh_type, governor):
    assert [(s.remnant.text, s.wh_type, s.governor) for s in resolve(text)] == [(remnant, wh_type, governor)]


@pytest.mark.parametrize(
    "text",
    [
        "So how, how do you get there?",
        "Well what, what do you think about it?",
        "I wonder how -- how they manage it.",
        "He was ill. That's why.",
        "I'd like to swim but I don't know how to.",
        "The report explains why, after a year, he left.",
        "We know when and where it happened.",
    ],
)
def test_what_is_not(resolve, text):
    assert resolve(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“The mill won’t open,” said the foreman, wiping his hands.\n\n“Why not?”", ["The mill won’t open"]),
        ('"The roof," he said, "fell in." "Why?"', ["The roof … fell in"]),
        ("The roof, nobody knows why, fell in.", ["The roof … fell in"]),
        ("I don't know why, but I like him.", ["I like him"]),
        ("The firm said it will close some shops, though it won't say how many.", ["it will close some shops"]),
        ("I'm not sure I buy it, and let me tell you why.", ["I'm not sure I buy it"]),
        ("I doubt that it works, and here's why.", ["I doubt that it works"]),
        ("@ann @bo_b the pump broke again and i dont know why", ["the pump broke again"]),
        ("@ann @BoLtd will close the shop. Why?", ["@BoLtd will close the shop"]),
        ("@ann never called me back and i dont know why", ["@ann never called me back"]),
        ("@ann's car broke down and i dont know why", ["@ann's car broke down"]),
        ("@ann and @bo broke up and i dont know why", ["@ann and @bo broke up"]),
        ("The bank doesn't expect prices to rise, but won't say why.", ["The bank doesn't expect prices to rise"]),
        ("The firm no longer expects sales to grow, but won't say why.", ["The firm no longer expects sales to grow"]),
        ("He quit his job as a sales rep. Nobody knows why.", ["He quit his job as a sales rep"]),
        ("He was fired but won't say why, and he is moving but won't say where.", ["He was fired", "he is moving"]),
    ],
)
def test_the_antecedents_own_words(resolve, text, words):
    sluices = resolve(text)
    assert [sluice.antecedent_text for sluice in sluices] == words
    for sluice in sluices:
        pieces, clause = sluice.antecedent_pieces, sluice.antecedent
        assert " … ".join(text[piece.char_start : piece.char_end] for piece in pieces) == sluice.antecedent_text
        assert clause.char_start <= pieces[0].char_start and pieces[-1].char_end <= clause.char_end


def test_a_bare_what_is_a_sluice_only_after_yes(resolve):
    assert [s.antecedent_text for s in resolve("Did he say anything?\nYes.\nWhat?")] == ["Did he say anything"]
    assert resolve("He said something.\nYes.\nWhat?") == resolve("Did he say anything?\nHmm.\nWhat?") == []


def test_the_encoder_sees_a_quoted_what_that_the_trees_doubt(spacy_parser):
    text = '"We sacked the cashier who was stealing something."\n\n"What?"\n\n"Batteries, mostly."'
    assert [sluice.remnant.text for sluice in miner.resolve(text)] == ["What"]


def test_a_correlate_is_not_said_twice(resolve):
    (sluice,) = resolve("He left with someone. With whom?")
    assert (sluice.correlate.text, sluice.question) == ("someone", "with whom he left")


def test_an_antecedent_may_lie_several_short_turns_back(resolve):
    text = "I sold the farm last spring.\n\nOh.\n\nYeah.\n\nHuh.\n\nWhy?"
    assert resolve(text)[0].antecedent_text == "I sold the farm last spring"
    assert resolve(text, radius=2)[0].context_before.count("\n") == 1


def test_with_no_antecedent_there_is_no_clause_or_question(resolve):
    (sluice,) = resolve("Hello there. Why?")
    assert sluice.candidates
    assert (sluice.antecedent_pieces, sluice.antecedent_text, sluice.antecedent, sluice.question) == ((), *[None] * 3)


def test_the_least_probability_can_be_chosen(resolve):
    text = "You said what? The pump broke. Nobody knows why."
    doubtful, sure = resolve(text, min_probability=0)
    assert doubtful.probability < 0.1 and sure.probability > 0.9
    assert resolve(text) == [sure] and resolve(text, min_probability=1) == []


def test_the_reading(resolve):
    texts = '"Mr. Okafor has cancelled."\n\n"Who?"\n\n"The dentist."', '"Someone has cancelled."\n\n"Who?"'
    assert [sluice.reading for text in texts for sluice in resolve(text)] == ["reprise", "direct"]


def test_only_likely_sluices_and_their_context_are_parsed(spacy_parser, monkeypatch):
    parsed, annotate = [], spacy_parser.annotate
    monkeypatch.setattr(spacy_parser, "annotate", lambda words, spaces: parsed.extend(words) or annotate(words, spaces))
    text = "We can't say when and where it happened. " + "It rained all day. " * 20 + "It broke. Nobody knows why."

    def findings(prefilter):
        parsed.clear()
        scorer = Scorer(model_files.bundled("fast"), prefilter=prefilter)
        hit, lookalike = findings_in(text, lambda: spacy_parser, scorer)
        return scorer.sluice(hit), lookalike._replace(probability=round(lookalike.probability, 1))

    assert findings(prefilter=False) and any("happened" in words for words in parsed)
    assert findings(prefilter=True) and not any("happened" in words for words in parsed)
    assert findings(prefilter=True) == findings(prefilter=False)
