"""Whatever touches a WH-word or its stop, and text that has no stops."""

import random
import textwrap

import pytest

import miner
from miner.text.boundaries import line_spans, sentence_spans
from tests.helpers import described, said, texts
from tests.miner.formats.test_talk import cues

ENDINGS = [
    *(
        "😭",
        " 🙄🙄",
        " 🤷🏽‍♀️",
        " 😭.",
        " :(",
        " :-/",
        " xD",
        " <3",
        " -_-",
        " :sob:",
        " lol",
        " LOL 😂",
        " haha!",
        " smh",
    ),
    *(" #mondays", " #a #b", " https://example.org/why", " @ann", " lolol", " o_O", " /s", "~", " ¯\\_(ツ)_/¯"),
]
STOPS = [".12", ".3,4", ".⁵", "⁵.", "12.", ".[12]", "[3].", ".†", "=.", "::.", "yyy.", ". 😭", ".\\n", "。"]
TALK = """so we went down to the lake on a sunday and it was empty and my brother said that they had drained it in
august but he didn't know why and then we drove to the river for a swim and it was far too cold for any of us to go"""


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("rest", ["", " It was new.", "\nIt was new."])
def test_an_aside_stands_for_a_stop(tmp_path, ending, rest):
    assert said(tmp_path, f"I don't know why{ending}{rest}") == ["I don't know why", *filter(None, [rest.strip()])]


@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_is_seen_through_its_clutter(tmp_path, stop):
    assert said(tmp_path, f"Nobody knows why{stop} It was new.") == ["Nobody knows why.", "It was new."]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It broke twice.Why?The end.", ["It broke twice.", "Why?", "The end."]),
        ("it broke.why?no idea why.so it goes", ["it broke.", "why?", "no idea why.", "so it goes"]),
        ("It broke. ―Why?‖ She left.", ["It broke.", "“Why?”", "She left."]),
        ("It broke. ―Why? She left.", ["It broke.", "—Why?", "She left."]),
        ("It broke.\\r\\nWh=y?\\n\\nno idea", ["It broke.", "Why?", "no idea"]),
        (
            "The shop closed early and I don't know why\nIt was new.",
            ["The shop closed early and I don't know why", "It was new."],
        ),
        ("it died at noon idk why", ["it died at noon", "idk why"]),
        ("it died at noon\xa0idk why", ["it died at noon", "idk why"]),
        ("We can't ﬁnd out wh\xady.", ["We can't find out why."]),
    ],
)
def test_sentences_are_found(tmp_path, text, sentences):
    assert said(tmp_path, text) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "I wonder why 🤔 the bus is late.",
        "She asked why #metoo began in #Paris.",
        "See https://example.org/a?Why=1 or Ann.Lind@example.org, or who.int and Amazon.com.",
        "A Ph.D from St.Louis came on Sept.11 To see No.10 Downing Street.",
        "It is 3.5 km² in x[3], as in C:\\new\\notes and \\noindent.",
        'Call printf("why\\n") twice.',
        "it died but idk why",
    ],
)
def test_what_only_looks_like_a_stop_stays(tmp_path, text):
    assert said(tmp_path, text) == [text]


@pytest.mark.parametrize("seed", range(20))
def test_sentences_are_in_order_and_leave_out_no_ordinary_word(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(["pump", "Why", "mr", ".", "?", '"', " ", " ", "\n", "😭", " lol", " :(", "…"], k=200))
    for spans in (sentence_spans(text), line_spans(text)):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges) and all(text[start:end].strip() for start, end in spans)
        assert sum(text[start:end].count("pump") for start, end in spans) == text.count("pump")


@pytest.mark.parametrize(
    "content",
    [
        TALK.replace("\n", " "),
        textwrap.fill(TALK, 35),
        cues(*textwrap.wrap(TALK, 35)),
        cues(*textwrap.wrap(TALK.upper(), 32)),
        "\n".join(" ".join(TALK.split()[n : n + 6]) for n in range(0, 50, 6)),
        f"{TALK} and Mr. Lind paid 3.50 at example.com {TALK}".replace("\n", " "),
        f"{TALK} {TALK} {TALK}.".replace("\n", " "),
    ],
)
def test_text_without_sentence_ends_is_refused(tmp_path, content):
    (tmp_path / "x").write_text(content)
    ((reason, detail),) = [problem[2:] for problem in texts(tmp_path)[1]]
    assert reason == "no sentence ends" and "--format lines" in detail
    assert [document.skipped for document in described(tmp_path)] == [True]
    assert [document.skipped for document in described(tmp_path, format="lines")] == [False]


@pytest.mark.parametrize(
    "content",
    [
        f"It broke. Nobody knows why. {' '.join(TALK.split() * 2)}"[:450],
        "Here are the results by state. " + "Ohio 12 Iowa 3.5% Utah 40 " * 30,
    ],
)
def test_a_long_unfinished_sentence_or_a_table_is_no_cause_to_refuse(tmp_path, content):
    (tmp_path / "x").write_text(content)
    assert [document.skipped for document in described(tmp_path)] == [False]


def test_a_sentence_of_verse_runs_on_from_line_to_line(tmp_path):
    lines = ["The mill is still,", "And none know why", "The miller went;", "The race is dry."]
    assert said(tmp_path, "\n".join(lines)) == [" ".join(lines)]


def test_turns_that_end_in_commas_are_no_verse(tmp_path):
    lines = ["Well,", "Yeah,", "They closed the mill in August and I still don't know why", "Oh."]
    assert said(tmp_path, "\n".join(lines)) == lines


def test_one_endless_sentence_does_not_cost_its_document(tmp_path):
    (tmp_path / "x").write_text("It broke. " + "and so on " * 200 + "it went. Why?")
    assert [(document.skipped, document.words) for document in described(tmp_path)] == [(False, 3)]


def test_utterances_and_verse_need_no_punctuation(tmp_path):
    talk = ["we went down to the lake on sunday", "oh", "they had drained it and", "why", "no idea", "what a pity"] * 3
    verse = [
        "We went to the lake in the",
        "Heat of a day in June and",
        "Found it was dry as a",
        "Bone by the end of noon",
    ]
    assert (said(tmp_path, "\n".join(talk)), said(tmp_path, "\n\n".join(verse * 2))) == (talk, verse * 2)


@pytest.mark.usefixtures("spacy_parser")
@pytest.mark.parametrize("model", ["best", "fast"])
@pytest.mark.parametrize(
    ("utterance", "remnants"),
    [
        *((phrase, [phrase]) for phrase in ("why", "Why not", "when", "who to", "how much")),
        ("but why lol", ["why"]),
        ("i know why ---", []),
        ("how nice", []),
        ("what a pity", []),
        ("what", []),
        ("Where and when", []),
        ("How And When", []),
        ("Where and when?", ["Where and when"]),
    ],
)
def test_a_bare_wh_phrase_needs_no_question_mark(model, utterance, remnants):
    sluices = miner.resolve(f"i sold my car\n{utterance}\nit was old", model=model)
    assert [sluice.remnant.text for sluice in sluices] == remnants


@pytest.mark.usefixtures("spacy_parser")
@pytest.mark.parametrize("rule", ["=" * 9000, "=-" * 4000, "(" * 9000, "a=" * 4000])
def test_a_long_rule_is_one_token(rule):
    (sluice,) = miner.resolve(f"The pump broke. Nobody knows why.\n\n{rule}", model="fast")
    assert sluice.context_after == rule
