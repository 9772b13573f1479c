"""Read the CHAT transcripts of CHILDES and TalkBank, keeping the spoken words without codes and false starts."""

import re

from miner.formats.base import Head
from miner.formats.sections import Section, section_format
from miner.syntax.lexicon import BROKEN_OFF
from miner.text.prose import GAP, Prose
from miner.text.texts import Text, TurnAt
from miner.text.tidying import detokenized

_REST_OF_TIER = r".*(?:\n[\t ]+\S.*)*+"  # a tier may continue on indented lines
_OPENING = re.compile(rf"@(?<![^\n]@)(?i:UTF8|Begin)\b.*(?:\s*\n@{_REST_OF_TIER})*+")
_BOUNDARIES = rb"[\r\n](?=@UTF8)", rb"[\r\n](?=\*)"
_HEADER = re.compile(rf"(?m)^@(?P<name>[\w ]+):(?P<value>{_REST_OF_TIER})")
_SPEAKER = re.compile(r"\*(?<![^\n]\*)(?P<code>[^\s:]+):")
_OTHER_TIER = re.compile(rf"[%@](?<![^\n].){_REST_OF_TIER}")
_ID_FIELDS = ("language", "corpus", "code", "age", "sex", "group", "ses", "role", "education", "custom")
_NON_METADATA_HEADERS = ("font", "window", "color words", "participants", "id")
_GROUP = r"<(?:[^<>\n]|<(?:[^<>\n]|<(?:[^<>\n]|<[^<>\n]*+>)*+>)*+>)*+>"  # groups may be nested
_SCOPE = rf"(?:{_GROUP}|(?<![^\s<])[^\s<>\[\]]++)"  # the words that a code in square brackets applies to
_CODES = (  # each pattern with its replacement, in the order in which they are applied
    (re.compile(r"\x15[^\x15\n]*\x15|•[^•\n]*•|(?<= )\d+_\d+(?!\S)"), ""),  # the time in the recording
    (re.compile(r"\[(?!/|: )[^\[\]\n]*+\]"), ""),  # comments
    (re.compile(rf"{_SCOPE}(?: *+\[: [^\[\]\n]*+\])? *+\[/[/?-]*\]"), ""),  # <I want> [/] I want
    (re.compile(r"\+(?:/+|\.\.)[.?]"), BROKEN_OFF),  # an interruption, or trailing off
    (re.compile(r"\+!(?=\?)|\+\"/?(?=\.)|(?<!\S)\+[\"^<,+≈≋](?!\S)"), ""),  # other terminators, and linkers
    (re.compile(r"(?<![^\s<])(?:&|0(?!\d))[^\s>]*|\([\d:]*\.[\d.]*\)"), ""),  # noises, unsaid words and pauses
    (re.compile(r"@[\w:$&+]+|(?<=\w):+|[<>()^↑↓⌈⌉⌊⌋∆∇°≈≋∙⇗↗→↘⇘ˈˌ]|\[/[/?-]*\]"), ""),  # marks on words: (be)cause
    (re.compile(r"(?<=\w)[_+](?=\w)"), " "),
    (re.compile(r"[„‡]"), ","),
    (re.compile(r"\b(?:xxx|yyy|www)\b(?: *+[.?!])?"), GAP),  # not understood, or not transcribed
)
_REPLACED = re.compile(rf"{_SCOPE} *+\[: (?P<kept>[^\[\]\n]*+)\](?! *\[/)")  # gonna [: going to]
_CONTINUATION = re.compile(r"\t?\n[\t ]+|\t")
_WORDLESS = re.compile(r"(?m)^[ .?!-]++$")


def _recognizes(head: Head) -> bool:
    has_header = re.match(rb"(?i)\s*@(UTF8\b|Begin\b|Languages:|Participants:|PID:|Font:)", head.content)
    return bool(has_header) or head.most_lines_match(re.compile(rb"\*[A-Z]\w*:\s|%[a-z]{3,7}:\t"))


def _parse_section(section: Section) -> Text:
    lines = _HEADER.finditer(section.opening[0] if section.opening else "")
    headers = [(line["name"].lower(), " ".join(line["value"].split())) for line in lines]
    meta = {name: value for name, value in headers if name not in _NON_METADATA_HEADERS}
    people = [dict(zip(_ID_FIELDS, value.split("|"), strict=False)) for name, value in headers if name == "id"]
    fields = {person.pop("code", ""): {name: value for name, value in person.items() if value} for person in people}
    turns = [TurnAt(tier.end(), tier["code"], fields.get(tier["code"], {})) for tier in _SPEAKER.finditer(section.text)]
    prose = Prose(section.text).sub(_OTHER_TIER, "").sub(_CONTINUATION, " ").sub(_SPEAKER, "").keep_group(_REPLACED)
    for pattern, replacement in _CODES:
        prose = prose.sub(pattern, replacement)
    return Text.of_prose(section.document(meta=meta), detokenized(prose.sub(_WORDLESS, "")), by_line=True, turns=turns)


FORMAT = section_format("chat", _parse_section, _recognizes, _OPENING, *_BOUNDARIES)
