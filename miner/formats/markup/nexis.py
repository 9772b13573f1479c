"""Divide an export from Nexis or LexisNexis into its articles, and take their fields out of the text."""

import re
from collections.abc import Iterator

from miner.errors import Problem
from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.sections import read_parts
from miner.io.streams import Stream
from miner.syntax.documents import Document
from miner.text.prose import Prose
from miner.text.speakers import SHORT_MONTH
from miner.text.talk import maybe_as_transcript
from miner.text.texts import Text

END_OF_ARTICLE = rb"End of Document(?:</w:t>|(?=\s*[\r\n<]))|\n(?= *+\d+ of \d+ DOCUMENTS)"  # where a large file is cut
_ARTICLE_EDGE = re.compile(r"(?m)^[ \t\f]*+(?:End of Document|\d+ of \d+ DOCUMENTS?)[ \t]*+$")
_LENGTH = re.compile(r"(?im)^[ \t]*+(?:Length: *\d+ words|Load-Date:)")
_NAMES = "byline|section|length|dateline|highlight|headline|show|anchors|guests|source|edition"
_LATER_NAMES = "load-date|language|publication-type|document-type|journal-code|subject|geographic|industry|url|graphic"
_VALUE = r"[ \t]*+(?P<value>.*(?:\n(?![ \t]*+[\w-]+:|Body\b)[ \t]*+\S.*)*+)"  # it may be wrapped
_FIELD = re.compile(rf"(?im)^[ \t]*+(?P<name>{_NAMES}|{_LATER_NAMES}):{_VALUE}")
_OPENING_FIELDS = re.compile(rf"(?im)(?:^[ \t]*+(?:{_NAMES}):{_VALUE}\s*\n)++")
_BODY = re.compile(r"(?m)^[ \t]*+Body[ \t]*+$")
_BODY_END = re.compile(
    rf"(?m)^[ \t]*+(?:(?:Classification|Graphic)[ \t]*+$|(?:Load-Date|Language|{_LATER_NAMES.upper()}):)"
)
_DATE_LINE = re.compile(rf"(?m)^[ \t]*+(?P<date>(?:\w+day,? )?(?:\d\d? )?{SHORT_MONTH}[a-z]*(?: \d\d?)?,? \d{{4}})\b.*")
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*+\S.*)*+")
_LINE = re.compile(r"\S.*")


def is_export(text: str) -> bool:
    has_cue = "End of Document" in text or " DOCUMENT" in text
    return has_cue and bool(_ARTICLE_EDGE.search(text) and _LENGTH.search(text))


def articles(part: Document, prose: Prose, may_be_wrapped: bool = False) -> Iterator[Text]:
    """Yield the headline and body of each article in a part of an export. A cover page is no article."""
    edges = [0, *(edge for mark in _ARTICLE_EDGE.finditer(prose.text) for edge in mark.span()), len(prose.text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        article = prose[start:end]
        is_cover = part.origin + start == 0 and end < len(prose.text) and not _LENGTH.search(article.text)
        if article.text.strip() and not is_cover:
            place = part.origin + article.start_of(0)
            document = Document(f"{part.file_name}@{place}", part.file_name, place, origin=part.origin)
            said, turns = maybe_as_transcript(_take_fields(document, article), may_be_wrapped)
            yield Text.of_prose(document, said, turns=turns)


def _take_fields(document: Document, article: Prose) -> Prose:
    """Put an article's fields in its document, and return its headline and body."""
    text = article.text
    fields = _OPENING_FIELDS.search(text)
    body = _BODY.search(text) or fields
    start = body.end() if body else 0
    end = body_end.start() if (body_end := _BODY_END.search(text, start)) else len(text)
    heading_end = min(fields.start(), start) if fields else start
    headline = 0, 0
    if date := next(reversed(list(_DATE_LINE.finditer(text, 0, heading_end))), None):
        before = list(_LINE.finditer(text, 0, date.start()))
        after = list(_PARAGRAPH.finditer(text, date.start(), heading_end))[1:]
        # Nexis Uni, which marks the body, has the headline above the paper's name. LexisNexis has it below the date.
        candidates = after[-1:] if body is fields else before[-2:-1]
        headline = candidates[0].span() if candidates else headline
        document.meta = {"date": date["date"]} | ({"source": before[-1][0].strip()} if before else {})
    document.meta |= {"title": " ".join(text[slice(*headline)].split())} if headline[1] else {}
    for field in (*_FIELD.finditer(text, 0, start), *_FIELD.finditer(text, end)):
        document.meta.setdefault(field["name"].lower(), " ".join(field["value"].split()))
    return article.edited([(0, headline[0], ""), (headline[1], start, "\n\n"), (end, len(text), "")])


def _recognizes(head: Head) -> bool:
    has_cue = b"End of Document" in head.content or b" DOCUMENT" in head.content
    return has_cue and is_export(b"\n".join(head.content.splitlines()).decode("latin-1"))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    name = stream.file.name
    for part in read_parts(stream.file, END_OF_ARTICLE):
        if isinstance(part, Problem):
            yield part
        elif part.in_range:
            yield from articles(Document(name, name, part.place, origin=part.place), part.prose, may_be_wrapped=True)


FORMAT = Format("nexis", _read, _recognizes, needs_parser=True, split=Split.FROM_THE_START)
