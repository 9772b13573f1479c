"""Talk as people write it down: a speaker's name before a turn, and remarks in brackets."""

import re
from collections import Counter
from collections.abc import Iterator

from miner.text.prose import GAP, Edit, Prose
from miner.text.texts import TurnAt
from miner.text.wrapping import unwrapped

Talk = tuple[Prose, list[TurnAt]]
CLOCK = r"\d{1,3}(?::\d\d?){1,2}(?:[,.:]\d{1,3})?"
_TIME = rf"[\[(]?{CLOCK}(?: ?[AP]M)?[\])]?"
_LABEL = re.compile(
    rf"(?m)^[ \t]*+(?:{_TIME}[ \t]*+|[-–—] *+|>>+ *+|\S++\s++(?=[A-Z]\.\d+ utt))?"  # or a dialogue act
    r"(?P<name>[^\W\d][\w.,'’#()& -]{0,60}?)"
    r"(?:\.\d+(?: utt\d+)?| \([^A-Z()\n]*\))?"  # Switchboard's "A.12", or "(voice-over)"
    rf"(?:(?: {_TIME})? ?:(?!\S)|(?:  ++|\t){_TIME}[ \t]*+$)"  # "Ann:", or "Ann  0:09" on a line of its own
)
_NAME_WORDS = 4
_MOSTLY = 0.7
_UNHEARD = re.compile(r"(?i)[\[(](?:inaudible|unintelligible|indiscernible|unclear|crosstalk)[^\[\]()\n]*[\])][.,?!]?")
_NOISES = "laugh chuckl giggl sigh cough paus applau music silence noise cheer sob gasp cry cries clear begin end"
_REMARK = re.compile(
    rf"(?im)[\[(](?:{_NOISES.replace(' ', '|')})\w*(?: \w+){{0,2}}[\])]|^[ \t]*+\[[^\[\]\n]*+\][ \t]*+$"
)
_BRACKET = re.compile(r"[\[\]]")  # round overlapping speech, or an editor's words
_SOUND = re.compile(r"(?m)\[[^\[\]]{0,200}\]|\([^a-z()]{2,200}\)|^[- ]*+\([^()]{0,200}\)")
_OTHER_VOICE = re.compile(r"(?m)^ *+[-–—]|>>+|[♪♫]+|<v(?:\.\w+)* (?P<name>[^<>\n]+)>")


def labels_in(text: str) -> list[re.Match[str]]:
    """Words before a colon name a speaker if they are in capitals, or recur, or most lines have such a start."""
    found = list(_LABEL.finditer(text))
    counts = Counter(label["name"] for label in found)
    is_usual, has_small_letters = len(found) > max(_MOSTLY * _count_lines(text), 1), not text.isupper()

    def is_speaker(name: str) -> bool:
        stands_out = name.isupper() and (has_small_letters or " " not in name)
        return stands_out or (len(name.split()) <= _NAME_WORDS and (counts[name] > 1 or is_usual))

    return [label for label in found if is_speaker(label["name"]) or not label[0].endswith(":")]


def _count_lines(text: str) -> int:
    return sum(1 for line in text.split("\n") if line.strip())


def is_transcript(text: str) -> bool:
    """Most lines have a label or, where turns take several, two speakers keep coming back."""
    labels, lines = labels_in(text), _count_lines(text)
    on_own_lines = sum(not label[0].endswith(":") for label in labels)
    recurring = [count for count in Counter(label["name"] for label in labels).values() if count >= 3]
    return len(labels) + on_own_lines > max(_MOSTLY * lines, 1) or (len(recurring) > 1 and 7 * sum(recurring) > lines)


def as_transcript(prose: Prose, may_be_wrapped: bool = False) -> Talk:
    """Without its labels and remarks."""
    prose = prose.sub(_REMARK, lambda remark: remark[0] if _UNHEARD.search(remark[0]) else "")
    labels = labels_in(prose.text)
    turns = [TurnAt(prose.start_of(label.start()), label["name"], {}) for label in labels]
    prose = (prose.respelled(unwrapped) if may_be_wrapped else prose).edited((*label.span(), "\n") for label in labels)
    return prose.sub(_UNHEARD, GAP).sub(_BRACKET, ""), turns


def as_talk_if_it_is(prose: Prose) -> Talk:
    """An interview may be saved as a Word document or a web page."""
    return as_transcript(prose) if is_transcript(prose.text[:20_000]) else (prose, [])


def without_sounds(captions: Prose) -> Prose:
    return captions.sub(_SOUND, "").sub(_REMARK, "")


def changes_of_voice(captions: str) -> Iterator[tuple[Edit, str | None]]:
    """Each label, dash or note sign, as the edit that takes it out, with its speaker. The same speaker just goes on."""
    marks = {mark.start(): mark for mark in [*_OTHER_VOICE.finditer(captions), *labels_in(captions)]}
    speaker, done = None, 0
    for _, mark in sorted(marks.items()):
        if mark.start() >= done:
            previous, speaker, done = speaker, mark["name"], mark.end()
            yield (*mark.span(), " " if speaker and speaker == previous else "\n"), speaker


def as_captions(prose: Prose) -> Talk:
    """With a sentence on each line, as OpenSubtitles has them."""
    prose = without_sounds(prose)
    changes = list(changes_of_voice(prose.text))
    turns = [TurnAt(prose.start_of(start), speaker, {}) for (start, _, _), speaker in changes]
    ends = [TurnAt(prose.start_of(prose.text.find("\n", end)), None, {}) for (_, end, _), name in changes if name]
    return prose.edited(edit for edit, _ in changes), sorted(turns + ends, key=lambda turn: turn.place)
