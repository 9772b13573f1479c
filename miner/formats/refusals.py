"""Refuse the files that are not corpus text in a supported layout, saying what each is and what to do about it."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from miner.errors import MinerError, MissingFieldError, NotCorpusError, UnreadableError
from miner.formats.base import Head
from miner.formats.records import tables
from miner.formats.records.base import describe_missing_field
from miner.io.locations import Location
from miner.io.spreadsheets import BETWEEN_CELLS
from miner.io.streams import InputFile
from miner.text.markup import HTML_BLOCKS, HTML_INLINE, without_entities
from miner.text.prose import Prose
from miner.text.speakers import TIME_STAMP, TIME_ZONE

_PAPERWORK = re.compile(
    r"(\d*[-_]?read_?me|licen[cs]e|copying|changelog|manifest|makefile|(md5|sha\d*)sums?|checksums?|thumbs\.db"
    r"|desktop\.ini|nohup\.out|mimetype)(\.\w+)*|.*\.(dtd|md5|sha\d*|log|py|sh|css|js)",
    re.IGNORECASE,
)
_NOT_JSON_LINES = "JSON, but not a document a line. Write it as JSON Lines"
BRAT_EXPORT = re.compile(r"s[0-9a-f]{20}\.(txt|ann)|annotation\.conf")
TABLE_LOG = re.compile(r"(^|/)(_delta_log/|\.hoodie/|metadata/[^/]*\.metadata\.json$)")
_TABLE_FILE = re.compile(rf"{TABLE_LOG.pattern}|\.(parquet|bin)$")
HOLDS_DELETED_ROWS = (
    "whose files still hold the rows that were deleted. Write its rows as plain Parquet, in another folder"
)
_AS_TABLE = "Give --group-field file and a table with the columns `speaker` and `text`"
_LEXICON = "a word list, such as COCA's lexicon. Leave it out"
_SIGNATURES = {
    rb'sluice_id[,;]doc_id[,;]|\{"sluice_id":': "an export of sluices",
    rb'\s*\{ *"id": *"s[0-9a-f]{20}",[^\n]*"remnant":': "the labels of a review, which are for `train`",
    rb"%PDF-": "a PDF. Save its text as plain text",
    rb"(?s)<!doctype html>.{,400}<title>Sluices</title>": "a report on sluices",
    rb"Rar!\x1a|7z\xbc\xaf": "an archive of a kind that is not read. Unpack it, or make it a zip",
    rb"(?s)[^<]{,300}(<[^>]*>[^<]{,300}){,8}<(ICE-[A-Z]+[\w-]*:|#>|#\d+:\d)": (
        f"in the markup of ICE, the International Corpus of English. {_AS_TABLE}, without the marked-up matter"
    ),
    rb"(?i)\s*w(ord)?ID\tword\t": _LEXICON,
    rb"(?s)\s*_{40,}\s.{,6000}\nFull text: ": "an export from ProQuest. Export a table, with a column `text`",
    rb"\s*#begin document": "CoNLL-2012. Give OntoNotes' .parse files, or convert it to CoNLL-U",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x7fELF|\xd0\xcf\x11\xe0|SQLite format|\{\\rtf": "no text file. Convert it",
    rb'\s*(\[\s*([{\[]|"[^"]*"\s*,)|\{[ \t]*[\r\n])\s*"': _NOT_JSON_LINES,
}

Lines = list[str]  # the first lines of a file, stripped and without the blank ones
_FORMAT_TEXT_HINT = "Or give --format text, to read it as it is"
_SAMPLE_BYTES, _SAMPLE_WORDS = 2500, 100  # small, because every file of plain text goes through these checks
_NEARLY_ALL = 0.8  # of the lines
_MIN_TEXT_SHARE = 0.98  # of the bytes; the others are control characters
# This matches a tab between columns, but not one after an example's number, as in "(1)<tab>It broke."
_TAB = re.compile(r"(?<![.)])\t+ *(?=\S)|(?<=\w\w\w\w[.)])\t")
_SEPARATORS = [*BETWEEN_CELLS.values(), re.compile(r"\+\+\+\$")]
_TAGGED_WORD = re.compile(r"\S[/_|\\^~#:+]\W*[A-Z][A-Z\d$]{1,5}(?![a-z])|\b[A-Z]{2,4}[/_|\\]\w|\w([/_|])\w+\1\w")
_MARK = re.compile(r"<(/?)([A-Za-z$#&][^\s<>/]*)[^<>\n]{0,200}>|\{\{|\[\[|__\w+__|', '|-\d+\)")
_TREE_NODE = re.compile(r"\([A-Za-z][\w.=-]* (?=[^()]{0,80}(?:\(|\) ?\)))")
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])
_PUNCTUATION_LINE = re.compile(r"(\S+\s+)?[.,?](?!\S)")
_XML = r"<(!--|[?!]?\w)[^>]*>\s*<|<\?xml"
_MAIL_HEADERS = r"(?i)(From \S+ .*\n)?([\w-]+: .*\n|.*;.*\n){0,50}?(Message-ID|Received|Return-Path|MIME-Version): "
_TIME_IN_NEWS = rf"(?<=m\.),? (?:[a-z]|{TIME_ZONE})"  # "9:30 p.m. on Friday", "9:30 p.m. EDT:"
_TIME_STAMP_FIRST = re.compile(rf"\W?(?=[^:]{{0,40}}:\d)(?>{TIME_STAMP})(?!{_TIME_IN_NEWS})|\d+\.\d+\s+\d+\.\d+")
_TIME_STAMP_ALONE = re.compile(rf"{TIME_STAMP}$")
_TIME_STAMPS = f"text with time stamps in an unknown layout. {_AS_TABLE}"
_STM = r";;|\S+\s+\S+\s+(\S+\s+)?\d+\.\d+\s+\d+\.\d+\s"
_WORD_LIST_LINE = re.compile(rb"\s*\d+(\t[^\t\r\n]*){3}\t?(?![^\r\n])")
_MIN_WORD_LIST = 200  # lines
_LINE_CODE = r"[A-Z]\d\d +\d+ |(?=\S*\d)[\w-]{7,}\s(?<!\d{4}-\d\d-\d\d )|\d+  +\d+  +"


def refuse_by_path(file: InputFile) -> None:
    """Raise NotCorpusError if the path alone shows that the file is no corpus. This overrides --format."""
    if file.dangling:
        refuse(file, "a link that leads nowhere. Mend or remove it")
    if not file.named and BRAT_EXPORT.fullmatch(file.location.name):
        refuse(file, "part of an export for brat")
    if _TABLE_FILE.search(file.location.path) and (table := _versioned_table_of(file.location)):
        refuse(file, f"part of {table}, {HOLDS_DELETED_ROWS}")


def _versioned_table_of(file: Location) -> str | None:
    """Return the kind and the folder of the table that a file lies in, if only its log tells which rows are live."""
    folder = file.parent
    with suppress(OSError, MinerError):  # the folders above a corpus may be unreadable
        while folder != folder.parent:
            for kind, log in (("Delta", "_delta_log"), ("Hudi", ".hoodie")):
                if (folder / log).exists():
                    return f"the {kind} table {folder}"
            metadata_files = (folder.parent / "metadata").files() if folder.name in ("data", "metadata") else []
            if any(TABLE_LOG.search(other.path) for other, _ in metadata_files):
                return f"the Iceberg table {folder.parent}"
            folder = folder.parent
    return None


def refuse_non_corpus(head: Head) -> None:
    """Raise an error if the file's name or first bytes show that it is no corpus, even though a format may match it."""
    file = head.file
    if not file.named and _PAPERWORK.fullmatch(file.location.name):
        refuse(file, "named like paperwork. To mine it, give it by name")
    if file.size == 0 and file.name.endswith((".gz", ".bz2", ".xz", ".zst")):
        raise UnreadableError(f"{file.name} is empty: copy or download it again.")
    if not head.content.strip():
        refuse(file, "empty")
    if _is_word_list(head):
        refuse(file, _LEXICON)
    for signature, description in _SIGNATURES.items():
        if re.match(signature, head.content):
            refuse(file, description)


def _is_word_list(head: Head) -> bool:
    """Return whether the lines are a number, a word, its lemma and its tag, and never repeat, as running text would."""
    if not _WORD_LIST_LINE.match(head.content):
        return False
    entries = [line.partition(b"\t")[2] for line in head.lines]
    is_long_or_named = len(entries) >= _MIN_WORD_LIST or "lexicon" in head.file.location.name.lower()
    return is_long_or_named and len(set(entries)) == len(entries) and head.most_lines_match(_WORD_LIST_LINE)


def refuse_time_stamps(file: InputFile, text: str) -> None:
    if _has_time_stamps(_stripped_lines(text[:_SAMPLE_BYTES])):
        refuse(file, _TIME_STAMPS)


def _stripped_lines(text: str) -> Lines:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _has_time_stamps(lines: Lines) -> bool:
    first, alone = (len(list(filter(pattern.match, lines))) for pattern in (_TIME_STAMP_FIRST, _TIME_STAMP_ALONE))
    return _is_common(first, lines, share=0.3) or _is_common(alone, lines, share=0.25)


def refuse(file: InputFile, description: str) -> NoReturn:
    raise NotCorpusError(f"{file.name} is not mined: it is {description}.")


def _starts_with(pattern: str, lines: Lines) -> bool:
    return bool(re.match(pattern, "\n".join(lines)))


def _lines_match(pattern: str, lines: Lines, share: float = _NEARLY_ALL) -> bool:
    return _is_common(len(list(filter(re.compile(pattern).match, lines))), lines, share)


def _is_common(count: int, lines: Lines, share: float = _NEARLY_ALL, floor: int = 1) -> bool:
    return count > max(share * len(lines), floor)


def _is_dense(marks: int, text: str, words_per_mark: int) -> bool:
    return marks > 2 and marks * words_per_mark > len(text.split())


def _has_spaced_columns(lines: Lines) -> bool:
    """Return whether nearly all lines have equally many words, and a punctuation mark is the token of some line."""
    has_stop = any(map(_PUNCTUATION_LINE.match, lines))
    return has_stop and _is_common(max(Counter(len(line.split()) for line in lines).values()), lines, floor=5)


def _has_tagged_words(lines: Lines) -> bool:
    words = " ".join(lines).split(maxsplit=_SAMPLE_WORDS)[:_SAMPLE_WORDS]
    return sum(1 for word in words if not word.isalpha() and _TAGGED_WORD.search(word)) > max(len(words) / 2, 2)


def _has_trees(lines: Lines) -> bool:
    text = " ".join(lines)
    return _is_dense(len(_TREE_NODE.findall(text)), text, words_per_mark=8)


def _has_markup(lines: Lines) -> bool:
    """Return whether unknown marks are dense. Only those that close or recur count, as newswire has "<Acme Inc>"."""
    text = "\n".join(lines)
    marks = [(mark[1], mark[2].lower() if mark[2] else re.sub(r"\d", "", mark[0])) for mark in _MARK.finditer(text)]
    counts, closed = Counter(name for _, name in marks), {name for slash, name in marks if slash}
    unknown = counts.keys() - HTML_BLOCKS - HTML_INLINE - {"br", "img", "unk"}
    total = sum(counts[name] for name in unknown if name in closed or counts[name] > 2)
    return _is_dense(total, text, words_per_mark=25)


_UNSUPPORTED_LAYOUTS: dict[str, Callable[[Lines], bool]] = {
    "XML of another kind. To read the text in all its elements, give --format xml": partial(_starts_with, _XML),
    "LaTeX. Convert it to plain text": partial(_starts_with, r"(?s).{,2000}\\(documentclass|begin\{document\})"),
    "a Praat TextGrid. Export a table with a column `text`": partial(_starts_with, r"File type = \"ooTextFile"),
    "subtitles of another kind. Convert them to SRT": partial(_starts_with, r"\[Script Info\]|\{\d+\}\{\d+\}"),
    "e-mail with its headers. Extract its text": partial(_starts_with, _MAIL_HEADERS),
    _TIME_STAMPS: _has_time_stamps,
    "text with a code before each line. Remove the codes": partial(_lines_match, _LINE_CODE),
    "trees whose words lack tags. Give the tagged ones, such as .mrg files": _has_trees,
    "lines with backslash codes, as Toolbox has. Extract the text": partial(_lines_match, r"\\\w+ "),
    "tagged in another way than word/TAG or word_TAG. Convert it to one of those": _has_tagged_words,
    "text with markup of an unknown kind. Remove that": _has_markup,
    "a word on each line, or columns between spaces. For running text, give --format vertical": _has_spaced_columns,
}


def refuse_unknown_layout(head: Head) -> None:
    """Raise an error if a file that no format recognizes would give wrong counts when read as plain text."""
    file = head.file
    if len(head.content.translate(None, _CONTROLS)) < _MIN_TEXT_SHARE * len(head.content):
        raise UnreadableError(
            f"{file.name} is neither text nor compressed in a known way: copy it again, or remove it."
        )
    if re.search(r"\.json(\.(gz|bz2|xz|zst))?$", file.name, re.IGNORECASE):
        refuse(file, _NOT_JSON_LINES)
    text = without_entities(Prose(head.content[:_SAMPLE_BYTES].decode(errors="replace"))).text  # layouts show in ASCII
    lines = _stripped_lines(text)
    if _lines_match(_STM, lines):
        refuse(file, f"STM or CTM, with a recording and times before the words. {_AS_TABLE}, in order of time")
    if tables.FILE_NAME.search(file.name) or (_has_columns(lines) and not text.lstrip().startswith("<")):
        _refuse_table(head)
    for description, fits in _UNSUPPORTED_LAYOUTS.items():
        if fits(lines):
            refuse(file, f"{description}. {_FORMAT_TEXT_HINT}")


def _has_columns(lines: Lines) -> bool:
    """Return whether nearly all lines have a tab, or the same number of another separator."""
    if _is_common(sum(1 for line in lines if "\t" in line and _TAB.search(line)), lines):
        return True
    histograms = (Counter(len(separator.findall(line)) for line in lines) for separator in _SEPARATORS)
    return any(_is_common(count, lines) for histogram in histograms for width, count in histogram.items() if width)


def _refuse_table(head: Head) -> None:
    fault = head.layout and describe_missing_field(head.layout.names, head.options)
    raise MissingFieldError(
        f"{head.file.name} is not mined: it looks like columns, but {fault or 'no header is found'}. "
        f"If it has no header row, add one; for a word on each line, give --format vertical. {_FORMAT_TEXT_HINT}."
    )
