"""Read SRT and WebVTT subtitles. A sentence may span several cues."""

import re
from collections.abc import Iterator

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.text.markup import without_entities
from miner.text.prose import Edit, Prose
from miner.text.talk import CLOCK, find_speaker_changes, without_sounds
from miner.text.texts import Text, TurnAt

_TIMING = rf"[ \t]*+(?P<time>{CLOCK})[ \t]*+--?>"
_CUE_HEADER = re.compile(rf"(?m)^(?:[ \t]*+(?:\d+\s*\n|\n.+\n))?{_TIMING}.*")  # its number or name, and its times
_OTHER_BLOCK = re.compile(r"(?:\A\n?|\n[ \t]*+\n)(?:WEBVTT|NOTE|STYLE|REGION)(?!\S).*(?:\n(?!.*-->)[ \t]*\S.*)*+")
_STYLE = re.compile(r"<(?!v[ .])/?(?:[a-zA-Z]|\d\d:)[^<>\n]*>|\{(?:\\|[yY]:)[^{}\n]*\}")
_CONTINUATION_DOTS = re.compile(r"(?:\.\.\.|…)[ \t]++(?:\.\.\.|…)")  # "I know where... ...John left it."
_WORD_TIME = re.compile(r"<\d\d:\d\d")
_BREAK_INSIDE_CUE = re.compile(r"(?<!\n)\n(?!\n)")
_MAX_CUES_PER_STOP = 5  # with sparser punctuation, each cue is taken to end a sentence


def _recognizes(head: Head) -> bool:
    has_timing = any(re.match(_TIMING.encode(), line) for line in head.lines[:8])
    return has_timing or head.content.lstrip().startswith(b"WEBVTT")


def _parse_section(section: Section) -> Text:
    cues = list(_CUE_HEADER.finditer(section.text))
    prose = Prose(section.text).sub(_OTHER_BLOCK, "").sub(_CUE_HEADER, "\n")
    prose = without_sounds(without_entities(prose.sub(_STYLE, _style_replacement)))
    if _WORD_TIME.search(section.text):
        prose = prose.edited(_repeated_line_edits(prose.text))
    changes = list(find_speaker_changes(prose.text))
    speakers = {prose.start_of(start): speaker for (start, _, _), speaker in changes}
    is_punctuated = _MAX_CUES_PER_STOP * sum(map(prose.text.count, ".?!")) >= len(cues)
    prose = prose.map_text(lambda text: text.replace("\n", " ") if is_punctuated else _BREAK_INSIDE_CUE.sub(" ", text))
    prose = prose.edited(edit for edit, _ in changes).sub(_CONTINUATION_DOTS, " ")
    return Text.of_prose(section.document(), prose, turns=_turns(cues, speakers))


def _style_replacement(tag: re.Match[str]) -> str:
    return " " if tag[0].lower().startswith("<br") else ""


def _repeated_line_edits(text: str) -> Iterator[Edit]:
    """Yield edits that delete repeated lines: automatic captions show each line again above the next."""
    previous = None
    for line in re.finditer(r"\S.*", text):
        if line[0].strip() == previous:
            yield *line.span(), ""
        previous = line[0].strip()


def _turns(cues: list[re.Match[str]], speakers: dict[int, str | None]) -> Iterator[TurnAt]:
    """Yield a turn, with the cue's time, at each cue and change of speaker. A speaker lasts only to the cue's end."""
    times, fields = {cue.end(): {"time": cue["time"]} for cue in cues}, dict[str, str]()
    for offset in sorted(times | speakers):
        fields = times.get(offset, fields)
        yield TurnAt(offset, speakers.get(offset), fields)


FORMAT = section_format("subtitles", _parse_section, _recognizes)
