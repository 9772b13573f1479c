"""What no format knows, and would give wrong counts as running text, is refused by what it looks like."""

import re
from collections import Counter

from miner.errors import MissingFieldError, UnreadableError
from miner.formats.base import Head
from miner.formats.records import missing_field
from miner.formats.strays import NOT_JSON_LINES, refuse
from miner.io.decoding import decode
from miner.text.markup import HTML_BLOCKS, HTML_INLINE, without_entities
from miner.text.prose import Prose

_AS_IT_IS = "or give --format text to read it as it is"
_TIME_STAMP = r"\W?(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4},? \d|\d\d?:\d\d(?!\s*[aApP]\.?[mM])|\d+\.\d+ \d+\.\d+)"
_BY_START = {
    r"<(!--|[?!]?\w)[^>]*>\s*<|<\?xml": "XML of another kind. To read the text in all its elements, give --format xml",
    r"(?s).{,2000}\\(documentclass|begin\{document\})": "LaTeX. Convert it to plain text, as pandoc does",
    r"File type = \"ooTextFile": "a Praat TextGrid. Export a table with a column `text`",
    r"\[Script Info\]|\{\d+\}\{\d+\}": "subtitles of another kind. Convert them to SRT",
    r"(From \S+ .*\n)?([\w-]+: .*\n([ \t].*\n)*){4,}": "e-mail, or has a block of headers. Extract its text",
}
_BY_MOST_LINES = {
    r"\S+( +\S+){0,8}? +([A-Z]{2,4}\$?|[BI]-\w+|O)( +\S+){0,8}\s*$": (
        "a word and its tags on each line. If the words come first, give --format vertical"
    ),
    r"\S+\s*$": f"a word on each line. If they are running text, give --format vertical, {_AS_IT_IS}",
    r"[A-Z]+\d\S* +\d|(\S+ ){0,3}\S*\d:\s|[A-Z]+:\w": f"text with a code before each line. Remove those, {_AS_IT_IS}",
    r"\s*\( ?\(?[A-Za-z][\w.$=-]*(\s|$)": "trees whose words lack tags. Give the tagged ones, such as .mrg files",
    r"\\\w+ ": f"lines with backslash codes, as Toolbox writes. Extract the text, {_AS_IT_IS}",
}
_TAGGED_WORD = re.compile(r"\S[/_|\\^~#:+]\W*[A-Z][A-Z\d$]{1,5}(?![a-z])|\b[A-Z]{2,4}[/_|\\]\w|\w([/_|])\w+\1\w")
_MARKUP = re.compile(r"<(/?)([A-Za-z$#&][^\s<>/]*)[^<>\n]{0,200}>|(\{\{|\[\[)")


def refuse_unknown(head: Head) -> None:
    file = head.file
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head.content)) > len(head.content) / 50:
        raise UnreadableError(
            f"{file.name} is neither text nor compressed in a known way: copy it again, or remove it."
        )
    if re.search(r"\.json(\.(gz|bz2|xz|zst))?$", file.name, re.IGNORECASE):
        refuse(file, NOT_JSON_LINES)
    text = "\n".join(decode(head.content[:8000]).strip().splitlines())
    lines = [line for line in without_entities(Prose(text)).text.split("\n") if line.strip()]
    for start, description in _BY_START.items():
        if re.match(start, text):
            refuse(file, description)
    if re.search(r"\.[ct]sv(\.\w+)?$", file.name, re.IGNORECASE) or _has_columns(lines):
        _refuse_table(head)
    if sum(1 for line in lines if re.match(_TIME_STAMP, line)) > max(0.3 * len(lines), 1):
        refuse(file, f"text with time stamps. Make it a table with a column `text`, {_AS_IT_IS}")
    for pattern, description in _BY_MOST_LINES.items():
        if sum(1 for line in lines if re.match(pattern, line)) > max(0.8 * len(lines), 4):
            refuse(file, description)
    words = text.split()
    if sum(1 for word in words if _TAGGED_WORD.search(word)) > max(len(words) / 2, 2):
        refuse(file, f"tagged in another way than word/TAG or word_TAG. Convert it to one of those, {_AS_IT_IS}")
    if _unknown_marks(text) > max(len(words) / 25, 2):
        refuse(file, f"text with markup of an unknown kind. Remove that, give --format xml, {_AS_IT_IS}")


def _unknown_marks(text: str) -> int:
    """Those that close an element, or that recur: newswire has "<Acme Inc>"."""
    found = [(slash, name.lower() or brackets) for slash, name, brackets in _MARKUP.findall(text)]
    counts, closed = Counter(name for _, name in found), {name for slash, name in found if slash}
    unknown = counts.keys() - HTML_BLOCKS - HTML_INLINE - {"br", "img"}
    return sum(counts[name] for name in unknown if name in closed or counts[name] > 2)


def _has_columns(lines: list[str]) -> bool:
    """Nearly all lines have the same number of separators. Those of prose are followed by a space."""
    for separator in (r"\S *\t+ *(?=\S)", r",(?! |\d{3}\b|['\"”’]+(?: |$)|$)", r";(?! |$)", r"\||\+\+\+\$"):
        counts = Counter(len(re.findall(separator, line)) for line in lines)
        usual = max((count for width, count in counts.items() if width), default=0)
        if usual > max(0.7 * len(lines), 1) or (r"\t" in separator and counts[0] < 0.2 * len(lines) > 0.2):
            return True
    return False


def _refuse_table(head: Head) -> None:
    fault = missing_field(head.layout.names if head.layout else [], head.options)
    raise MissingFieldError(
        f"{head.file.name} is not mined: it looks like columns, but {fault or 'its rows differ in width'}. "
        "If it has no header row, add one; for a word on each line, give --format vertical."
    )
