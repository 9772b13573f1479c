import json

import pytest

from benchmarks.layouts import zipped
from tests.helpers import described, said, texts


@pytest.mark.parametrize(
    ("tier", "words"),
    [
        ("<I want> [/] I want [//] need it . \x15120_340\x15", ["I need it."]),
        ("&-um (be)cause (.) he's [= Tom] no:t\n\there [*] &=laughs !", ["because he's not here!"]),
        ("he goed [: went] [* m] 0to <the ice+cream> [>] shop@c . [+ IMIT]", ["he went the ice cream shop."]),
        ("+< I know why +/.", ["I know why --"]),
        ("but why +..?", ["but why?"]),
        ("I know why xxx left .", ["I know why", "|", "left."]),
        ("0 [=! cries] .", []),
    ],
)
def test_chat_codes(tmp_path, tier, words):
    content = (
        f"@Begin\n@Date:\t25-DEC-1998\n*CHI:\t{tier}\n%mor:\tpro|why\n\tmore\n@Comment:\twhy\n*MOT:\tyes .\n@End\n"
    )
    assert said(tmp_path, content) == [line if line == "|" else f"CHI> {line}" for line in words] + ["MOT> yes."]
    assert str(described(tmp_path)[0].date) == "1998-12-25"


def cues(*bodies):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{body}\n\n" for n, body in enumerate(bodies, 1))


@pytest.mark.parametrize(
    ("content", "sentences"),
    [
        (cues("I know where...", "...John left it."), ["I know where John left it."]),
        (
            cues("{\\an8}- It broke\n- <font color=red>Why?</font>", "[door slams]", "1984."),
            ["It broke", "Why?", "1984."],
        ),
        (cues("ANN: (SIGHS) It broke.", "Why?"), ["ANN> It broke.", "Why?"]),
        (cues("<v Ann>I know why", "<v Ann>he left."), ["Ann> I know why he left."]),
        (cues("Ann van Lind: It broke.", "bob: Why?"), ["Ann van Lind> It broke.", "bob> Why?"]),
        (cues("Come at 10:30", "and see."), ["Come at 10:30 and see."]),
        (cues("ANN: GO.", "I KNOW WHY: HE LEFT.", "SO."), ["ANN> GO.", "I KNOW WHY: HE LEFT.", "SO."]),
        (cues("SHE LEFT A", "NOTE HERE."), ["SHE LEFT A NOTE HERE."]),
        (cues("it broke", "why"), ["it broke", "why"]),
        (
            "WEBVTT - Why?\nKind: captions\n\nNOTE why\nnot\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
            "<v Ann Lind>Tea &amp; milk\n\n00:02.000 --> 00:03.000\n<v.loud Bob>Why?</v>\n",
            ["Ann Lind> Tea & milk", "Bob> Why?"],
        ),
        (cues("It<00:00:01.500><c> broke.</c>", "It broke.\nWhy?"), ["It broke.", "Why?"]),
    ],
)
def test_subtitles(tmp_path, content, sentences):
    assert said(tmp_path, content) == sentences


@pytest.mark.parametrize("label", ["{}:", "[00:12:05] {}:", "{} (12:05):", "{}.12:", "{}  0:09\n"])
def test_a_transcript(tmp_path, label):
    content = f"{label.format('Ann')} It broke [laughs]\n\n{label.format('Speaker 2')} Why [inaudible] now?\n"
    assert said(tmp_path, content) == ["Ann> It broke", "Speaker 2> Why", "|", "Speaker 2> now?"]


def test_overlapping_speech_is_kept(tmp_path):
    assert said(tmp_path, "A: I know what [he wanted]\nB: [yeah]\n") == ["A> I know what he wanted", "B> yeah"]


def test_switchboard_with_its_dialogue_acts(tmp_path):
    content = "sd   A.1 utt1: {F Uh, } yes, / it broke. /\nqw^d B.2 utt1: Why? /\n"
    assert said(tmp_path, content) == ["A> Uh, yes, it broke.", "B> Why?"]


def test_an_interview_in_word(tmp_path):
    paragraphs = "".join(f"<w:p><w:t>{turn}</w:t></w:p>" for turn in ("Ann: It broke.", "P1: Why?"))
    content = zipped([("word/document.xml", f"<w:document>{paragraphs}</w:document>".encode())])
    assert said(tmp_path, content) == ["Ann> It broke.", "P1> Why?"]


def records(*turns):
    return "".join(json.dumps(turn) + "\n" for turn in turns)


def test_turns_meet_in_one_document(tmp_path):
    content = records(
        {"id": "a", "talk": 1, "who": "Ann", "room": "x", "n": 1, "text": "It *broke*"},
        {"id": "b", "talk": 1, "who": "Bob", "room": "x", "n": 2, "text": "why"},
        {"id": "c", "text": "Alone."},
        {"id": "d", "text": "Too."},
    )
    options = {"group_field": "talk", "speaker_field": "who"}
    assert said(tmp_path, content, **options) == ["Ann> It broke", "Bob> why", "Alone.", "Too."]
    talk, *others = described(tmp_path, **options)
    assert (talk.doc_id, talk.meta, talk.turn_at(1).fields) == ("1", {"room": "x"}, {"id": "b", "n": "2"})
    assert [document.doc_id for document in others] == ["c", "d"]


def test_scattered_turns_and_a_missing_field_are_named(tmp_path):
    (tmp_path / "x").write_text(records(*({"talk": talk, "text": "So."} for talk in "abab")))
    documents, (problem,) = texts(tmp_path, group_field="talk")
    assert len(documents) == 4 and "Sort it by 'talk'" in problem.detail
    assert "Choose one with --group-field" in texts(tmp_path, group_field="thread")[1][0].detail


@pytest.mark.parametrize("is_zipped", [False, True])
def test_convokit_with_its_side_files(tmp_path, is_zipped):
    files = {
        "utterances.jsonl": records(
            {"id": "2", "conversation_id": "1", "speaker": "B", "reply-to": "1", "text": "Why?", "meta": {"score": 3}},
            {"id": "1", "conversation_id": "1", "speaker": "A", "reply-to": None, "text": "It broke.", "meta": {}},
        ),
        "speakers.json": '{"B": {"meta": {"sex": "f"}, "vectors": []}}',
        "conversations.json": '{"1": {"meta": {"film": "Pump"}}}',
        "index.json": "{}",
    }
    members = [(name, content.encode()) for name, content in files.items()]
    for name, content in [("x.zip", zipped((f"corpus/{n}", c) for n, c in members))] if is_zipped else members:
        (tmp_path / name).write_bytes(content)
    assert texts(tmp_path) == ([("1", ["It broke.", "Why?"])], [])
    (document,) = described(tmp_path)
    assert document.meta == {"film": "Pump"}
    assert document.turn_at(1)[:3] == (1, "B", {"sex": "f", "id": "2", "reply-to": "1", "score": "3"})
