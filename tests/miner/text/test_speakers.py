"""Each way to label speakers gives the same turns, and what only looks like labels stays text."""

import json

import pytest

from tests.helpers import docx, said

TURNS = [("Ann", "I sold it."), ("Bob", "Why?"), ("Ann", "It broke."), ("Bob", "You were right.")]
LABELS = [
    "[{name}]: {words}",
    "[{name}] {words}",
    "**{name}:** {words}",
    "[00:0{n}.000 --> 00:0{n}.900] [{name}]: {words}",
    "12/03/2021, 09:2{n} - {name}: {words}",
    "[3/12/21, 9:2{n}:11\u202fPM] {name}: {words}",
    "10:02:0{n} From {name} to Everyone:\n\t{words}",
    "[{name}] 10:02:0{n}\n{words}\n",
    "[06-Oct-21 09:2{n} PM] {name}\n{words}\n\n",
    "{name} — Today at 9:2{n} PM\n{words}",
    "{name}, [12.03.21 09:2{n}]\n{words}\n",
    "{name} October 6, 2021 9:2{n} PM\n{words}\n",
    "{name}\n1 minute {n} seconds\n{words}\n",
    "{name} (00:0{n}):\n{words}\n",
    "0:0:{n}.0 --> 0:0:{n}.90\n{name}\n{words}",
    "00:00:0{n} {name}\n{words}",
    "00:00:0{n}.680 --> 00:00:0{n}.900\n{name}:\n{words}",
    "3/5/24, 2:0{n} p.m. - {name}: {words}",
    "[3/5 2:0{n} PM] {name}\n{words}",
    "[{n}.00s - {n}.50s] {name}: {words}",
    "{name}: (00:0{n})\n{words}\n",
    "{name}, [Mar 5, 2024 at 2:0{n}:10 PM]:\n{words}\n",
    "{name}.  [Rising.]  {words}\n",
    "_{name}_ (aside). {words} [Exit.\n",
]


def laid_out(label, turns=TURNS):
    return "\n".join(label.format(name=name, words=words, n=n) for n, (name, words) in enumerate(turns))


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize(
    "saved", [str, lambda text: text.replace("\n", "\r\n"), lambda text: json.dumps({"text": text})]
)
def test_every_style_gives_the_same_turns(tmp_path, label, saved):
    assert said(tmp_path, saved(laid_out(label))) == [f"{name}> {words}" for name, words in TURNS]


@pytest.mark.parametrize("label", [label for label in LABELS if label[0] not in "*_"])
def test_every_style_in_word(tmp_path, label):
    assert said(tmp_path, docx(*laid_out(label).splitlines())) == [f"{name}> {words}" for name, words in TURNS]


@pytest.mark.parametrize(
    "label",
    [
        "{name}.\n{words}\n",
        "{name}\n{words}\n",
        "{name}--{words}\n",
        "{name} [rising] {words}\n",
        "ACT I\n\n{name}. {words}\n",
        "INT. YARD - DAY\n\nShe asks him why.\n\n{name} (CONT'D)\n(softly)\n{words}\n\nCUT TO:\n",
    ],
)
def test_a_script_has_only_its_speeches(tmp_path, label):
    turns = [(name.upper(), words) for name, words in TURNS]
    assert said(tmp_path, laid_out(label, turns)) == [f"{name}> {words}" for name, words in turns]


def test_a_play_after_a_long_preface(tmp_path):
    content = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n" + "It is a preface.\n\n" * 500
    assert said(tmp_path, content + laid_out("{name}.  {words}\n", TURNS * 900))[-1] == "Bob> You were right."


def test_a_chat_without_its_notices(tmp_path):
    content = "12/03/2021, 09:19 - Messages are encrypted. Tap to see why\n" + laid_out(LABELS[4], TURNS * 2)
    content += "\n12/03/2021, 09:30 - Ann: <Media omitted>"
    assert said(tmp_path, content) == [f"{name}> {words}" for name, words in TURNS * 2]


def test_a_meeting_without_its_title_and_notices(tmp_path):
    title = "Weekly sync\nMarch 5, 2024, 2:02PM\nAnn started transcription\n"
    content = title + laid_out("{name}  0:0{n}\n{words}\n") + "\nTranscribed by a machine\n"
    assert said(tmp_path, content) == [f"{name}> {words}" for name, words in TURNS]


def test_a_chat_may_have_any_name(tmp_path):
    turns = [("+44 7700 900123", "I sold it."), ("Ana 🌸", "Why?"), ("+44 7700 900123", "It broke.")]
    assert said(tmp_path, laid_out(LABELS[4], turns)) == [f"{name}> {words}" for name, words in turns]


def test_the_notation_of_conversation_analysis(tmp_path):
    content = "Ann: .hh I so::ld it (0.5) ((sighs))\n     on °Friday°.=\nBob: =Wh:y? (.)\nAnn: >It broke<.\n"
    assert said(tmp_path, content) == ["Ann> I sold it on Friday.", "Bob> Why?", "Ann> It broke."]


@pytest.mark.parametrize(
    "lines",
    [
        ["Who: the club", "When: Friday", "Where: the yard"],
        ["Monday: Shall we run?", "Tuesday: We swim.", "Friday: You rest."],
        ["Style: open", "Sound: warm", "Weight: low"],
        ["MYTH: It broke.", "That is said.", "FACT: It ran.", "That is so."] * 3,
        ["Byline: Ann Lind", "Section: News", "I saw it break."] * 3,
    ],
)
def test_fields_and_headings_are_no_speakers(tmp_path, lines):
    assert said(tmp_path, "\n".join(lines)) == lines


def test_short_sentences_are_no_speakers(tmp_path):
    assert (
        said(tmp_path, "Apples. Buy six.\n\nFlour. Buy none.\n\n" * 2)
        == ["Apples.", "Buy six.", "Flour.", "Buy none."] * 2
    )
    assert said(tmp_path, "Yeah. I did.\nOkay. Why?\n" * 3) == ["Yeah.", "I did.", "Okay.", "Why?"] * 3


def test_indented_lines_go_on_with_a_turn(tmp_path):
    content = "Ann:\tI sold it.\n\tIt broke.\n\tIt was old.\nBob:\tWhen?\n\tTell me.\nAnn:\tToday.\n"
    assert [line.split(">")[0] for line in said(tmp_path, content)] == ["Ann", "Ann", "Ann", "Bob", "Bob", "Ann"]
