"""Find the speakers' turns in transcripts and captions, and remove their labels and bracketed remarks."""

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
_MAX_NAME_WORDS = 4
_MOST_LINES = 0.7  # the fraction that counts as "most lines"
_MIN_TURNS, _MAX_LINES_PER_TURN = 3, 7  # for speakers who count as recurring
_SAMPLE_CHARACTERS = 20_000  # enough to recognize a transcript
_UNCLEAR = re.compile(r"(?i)[\[(](?:inaudible|unintelligible|indiscernible|unclear|crosstalk)[^\[\]()\n]*[\])][.,?!]?")
_NOISES = "laugh chuckl giggl sigh cough paus applau music silence noise cheer sob gasp cry cries clear begin end"
_REMARK = re.compile(
    rf"(?im)[\[(](?:{_NOISES.replace(' ', '|')})\w*(?: \w+){{0,2}}[\])]|^[ \t]*+\[[^\[\]\n]*+\][ \t]*+$"
)
_BRACKET = re.compile(r"[\[\]]")  # these enclose overlapping speech, or an editor's words
_SOUND = re.compile(r"(?m)\[[^\[\]]{0,200}\]|\([^a-z()]{2,200}\)|^[- ]*+\([^()]{0,200}\)")
_VOICE_MARK = re.compile(r"(?m)^ *+[-–—]|>>+|[♪♫]+|<v(?:\.\w+)* (?P<name>[^<>\n]+)>")


def _speaker_labels(text: str) -> list[re.Match[str]]:
    """Return the speakers' labels: words before a colon that are in capitals, or recur, or start most lines."""
    candidates = list(_LABEL.finditer(text))
    counts = Counter(label["name"] for label in candidates)
    on_most_lines, has_lower_case = len(candidates) > max(_MOST_LINES * _count_lines(text), 1), not text.isupper()

    def is_speaker(name: str) -> bool:
        stands_out = name.isupper() and (has_lower_case or " " not in name)
        return stands_out or (len(name.split()) <= _MAX_NAME_WORDS and (counts[name] > 1 or on_most_lines))

    return [label for label in candidates if is_speaker(label["name"]) or not label[0].endswith(":")]


def _count_lines(text: str) -> int:
    return sum(1 for line in text.split("\n") if line.strip())


def is_transcript(text: str) -> bool:
    """Return whether most lines have a speaker's label or, where turns are longer, two speakers keep recurring."""
    labels, lines = _speaker_labels(text), _count_lines(text)
    label_only_lines = sum(not label[0].endswith(":") for label in labels)
    recurring = [count for count in Counter(label["name"] for label in labels).values() if count >= _MIN_TURNS]
    is_dialogue = len(recurring) > 1 and _MAX_LINES_PER_TURN * sum(recurring) > lines
    return is_dialogue or len(labels) + label_only_lines > max(_MOST_LINES * lines, 1)


def as_transcript(prose: Prose, may_be_wrapped: bool = False) -> Talk:
    """Return the prose without its speakers' labels and its remarks, and where each turn starts."""
    prose = prose.sub(_REMARK, lambda remark: remark[0] if _UNCLEAR.search(remark[0]) else "")
    labels = _speaker_labels(prose.text)
    turns = [TurnAt(prose.start_of(label.start()), label["name"], {}) for label in labels]
    prose = (prose.map_text(unwrapped) if may_be_wrapped else prose).edited((*label.span(), "\n") for label in labels)
    return prose.sub(_UNCLEAR, GAP).sub(_BRACKET, ""), turns


def maybe_as_transcript(prose: Prose) -> Talk:
    """Read the prose as a transcript if it looks like one: an interview may be saved as a web page or in Word."""
    return as_transcript(prose) if is_transcript(prose.text[:_SAMPLE_CHARACTERS]) else (prose, [])


def without_sounds(captions: Prose) -> Prose:
    return captions.sub(_SOUND, "").sub(_REMARK, "")


def find_speaker_changes(captions: str) -> Iterator[tuple[Edit, str | None]]:
    """Yield (edit that removes it, speaker) for each label, dash or note sign. A new voice starts a new line."""
    marks = {mark.start(): mark for mark in [*_VOICE_MARK.finditer(captions), *_speaker_labels(captions)]}
    speaker, position = None, 0
    for _, mark in sorted(marks.items()):
        if mark.start() >= position:
            previous, speaker, position = speaker, mark["name"], mark.end()
            yield (*mark.span(), " " if speaker and speaker == previous else "\n"), speaker


def as_captions(prose: Prose) -> Talk:
    """Return the prose and the turns of captions that have a sentence on each line, as OpenSubtitles' do."""
    prose = without_sounds(prose)
    changes = list(find_speaker_changes(prose.text))
    turns = [TurnAt(prose.start_of(start), speaker, {}) for (start, _, _), speaker in changes]
    ends = [TurnAt(prose.start_of(prose.text.find("\n", end)), None, {}) for (_, end, _), name in changes if name]
    return prose.edited(edit for edit, _ in changes), sorted(turns + ends, key=lambda turn: turn.offset)
