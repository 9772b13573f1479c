import json
import random

import pytest

from benchmarks.layouts import zipped
from tests.helpers import described, docx, said, texts


@pytest.mark.parametrize(
    ("tier", "words"),
    [
        ("<I want> [/] I want [//] need it . \x15120_340\x15", ["I need it."]),
        ("&-um (be)cause (.) he's [= Tom] no:t\n\there [*] &=laughs !", ["because he's not here!"]),
        ("he goed [: went] [* m] 0to <the ice+cream> [>] shop@c . [+ IMIT]", ["he went the ice cream shop."]),
        ("+< I know why +/.", ["I know why ---"]),
        ("but why +..?", ["but why ---"]),
        ("why +//?", ["why ---"]),
        ("why +!?", ["why?"]),
        ("<I <want <it> [>]> [/] want it> [//] I hid it .", ["I hid it."]),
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
        (
            cues("It broke,", "It broke,\nsadly.", "It broke,\nsadly.\nWhy?", "sadly.\nWhy?\nNo."),
            ["It broke, sadly.", "Why?", "No."],
        ),
        (cues("It", "It broke.", "It broke. Why?", "Why? Why?"), ["It broke.", "Why?", "Why?"]),
        (
            cues(">> ANN: Go.", ">> ANN: Go.\n>> BOB: Why?", ">> BOB: Why?\n>> ANN: Rain."),
            ["ANN> Go.", "BOB> Why?", "ANN> Rain."],
        ),
        (cues("It broke.", "Why?", "Why?", "No.", "No."), ["It broke.", "Why?", "Why?", "No.", "No."]),
        (cues("<u>It</u> broke.", "It <u>broke.</u>", "It broke.", "<u>Why?</u>"), ["It broke.", "Why?"]),
        ('WEBVTT\n\n1 "Ann Lind" (12)\n00:01.000 --> 00:02.000\nWhy?\n', ["Ann Lind> Why?"]),
        (cues("[SPEAKER_00] It broke.", "[Speaker 2]: Why?"), ["SPEAKER_00> It broke.", "Speaker 2> Why?"]),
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
    assert said(tmp_path, docx("Ann: It broke.", "P1: Why?")) == ["Ann> It broke.", "P1> Why?"]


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


def test_scattered_turns_are_gathered_up_to_a_limit(tmp_path, monkeypatch):
    (tmp_path / "x").write_text(records(*({"talk": talk, "text": f"So {n}."} for n, talk in enumerate("abba"))))
    assert texts(tmp_path, group_field="talk") == ([("a", ["So 0.", "So 3."]), ("b", ["So 1.", "So 2."])], [])
    monkeypatch.setattr("miner.limits.GATHERED_BYTES", 0)
    documents, (problem,) = texts(tmp_path, group_field="talk")
    assert len(documents) == 3 and "Sort it by 'talk'" in problem.detail


def test_a_missing_field_is_named(tmp_path):
    (tmp_path / "x").write_text(records({"talk": 1, "post": 2, "parent_id": 1, "text": "So."}))
    assert "Choose one with --group-field" in texts(tmp_path, group_field="thread")[1][0].detail
    assert "Give --id-field" in texts(tmp_path, group_field="talk")[1][0].detail


def test_a_table_of_turns_needs_to_be_grouped(tmp_path):
    (tmp_path / "x.csv").write_text("speaker,text\nAnn,It broke (pause 0.6)\nBob,Why?\nAnn,/unintelligible/ rust.\n")
    documents, (problem,) = texts(tmp_path)
    assert documents == [] and "Give --group-field file" in problem.detail
    assert texts(tmp_path, group_field="file") == ([("x.csv", ["It broke", "Why?", "rust."])], [])
    assert len(texts(tmp_path, group_field="record")[0]) == 3


def test_the_segments_of_a_recording_need_to_be_grouped(tmp_path):
    (tmp_path / "x.tsv").write_text("start\tend\ttext\n0\t1\tI know why\n1\t2\tit broke.\n2\t3\tWhy?\n")
    assert "Give --group-field file" in texts(tmp_path)[1][0].detail
    assert texts(tmp_path, group_field="file") == ([("x.tsv", ["I know why it broke.", "Why?"])], [])


def test_a_field_named_file_groups_as_any_other(tmp_path):
    (tmp_path / "x.csv").write_text("file,text\na,It broke.\nb,Why?\n")
    assert [doc_id for doc_id, _ in texts(tmp_path, group_field="file")[0]] == ["a", "b"]


def test_posts_by_many_authors_need_no_grouping(tmp_path):
    content = records(*({"speaker": f"u{n % 50}", "text": "Why?"} for n in range(100)))
    assert len(said(tmp_path, content)) == 100


@pytest.mark.parametrize(("field", "prefix"), [("reply_to", ""), ("parent_id", "t1_"), ("In-Reply-To", "")])
def test_a_reply_follows_its_own_branch(tmp_path, field, prefix):
    parents = {"a": None, "b": "a", "c": "a", "d": "b", "e": "gone", "f": "e", "g": None}
    posts = ({"id": post, field: parent and prefix + parent, "text": "So. So."} for post, parent in parents.items())
    (tmp_path / "x").write_text(records(*posts))
    (thread,) = described(tmp_path, group_field="file")
    before = {post: list(thread.before(2 * n)) for n, post in enumerate(parents)}
    assert before == {"a": [], "b": [1, 0], "c": [1, 0], "d": [3, 2, 1, 0], "e": [], "f": [9, 8], "g": [11, 10, 9, 8]}
    assert list(thread.after(0)) == [1, 2, 3]


@pytest.mark.parametrize("seed", range(10))
def test_a_reply_comes_after_its_ancestors_in_any_order(tmp_path, seed):
    rng = random.Random(seed)
    parents = {n: rng.randrange(1, n) for n in range(2, 30)}
    posts = [{"id": n, "reply_to": parents.get(n), "text": "So."} for n in range(1, 30)]
    (tmp_path / "x").write_text(records(*rng.sample(posts, len(posts))))
    (thread,) = described(tmp_path, group_field="file")
    ids = [int(turn.fields["id"]) for turn in thread.turns]
    for sentence, post in enumerate(ids):
        chain = [post, *(ids[n] for n in thread.before(sentence))]
        assert chain[-1] == 1 and [parents[n] for n in chain[:-1]] == chain[1:]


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
