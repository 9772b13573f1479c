"""Read transcripts, scripts and captions as turns, without their labels, time stamps, remarks and notation."""

import re
from collections.abc import Iterator

from miner.syntax.documents import Document
from miner.text.markup import without_markup
from miner.text.prose import GAP, Edit, Prose, blank
from miner.text.speakers import (
    COLON,
    PLAY,
    SCREENPLAY,
    SCREENPLAY_LAYOUT,
    STAMPED,
    TIME_STAMP,
    LabelStyle,
    SpeakerLabel,
    count_lines,
    label_style,
    speaker_labels,
)
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import unwrapped

Talk = tuple[Prose, list[TurnAt]]
_NOT_HEARD = r"inaudible|unintelligible|indiscernible|unclear|crosstalk"
_UNCLEAR = re.compile(rf"(?i)(?:[\[(](?:{_NOT_HEARD})[^\[\]()\n]*[\])]|/(?:{_NOT_HEARD}|\?\?)/)[.,?!]?")
_NOISES = "laugh chuckl giggl sigh cough paus applau music silence noise cheer sob gasp cry cries clear begin end"
_REMARK = re.compile(
    rf"(?im)\(\((?!{_NOT_HEARD})[^()]{{0,200}}\)\)|[\[(](?:{_NOISES.replace(' ', '|')})\w*(?: [\w.]+){{0,2}}[\])]"
    rf"|^[ \t]*+\[(?!{_NOT_HEARD})[^\[\]\n]*+\][ \t]*+$"
)
_BRACKET = re.compile(r"\[\d?(?=\D)|(?<=\D)\d\]|[\[\]]")  # these enclose overlapping speech, or an editor's words
_TIME_STAMPS = re.compile(  # on a line of its own, in brackets, or before one of WhatsApp's notices
    rf"(?m)^{TIME_STAMP}[ \t]*+$|(?=\[){TIME_STAMP}|^(?=\S+, ){TIME_STAMP} - .*"
)
_NOTICE = re.compile(  # what a chat or a meeting program adds: a banner, a word for an attachment, a line about itself
    r"(?m)^={20,}[ \t]*+\n(?:\w.*\n){1,8}={20,}|^\{(?:Attachments|Embed|Reactions|Stickers)\}(?:\s?\n\S.*)*"
    r"|^Attendees\s*+.*\s*+Transcript\b|^(?:Transcribed by|Meeting ended after|This editable transcript) .*"
    r"|^.{1,60} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)[ \t]*+$"
    r"|(?<=: )(?:<Media omitted>|\u200e.* omitted|\u200e?This message was deleted\.?)"
)
_TITLE_LINE = re.compile(r"(?m)^.*[^\s.?!][^\S\n]*+$")
_MAX_TITLE_CHARACTERS = 600  # before the first turn of a meeting
_DIRECTION = re.compile(  # in a play or a screenplay
    r"(?m)\[[^\[\]]{0,2000}\]\.?|(?:^|(?<=[.?!]))[ \t]*+\([^()]{0,2000}\)\.?"
    r"|^[ \t]*+(?:Enter|Re-enter|Exit|Exeunt|ACT|SCENE|CURTAIN)\b.*|\[[^\[\]\n]*+$"
)
_PARENTHETICAL = re.compile(r"\n[ \t]*+\([^()]{0,200}\)(?=[ \t]*+\n)|\([^()]{0,200}\)")
_SPEECH = re.compile(r"\s*+(?P<speech>.+(?:\n[ \t]*+\S.*)*+)")  # it ends at a blank line
# Discourse transcription and conversation analysis mark breaths, pauses, lengthening and the quality of the voice.
_NOTATION_CUE = re.compile(r"\((?:Hx?|TSK|\d?\.\d*)\)|(?<!\S)(?:\.\.|\.h+)(?!\S)|[a-z](?:=|::|:[a-z])")
_NOTATION = re.compile(
    r"\((?:[A-Z][A-Zx_ ]*+|\d?\.\d*)\)|<[A-Z@%][A-Z\d]*+(?!\w)|(?<!\w)[A-Z@%][A-Z\d]*+>"
    r"|(?<!\S)(?:\.{2,3}|\.?h{2,}|\.h)(?![\w.])|(?<=[A-Za-z]):+|[=@%~^°↑↓<>£]|(?<!\S)[!#](?=\w)"
)
_MAX_LINES_PER_NOTATION = 3
_SOUND = re.compile(r"(?m)\[(?!(?i:speaker))[^\[\]]{0,200}\](?!:)|\([^a-z()]{2,200}\)(?!:)|^[- ]*+\([^()]{0,200}\)")
_VOICE_MARK = re.compile(
    r"(?m)^ *+[-–—]|>>+|[♪♫]+|(?:<v(?:\.\w+)* |\[(?=(?i:speaker)))(?P<name>[^<>\[\]\n]+)[>\]](?!:)"
)


def text_of_record(document: Document, text: str) -> Text:
    """Build a Text from a string that a record or a caller gives, which may be a whole transcript."""
    prose = without_markup(text)
    style = label_style(prose.text, needs_dialogue=True) if "\n" in prose.text else None
    prose, turns = as_transcript(prose, style, may_be_wrapped=True)
    return Text.of_prose(document, prose, turns=turns)


def maybe_as_transcript(prose: Prose, may_be_wrapped: bool = False) -> Talk:
    """Read the prose as a transcript if it looks like one: an interview may be saved as a web page or in Word."""
    return as_transcript(prose, label_style(prose.text), may_be_wrapped)


def as_transcript(prose: Prose, style: LabelStyle | None, may_be_wrapped: bool = False) -> Talk:
    """Return what is said, and where each turn starts. Without a style, the prose is at most unwrapped."""
    if not style:
        return prose.map_text(unwrapped) if may_be_wrapped else prose, []
    labels = speaker_labels(prose.text, style)
    turns = [TurnAt(prose.start_of(label.start), label.name, {}) for label in labels]
    if style is SCREENPLAY and SCREENPLAY_LAYOUT.search(prose.text):
        return _speeches(prose, labels), turns
    prose = prose.blanked(_REMARK).blanked(_NOTICE)
    if style in STAMPED and labels and (end := labels[0].start) < _MAX_TITLE_CHARACTERS:
        prose = prose.map_text(lambda text: _TITLE_LINE.sub(blank, text[:end]) + text[end:])
    is_notated = _MAX_LINES_PER_NOTATION * len(_NOTATION_CUE.findall(prose.text)) > max(count_lines(prose.text), 6)
    if is_notated or may_be_wrapped:  # in notation, a line is an intonation unit, and a sentence may have several
        prose = prose.map_text(_on_one_line if is_notated else unwrapped)
    prose = prose.edited((start, end, "\n") for start, end, _ in labels).sub(_TIME_STAMPS, "").sub(_UNCLEAR, GAP)
    if style in (PLAY, SCREENPLAY):
        prose = prose.sub(_DIRECTION, " ")
    return (prose.sub(_NOTATION, "") if is_notated else prose).sub(_BRACKET, ""), turns


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ")


def _speeches(screenplay: Prose, labels: list[SpeakerLabel]) -> Prose:
    """Return the paragraph after each label, without its parentheticals. All else is a heading or a direction."""
    screenplay = screenplay.blanked(_PARENTHETICAL)
    text, edges = screenplay.text, [0]
    for label, limit in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=False):
        speech = _SPEECH.match(text, label.end, limit)
        edges += speech.span("speech") if speech else ()
    between = zip(edges[::2], [*edges[1::2], len(text)], strict=True)
    return screenplay.map_text(_on_one_line).edited((start, end, "\n") for start, end in between)


def without_remarks(turns: Prose) -> Prose:
    """Remove what a transcriber has added to turns that have no labels, such as "(pause 0.6)"."""
    return turns.sub(_REMARK, "").sub(_UNCLEAR, GAP).sub(_BRACKET, "")


def without_sounds(captions: Prose) -> Prose:
    return captions.sub(_SOUND, "").sub(_REMARK, "")


def find_speaker_changes(captions: str) -> Iterator[tuple[Edit, str | None]]:
    """Yield (edit that removes it, speaker) for each label, dash or note sign. A new voice starts a new line."""
    voices = [(*mark.span(), mark["name"]) for mark in _VOICE_MARK.finditer(captions)]
    marks = {start: (end, name) for start, end, name in [*voices, *speaker_labels(captions, COLON)]}
    speaker, position = None, 0
    for start, (end, name) in sorted(marks.items()):
        if start >= position:
            previous, speaker, position = speaker, name, end
            yield (start, end, " " if speaker and speaker == previous else "\n"), speaker


def as_captions(prose: Prose) -> Talk:
    """Return the prose and the turns of captions that have a sentence on each line, as OpenSubtitles' do."""
    prose = without_sounds(prose)
    changes = list(find_speaker_changes(prose.text))
    turns = [TurnAt(prose.start_of(start), speaker, {}) for (start, _, _), speaker in changes]
    ends = [TurnAt(prose.start_of(prose.text.find("\n", end)), None, {}) for (_, end, _), name in changes if name]
    return prose.edited(edit for edit, _ in changes), sorted(turns + ends, key=lambda turn: turn.offset)
