"""Read SRT and WebVTT subtitles. A sentence may span several cues."""

import re
from collections.abc import Iterator
from itertools import pairwise

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.text.markup import without_entities
from miner.text.prose import Edit, Prose
from miner.text.speakers import CLOCK
from miner.text.talk import find_speaker_changes, without_sounds
from miner.text.texts import Text, TurnAt
from miner.text.wrapping import is_punctuated

_TIMING = rf"[ \t]*+(?P<time>{CLOCK})[ \t]*+--?>"
_CUE_HEADER = re.compile(rf"(?m)^(?:[ \t]*+(?:\d+\s*\n|\n.+\n))?{_TIMING}.*")  # its number or name, and its times
_OTHER_BLOCK = re.compile(r"(?:\A\n?|\n[ \t]*+\n)(?:WEBVTT|NOTE|STYLE|REGION)(?!\S).*(?:\n(?!.*-->)[ \t]*\S.*)*+")
_STYLE = re.compile(r"<(?!v[ .])/?(?:[a-zA-Z]|\d\d:)[^<>\n]*>|\{(?:\\|[yY]:)[^{}\n]*\}")
_CONTINUATION_DOTS = re.compile(r"(?:\.\.\.|…)[ \t]++(?:\.\.\.|…)")  # "I know where... ...John left it."
_WORD_MARK = re.compile(r"<\d\d:\d\d|<u>|<font")  # a word's time, or the highlight that moves from word to word
_BREAK_INSIDE_CUE = re.compile(r"(?<!\n)\n(?!\n)")
_NAME_LINE = re.compile(r"\n[ \t]*+\n(?P<name>[A-Z][\w'’-]*+(?:,? [A-Z\d][\w'’-]*+){0,3})(?=[ \t]*+\n[ \t]*+\S)")
_NAMED_CUE = re.compile(r'\s*+\d+ "([^"\n]+)"')  # Webex names the speaker beside the cue's number
_NEARLY_ALL = 0.8
_WORD = re.compile(r"\S+")
_MAX_CUES_PER_REPEAT, _MIN_REPEATS = 4, 2  # in captions that roll
_MAX_REPEATED_WORDS = 60


def _recognizes(head: Head) -> bool:
    has_timing = any(re.match(_TIMING.encode(), line) for line in head.lines[:8])
    return has_timing or head.content.lstrip().startswith(b"WEBVTT")


def _parse_section(section: Section) -> Text:
    cues = list(_CUE_HEADER.finditer(section.text))
    prose = Prose(section.text).sub(_OTHER_BLOCK, "").sub(_CUE_HEADER, "\n")
    prose = without_sounds(without_entities(prose.sub(_STYLE, _style_replacement)))
    names = list(_NAME_LINE.finditer(prose.text))
    if _are_speaker_names([name["name"] for name in names], len(cues)):
        prose = prose.edited((name.end(), name.end(), ":") for name in names)
    repeats = list(_repeats(prose.text, [prose.index_of(cue.end()) for cue in cues]))
    rolled = sum(goes_on for _, goes_on in repeats)  # a cue that only repeats may be a line that is said twice
    marks_words = len(repeats) >= len(cues) / 2 and _WORD_MARK.search(section.text)
    if marks_words or rolled >= max(len(cues) / _MAX_CUES_PER_REPEAT, _MIN_REPEATS):
        prose = prose.edited(edit for edit, _ in repeats)
    changes = list(find_speaker_changes(prose.text))
    speakers: dict[int, str | None] = {cue.end(): name[1] for cue in cues if (name := _NAMED_CUE.match(cue[0]))}
    speakers |= {prose.start_of(start): speaker for (start, _, _), speaker in changes}
    has_stops = is_punctuated(prose.text, len(cues) - len(repeats) + rolled)  # otherwise each cue ends a sentence
    prose = prose.map_text(lambda text: text.replace("\n", " ") if has_stops else _BREAK_INSIDE_CUE.sub(" ", text))
    prose = prose.edited(edit for edit, _ in changes).sub(_CONTINUATION_DOTS, " ")
    return Text.of_prose(section.document(), prose, turns=_turns(cues, speakers))


def _style_replacement(tag: re.Match[str]) -> str:
    return " " if tag[0].lower().startswith("<br") else ""


def _are_speaker_names(first_lines: list[str], cues: int) -> bool:
    """Return whether the cues' first lines name their speakers, as in a transcript from Teams."""
    return len(first_lines) > _NEARLY_ALL * cues and len(set(first_lines)) < _NEARLY_ALL * len(first_lines)


def _repeats(text: str, cue_starts: list[int]) -> Iterator[tuple[Edit, bool]]:
    """Where a cue starts as the last one ended, yield an edit that deletes those words, and whether more follow."""
    previous: list[str] = []
    for start, end in pairwise([*cue_starts, len(text)]):
        words = text[start:end].split()
        sizes = range(min(len(previous), len(words), _MAX_REPEATED_WORDS), 0, -1)
        if size := next(
            (size for size in sizes if previous[-size] == words[0] and previous[-size:] == words[:size]), 0
        ):
            spans = [word.span() for word in _WORD.finditer(text, start, end)]
            yield (spans[0][0], spans[size - 1][1], ""), size < len(words)
        previous = words or previous


def _turns(cues: list[re.Match[str]], speakers: dict[int, str | None]) -> Iterator[TurnAt]:
    """Yield a turn, with the cue's time, at each cue and change of speaker. A speaker lasts only to the cue's end."""
    times, fields = {cue.end(): {"time": cue["time"]} for cue in cues}, dict[str, str]()
    for offset in sorted(times | speakers):
        fields = times.get(offset, fields)
        yield TurnAt(offset, speakers.get(offset), fields)


FORMAT = section_format("subtitles", _parse_section, _recognizes)
