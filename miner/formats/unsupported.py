"""What no format knows, and would give wrong counts as running text, is refused by what it looks like."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from miner.errors import MissingFieldError, UnreadableError
from miner.formats.base import Head
from miner.formats.other_files import NOT_JSON_LINES, refuse
from miner.formats.records import tables
from miner.formats.records.base import missing_field
from miner.io.decoding import decode_lines
from miner.io.spreadsheets import BETWEEN_CELLS
from miner.text.markup import HTML_BLOCKS, HTML_INLINE, without_entities
from miner.text.prose import Prose

Lines = list[str]
_AS_IT_IS = "Or give --format text, to read it as it is"
_SAMPLE_BYTES = 2500  # every file of plain text pays for this look
_NEARLY_ALL = 0.8
# A tab in prose may follow an example's number.
_TAB = re.compile(r"(?<![.)])\t+ *(?=\S)|(?<=\w\w\w\w[.)])\t")
_SEPARATORS = [*BETWEEN_CELLS.values(), re.compile(r"\+\+\+\$")]
_TAGGED_WORD = re.compile(r"\S[/_|\\^~#:+]\W*[A-Z][A-Z\d$]{1,5}(?![a-z])|\b[A-Z]{2,4}[/_|\\]\w|\w([/_|])\w+\1\w")
_MARK = re.compile(r"<(/?)([A-Za-z$#&][^\s<>/]*)[^<>\n]{0,200}>|\{\{|\[\[|__\w+__|', '|-\d+\)")
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])
_EARLY_STOP = re.compile(r"(\S+\s+)?[.,?](?!\S)")
_TIME_STAMP = r"\W?([\d/.-]{6,10}[,T]? ?)?\d\d?:\d\d(?! ?[aApP]\.[mM])|\d+\.\d+\s+\d+\.\d+"
_LINE_CODE = r"[A-Z]\d\d +\d+ |(?=\S*\d)[\w-]{7,}\s(?<!\d{4}-\d\d-\d\d )|\d+  +\d+  +"


def _starts(pattern: str, lines: Lines) -> bool:
    return bool(re.match(pattern, "\n".join(lines)))


def _lines_match(pattern: str, share: float, lines: Lines) -> bool:
    return len(list(filter(re.compile(pattern).match, lines))) > max(share * len(lines), 1)


def _is_dense(marks: int, text: str, words_for_a_mark: int) -> bool:
    return marks > 2 and marks * words_for_a_mark > len(text.split())


def _has_spaced_columns(lines: Lines) -> bool:
    """Lines with equally many words, among which a stop has a line of its own."""
    has_stop = any(map(_EARLY_STOP.match, lines))
    return has_stop and max(Counter(len(line.split()) for line in lines).values()) > max(_NEARLY_ALL * len(lines), 5)


def _has_tags(lines: Lines) -> bool:
    words = " ".join(lines).split(maxsplit=100)[:100]
    return sum(1 for word in words if not word.isalpha() and _TAGGED_WORD.search(word)) > max(len(words) / 2, 2)


def _has_brackets(lines: Lines) -> bool:
    text = " ".join(lines)
    return _is_dense(len(re.findall(r"\([A-Za-z][\w.=-]* (?=[^()]{0,80}(?:\(|\) ?\)))", text)), text, 8)


def _has_markup(lines: Lines) -> bool:
    """Marks that close an element, or that recur: newswire has "<Acme Inc>"."""
    text = "\n".join(lines)
    found = [(mark[1], mark[2].lower() if mark[2] else re.sub(r"\d", "", mark[0])) for mark in _MARK.finditer(text)]
    counts, closed = Counter(name for _, name in found), {name for slash, name in found if slash}
    unknown = counts.keys() - HTML_BLOCKS - HTML_INLINE - {"br", "img", "unk"}
    marks = sum(counts[name] for name in unknown if name in closed or counts[name] > 2)
    return _is_dense(marks, text, 25)


_LAYOUTS: dict[str, Callable[[Lines], bool]] = {
    "XML of another kind. To read the text in all its elements, give --format xml": partial(
        _starts, r"<(!--|[?!]?\w)[^>]*>\s*<|<\?xml"
    ),
    "LaTeX. Convert it to plain text": partial(_starts, r"(?s).{,2000}\\(documentclass|begin\{document\})"),
    "a Praat TextGrid. Export a table with a column `text`": partial(_starts, r"File type = \"ooTextFile"),
    "subtitles of another kind. Convert them to SRT": partial(_starts, r"\[Script Info\]|\{\d+\}\{\d+\}"),
    "e-mail with its headers. Extract its text": partial(
        _starts, r"(?i)(From \S+ .*\n)?([\w-]+: .*\n|.*;.*\n){0,50}?(Message-ID|Received|Return-Path|MIME-Version): "
    ),
    "text with time stamps. Make it a table with a column `text`": partial(_lines_match, _TIME_STAMP, 0.3),
    "text with a code before each line. Remove the codes": partial(_lines_match, _LINE_CODE, _NEARLY_ALL),
    "trees whose words lack tags. Give the tagged ones, such as .mrg files": _has_brackets,
    "lines with backslash codes, as Toolbox has. Extract the text": partial(_lines_match, r"\\\w+ ", _NEARLY_ALL),
    "tagged in another way than word/TAG or word_TAG. Convert it to one of those": _has_tags,
    "text with markup of an unknown kind. Remove that, or give --format xml": _has_markup,
    "a word on each line, or columns between spaces. For running text, give --format vertical": _has_spaced_columns,
}


def refuse_unknown(head: Head) -> None:
    file = head.file
    if len(head.content.translate(None, _CONTROLS)) < 0.98 * len(head.content):
        raise UnreadableError(
            f"{file.name} is neither text nor compressed in a known way: copy it again, or remove it."
        )
    if re.search(r"\.json(\.(gz|bz2|xz|zst))?$", file.name, re.IGNORECASE):
        refuse(file, NOT_JSON_LINES)
    text = without_entities(Prose(decode_lines(head.content[:_SAMPLE_BYTES]))).text
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if tables.NAME.search(file.name) or (_has_columns(lines) and not text.lstrip().startswith("<")):
        _refuse_table(head)
    for description, fits in _LAYOUTS.items():
        if fits(lines):
            refuse(file, f"{description}. {_AS_IT_IS}")


def _has_columns(lines: Lines) -> bool:
    """Nearly all lines have a tab, or the same number of another separator."""
    if sum(1 for line in lines if "\t" in line and _TAB.search(line)) > max(_NEARLY_ALL * len(lines), 1):
        return True
    widths = (Counter(len(separator.findall(line)) for line in lines) for separator in _SEPARATORS)
    return any(count > max(_NEARLY_ALL * len(lines), 1) for own in widths for width, count in own.items() if width)


def _refuse_table(head: Head) -> None:
    fault = head.layout and missing_field(head.layout.names, head.options)
    raise MissingFieldError(
        f"{head.file.name} is not mined: it looks like columns, but {fault or 'no header is found'}. "
        f"If it has no header row, add one; for a word on each line, give --format vertical. {_AS_IT_IS}."
    )
