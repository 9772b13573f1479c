"""Subtitles, as SRT or WebVTT. A sentence may run through several cues."""

import re
from collections.abc import Iterator

from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.sections import Section, read_sections
from miner.io.streams import Stream
from miner.text.markup import without_entities
from miner.text.prose import Edit, Prose
from miner.text.texts import Text, TurnAt

_TIME = r"\d{1,3}(?::\d\d?){1,2}(?:[,.:]\d{1,3})?"
_TIMING = rf"(?P<time>{_TIME})[ \t]*--?>[ \t]*{_TIME}"
_BEFORE_CUE = re.compile(rf"(?m)^(?:[ \t]*+(?:\d+\s*\n|\n.+\n))?[ \t]*+{_TIMING}.*")  # its number or name, and times
_OTHER_BLOCK = re.compile(r"(?m)^(?:WEBVTT|NOTE|STYLE|REGION)(?!\S).*(?:\n[ \t]*\S.*)*+")
_VOICE = re.compile(r"<v(?:\.\w+)* (?P<name>[^<>\n]+)>")
_STYLE = re.compile(r"</?(?:[a-zA-Z]|\d\d:)[^<>\n]*>|\{(?:\\|[yY]:)[^{}\n]*\}")
_SOUND = re.compile(r"\[[^\[\]]{0,200}\]|\([^a-z()]{2,200}\)|(?m:^)[- ]*+\([^()]{0,200}\)")
_NEW_TURN = re.compile(
    r"(?m)^ *+(?:(?:[-–—]|>>+) *+)?(?P<name>[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){0,2}):\s|^ *+[-–—]|>>+|[♪♫]+"
)
_RUNS_ON = re.compile(r"(?:\.\.\.|…)\s++(?:\.\.\.|…)")
_WORD_TIME = re.compile(r"<\d\d:\d\d")


def _recognizes(head: Head) -> bool:
    return head.content.lstrip().startswith(b"WEBVTT") or any(
        re.match(_TIMING.encode(), line.lstrip()) for line in head.lines[:8]
    )


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_sections(stream, _text)


def _text(section: Section) -> Text:
    cues = list(_BEFORE_CUE.finditer(section.text))
    prose = Prose(section.text).sub(_BEFORE_CUE, "\n\r").sub(_OTHER_BLOCK, "")
    speakers = {prose.start_of(voice.start()): voice["name"] for voice in _VOICE.finditer(prose.text)}
    prose = without_entities(prose.sub(_STYLE, _for_style)).sub(_SOUND, "")
    if _WORD_TIME.search(section.text):
        prose = prose.edited(_rolled_up(prose.text))
    speakers |= {prose.start_of(mark.start()): mark["name"] for mark in _NEW_TURN.finditer(prose.text)}
    prose = prose.sub(_NEW_TURN, "\v").sub(_RUNS_ON, " ")
    # Without punctuation, only the cues say where a sentence may end.
    is_punctuated = 5 * sum(map(prose.text.count, ".?!")) >= len(cues)
    breaks = str.maketrans("\n\r\v", "  \n" if is_punctuated else " \n\n")
    prose = prose.respelled(lambda text: text.translate(breaks))
    return Text.of_prose(section.document(), prose, turns=_turns(cues, speakers))


def _for_style(tag: re.Match[str]) -> str:
    if _VOICE.match(tag[0]):
        return "\v"
    return " " if tag[0].lower().startswith("<br") else ""


def _rolled_up(text: str) -> Iterator[Edit]:
    """Automatic captions show each line again above the next."""
    previous = None
    for line in re.finditer(r"\S.*", text):
        if line[0].strip() == previous:
            yield *line.span(), ""
        previous = line[0].strip()


def _turns(cues: list[re.Match[str]], speakers: dict[int, str | None]) -> Iterator[TurnAt]:
    """Each cue starts one, with its time. A name holds only to the cue's end."""
    times, fields = {cue.end(): {"time": cue["time"]} for cue in cues}, dict[str, str]()
    for place in sorted(times | speakers):
        fields = times.get(place, fields)
        yield TurnAt(place, speakers.get(place), fields)


FORMAT = Format("subtitles", _read, _recognizes, needs_parser=True, split=Split.FROM_THE_START)
