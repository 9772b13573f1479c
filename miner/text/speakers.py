"""Find the labels that name the speakers in a transcript, a chat, a play or a screenplay."""

import re
from collections import Counter
from typing import NamedTuple

from miner.text.boundaries import ABBREVIATIONS
from miner.text.wrapping import is_punctuated

CLOCK = r"\d{1,3}(?::\d\d?){1,2}(?:[,.:]\d{1,7})?"
SHORT_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_MONTH = rf"{SHORT_MONTH}[a-z]{{0,6}}\.?"
_DAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|To|Yester)[a-z]{0,6}"
_DATE = (
    rf"(?:{_DAY},? )?(?:\d{{1,4}}[-/.]\d\d?(?:[-/.]\d{{1,4}})?|\d\d?[- ]{_MONTH}(?:[-, ]+\d{{2,4}})?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?)|{_DAY}"
)
_DATED_CLOCK = rf"(?:(?:{_DATE}),?(?: at)?[ T]+)?{CLOCK}(?:\s?[AaPp](?:[Mm]\b|\. ?[Mm]\.))?(?:Z| UTC)?"
_TIME_IN_WORDS = rf"(?:\d+ (?:hour|minute|second)s?,? ?)++(?:ago|{CLOCK})?"
_SECONDS = r"(?<=[\[( ])\d+\.\d+s?(?= ?[-\])])"  # "[8.00s - 11.50s]"
_MOMENT = f"(?:{_DATED_CLOCK}|{_TIME_IN_WORDS}|{_SECONDS})"
TIME_STAMP = rf"[\[(]?{_MOMENT}(?: ?(?:--?>|[-–,]) ?{_MOMENT})?[\])]?"
TIME_ZONE = r"(?:[ECMP][DS]?T|GMT|BST|UTC)\b"
_NAME = rf"(?![ap]\.m\.|(?<=[\d.mM] ){TIME_ZONE})(?P<name>[^\W\d][\w.,'’#()& -]{{0,60}}?)"
_USER = (
    rf"(?![ap]\.m\.|{_MONTH} \d)(?P<name>[^\s\[(][^\n:?!]{{0,40}}?(?<![.,]))"  # in a chat, it may have any character
)
_TITLED = r"(?P<name>(?:[A-Z][A-Za-z]{0,3}\. |\d\w\w )?[A-Z][\w'’-]*?(?: (?:of |the )?[A-Z\d][\w'’-]*?){0,3})"
_MANNER = r"(?: *+[\[(][^\[\]()]{1,200}[\])])*+"  # "[aside]", "(V.O.)"
_LINE_END = r"[ \t]*+(?=\n)"
_MAX_NAME_WORDS = 4
_MOST_LINES = 0.7  # the fraction that counts as "most lines"
_MAX_LINES_PER_TURN = 15
_MAX_PARAGRAPHS_PER_TURN = 7
_MIN_SPEECHES = 0.3  # for each paragraph of a script
_FINAL_STOP = re.compile(r"[.?!]\W?[ \t]*+(?:\n|\Z)")
_HANGING_TURN = re.compile(r"(\n\S[^\n:]{0,120}+:[ \t]*+\S).*+(?:\n[ \t]++\S.*+)++")
_PERSONAL = re.compile(r"[^\n]{0,300}?(?:\?|\b(?:[Ii]|[Yy]our?|[Ww]e|[Mm][ey]|thou|thee)\b)")
_MAX_TURNS_PER_PERSONAL = 4  # people who converse ask, or say "I" or "you", in at least one turn of so many
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 16
_SAMPLE_PLACES = 0, 0.4, 0.8  # as fractions of a long text
_CUE_CHARACTERS = 80  # at the start of each line
_FIELD_NAMES = frozenset(
    """title subtitle byline dateline section length date time source subject from to cc re url link links language tags
    summary note notes edit update tl dr tldr ps example pros cons price location name related read watch see photo
    more also step tip warning advertisement urgent what who when where why how monday tuesday wednesday thursday
    saturday sunday""".split()
)
_UTTERANCES = frozenset(  # these are often a whole sentence, and so look like the names in a play
    """yes yeah yep yup no nope okay ok oh ah well right all alright sure thanks thank good great nice cool fine sorry
    please hello hi hey wow huh hmm um uh uh-huh mm-hmm exactly so now true indeed really wait yea aye nay god
    i""".split()
)
_SECTION_WORDS = frozenset(  # these start paragraphs and sections
    "act scene chapter book part theorem lemma proof remark definition problem solution figure table".split()
)


class LabelStyle(NamedTuple):
    """A LabelStyle is one way to name speakers. Its pattern starts at the line feed before a label."""

    pattern: re.Pattern[str]
    cue: re.Pattern[str]  # a quick test, which any text with such labels passes
    min_turns: int  # for a speaker to count as recurring
    not_names: frozenset[str] = _FIELD_NAMES  # by their first word

    @classmethod
    def of(cls, pattern: str, cue: str, min_turns: int, not_names: frozenset[str] = _FIELD_NAMES) -> "LabelStyle":
        return cls(re.compile(rf"\n[ \t\u200e]*+{pattern}"), re.compile(cue), min_turns, not_names)


_HAS_TIME = r"\d(?::\d| (?:hour|minute|second))"
COLON = LabelStyle.of(  # "[00:12:05] Ann (voice-over):", "[SPEAKER_00]:", "sd A.12 utt1:"
    rf"(?=[^\n]{{1,120}}?:)(?:{TIME_STAMP}\s*+(?:[-–|] |From +)?|[-–—] *+|>>+ *+|\S++\s++(?=[A-Z]\.\d+ utt))?"
    rf"[\[(#]?{_NAME}(?:\.\d+(?: utt\d+)?| \([^A-Z()\n]*\)|[\])#]| +to +Everyone)?(?:,? {TIME_STAMP})? ?:(?!\S)"
    rf"(?: +{TIME_STAMP}(?<=[\])]))?",
    cue=r":(?!\S)",
    min_turns=3,
)
_MESSAGE = LabelStyle.of(  # "12/03/2021, 09:20 - +44 7700 900123: Why?"
    rf"(?=\S+, ){TIME_STAMP} (?:- )?(?:~\s)?{_USER}:(?!\S)", cue=_HAS_TIME, min_turns=2
)
_BRACKETED = LabelStyle.of(  # "[Ann] Why?"
    rf"(?:{TIME_STAMP}\s*+)?\[{_NAME}\](?: +{TIME_STAMP}\s*+| +)(?=\w)", cue=r"\] ", min_turns=2
)
_NAME_THEN_TIME = LabelStyle.of(  # "Ann  0:09", "Ann — Today at 9:20 PM", or each on a line of its own
    rf"{_USER}(?:,| [-–—•])?\s++{TIME_STAMP}{_LINE_END}", cue=_HAS_TIME, min_turns=2
)
_TIME_THEN_NAME = LabelStyle.of(  # "[06-Oct-21 09:20 PM] Ann", or each on a line of its own
    rf"{TIME_STAMP}(?: [-–—|])?\s++{_USER}(?: \(pinned\))?{_LINE_END}(?!\s*{TIME_STAMP})",
    cue=_HAS_TIME,
    min_turns=2,
)
PLAY = LabelStyle.of(  # "Mrs. Tolland [aside].  Why?"
    rf"{_TITLED}(?:{_MANNER}\.(?:--|—|(?=[ \t]++\S)|(?<=[A-Z\])]\.)(?=\s))|(?<=[A-Z]{{3}})(?:--|—|(?= \[)))",
    cue=r"\n[A-Z\d][\w'’]*+(?: (?:of |the )?[A-Z\d]\w*+)*+(?:\.(?:[^\n]|(?<=[A-Z]\.))| *[\[(]|[-—])",
    min_turns=2,
    not_names=_UTTERANCES | _SECTION_WORDS | _FIELD_NAMES,
)
SCREENPLAY = LabelStyle.of(  # "DESSA (O.S.)" on a line of its own
    rf"(?P<name>(?:Ma?c|De)?[A-Z][A-Z\d.'’#& -]{{0,30}}(?<=[A-Z\d])){_MANNER}{_LINE_END}",
    cue=r"\n(?:Ma?c|De)?[A-Z][^a-z\n(]*+(?=[\n(])",
    min_turns=2,
    not_names=_UTTERANCES
    | _SECTION_WORDS
    | set("int ext cut fade continued continuous later angle back close insert".split()),
)
SCREENPLAY_LAYOUT = re.compile(r"(?m)^[\d\s]{0,40}(?:INT|EXT)\b|^(?: {15}|\t\t\t)[ \t]*+[A-Z]{2,}[ \t]*+$")
STAMPED = (_MESSAGE, _NAME_THEN_TIME, _TIME_THEN_NAME)
_STYLES = (COLON, _BRACKETED, *STAMPED, PLAY, SCREENPLAY)
_CUES = {style.cue for style in _STYLES}
_NUMBERED_SPEAKER = re.compile(r"(?i)speaker[ _]?(?:\d+|[a-z])")
_FIRST_WORD = re.compile(r"[\w-]*")


class SpeakerLabel(NamedTuple):
    start: int
    end: int
    name: str


def speaker_labels(text: str, style: LabelStyle) -> list[SpeakerLabel]:
    """Return the labels of one style whose names recur, or are in capitals, or are otherwise plainly names."""
    matches = style.pattern.finditer(f"\n{text}\n")
    candidates = [SpeakerLabel(m.start(), m.end() - 1, m["name"]) for m in matches if _may_be_name(m["name"], style)]
    if not candidates:
        return []
    counts, has_lower_case = Counter(label.name for label in candidates), not text.isupper()
    on_most_lines = len(candidates) > 1 and _are_most_lines(len(candidates), text)

    def is_speaker(name: str) -> bool:
        if (name.isupper() and (has_lower_case or " " not in name)) or _NUMBERED_SPEAKER.fullmatch(name):
            return True
        if style in STAMPED:
            is_plain = style is _MESSAGE or name.istitle() or " " not in name
        else:
            is_plain = on_most_lines or (style is PLAY and f"\n{name}.  " in text)
        return len(name.split()) <= _MAX_NAME_WORDS and (counts[name] > 1 or is_plain)

    speakers = set(filter(is_speaker, counts))
    return [label for label in candidates if label.name in speakers]


def _may_be_name(name: str, style: LabelStyle) -> bool:
    first_word = "".join(_FIRST_WORD.findall(name)[:1]).lower()
    return first_word not in style.not_names and not (style is PLAY and name.lower() in ABBREVIATIONS)


def count_lines(text: str) -> int:
    return sum(1 for line in text.split("\n") if line.strip())


def _are_most_lines(count: int, text: str) -> bool:
    """Return whether so many lines are most of a text. A turn with a hanging indent is one line."""
    return count > _MOST_LINES * count_lines(_HANGING_TURN.sub(r"\1", f"\n{text}"))


def label_style(text: str, needs_dialogue: bool = False) -> LabelStyle | None:
    """Return the style in which a text names its speakers, or None if it is no transcript or script.

    A long text is sampled in several places, since a play may have a preface. `needs_dialogue` asks for more
    evidence, as is right for a post, which is seldom a transcript and often a list.
    """
    for place in _SAMPLE_PLACES:
        start = int(place * len(text))
        lines = text[start : start + _SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)
        style = _style_of_sample("\n".join(lines[:_SAMPLE_LINES]), needs_dialogue or start > 0)
        if style or len(text) < _SAMPLE_CHARACTERS // 2 or len(lines) <= _SAMPLE_LINES:
            break
    return style


def _style_of_sample(text: str, needs_dialogue: bool) -> LabelStyle | None:
    starts = [line[:_CUE_CHARACTERS] for line in map(str.strip, text.split("\n")) if line]
    best, lines, searched = None, len(starts), "\n".join(["", *starts, ""])
    most_labels = 2 if needs_dialogue else 1  # a style must have more
    cue_counts = {cue: len(cue.findall(searched)) for cue in _CUES}
    for style in _STYLES:
        cues = cue_counts[style.cue]
        labels = speaker_labels(text, style) if cues > most_labels and _MAX_LINES_PER_TURN * cues > lines else []
        if len(labels) > most_labels and _are_speakers(text, labels, style, needs_dialogue):
            best, most_labels = style, len(labels)
    return best


def _are_speakers(text: str, labels: list[SpeakerLabel], style: LabelStyle, needs_dialogue: bool) -> bool:
    """Return whether labels name speakers: two of them keep conversing, or else most lines have a label."""
    counts, lines = Counter(label.name for label in labels), count_lines(text)
    if style in STAMPED and _has_times_last(text):
        return False
    recurring = {name: count for name, count in counts.items() if count >= style.min_turns}
    paragraphs = len(_FINAL_STOP.findall(text)) if is_punctuated(text, lines) else lines  # or a few more, if wrapped
    own_lines = sum(not text[end : end + 2].partition("\n")[0].strip() for _, end, _ in labels)
    has_question, has_repeat = "?" in text, len(counts) < len(labels)  # a form has neither: "Style: ...", "Size: ..."
    if style is SCREENPLAY and SCREENPLAY_LAYOUT.search(text):
        return len(counts) > 1 and has_repeat
    if style in (PLAY, SCREENPLAY):  # These labels are less sure, so more of the paragraphs must have one.
        speeches = len(labels) / max(paragraphs - own_lines * (style is PLAY), 1)
        is_plain = has_question or (style is PLAY and "".join(counts).isupper())
        if speeches > _MOST_LINES and is_plain and has_repeat and len(counts) > 1:
            return True
        return speeches > _MIN_SPEECHES and _converse(text, labels, recurring)
    is_frequent = len(recurring) > 1 and _MAX_PARAGRAPHS_PER_TURN * sum(recurring.values()) > paragraphs
    if is_frequent and (style in STAMPED or _converse(text, labels, recurring)):
        return True
    labelled = sum(count_lines(text[start:end]) for start, end, _ in labels)
    labelled += own_lines if len(counts) > 1 else 0  # a label that ends its line stands for the next line too
    is_talk = has_question and has_repeat if needs_dialogue else has_question or has_repeat or len(labels) == 2
    return is_talk and _are_most_lines(labelled, text)


def _has_times_last(text: str) -> bool:
    """Return whether each time follows its message, as in Messenger's export, which may run from newest to oldest."""
    labels = speaker_labels(text, _TIME_THEN_NAME)
    if not labels or "\n" not in text[labels[0].start : labels[0].end]:
        return False
    *opening_lines, _first_message = text[: labels[0].start].strip().split("\n")
    return not {label.name for label in labels}.isdisjoint(map(str.strip, opening_lines))


def _converse(text: str, labels: list[SpeakerLabel], turn_counts: dict[str, int]) -> bool:
    """Return whether two of the speakers talk as people do, unlike an article's "MYTH:" and "FACT:"."""
    personal = Counter(name for _, end, name in labels if _PERSONAL.match(text[end : end + 400].lstrip()))
    return sum(_MAX_TURNS_PER_PERSONAL * personal[name] >= turns for name, turns in turn_counts.items()) > 1
