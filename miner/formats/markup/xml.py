"""Read TEI and similar XML (the BNC, the Spoken BNC2014, OPUS's OpenSubtitles), Europarl, and Word's XML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.markup.elements import MarkupDialect, read_elements
from miner.formats.refusals import refuse_time_stamps
from miner.io.streams import Stream
from miner.text.markup import HTML_INLINE
from miner.text.talk import as_captions, maybe_as_transcript, without_remarks
from miner.text.texts import Text

_PROLOGUE = rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\])?\s*>)*+"
_CORPUS_ROOT = re.compile(_PROLOGUE + rb"<(?:(?i:bncDoc|TEI|teiCorpus)[\s>.]|(?:document|text)[\s>].*?<[su][\s>])")
_DOCX_ROOT = re.compile(_PROLOGUE + rb"<w:document[\s>]")
_EUROPARL_START = re.compile(rb"\s*+(?:[^<\r\n]++\s++){0,3}<(?:CHAPTER|SPEAKER) ID=")
_LANGUAGE_MARK = re.compile(r"\([A-Z]{2}\)(?= +[A-Z])")  # before a speech that was translated
_TEI = MarkupDialect(
    blocks=frozenset("s p u sp ab div head item cell lg opener closer salute signed byline trailer text body".split()),
    inline=HTML_INLINE.union(
        """hi emph foreign name persname placename orgname rs quote ref term title date num choice corr reg expan ex g
        supplied add said unclear mentioned socalled""".split()
    ),
    default_replacement=" ",
    hidden=frozenset(
        """note del fw stage speaker desc figure trunc rdg facsimile standoff castlist gap spangrp interpgrp linkgrp
        timeline fs""".split()
    ),
    replaced=frozenset(("sic", "orig", "abbr")),
    headers=frozenset(("teiheader", "header", "meta")),
    documents=frozenset(("bncdoc", "tei", "tei.2", "document", "text")),
    described=frozenset(("wtext", "stext")),
)
_SUBTITLES = replace(_TEI, postprocess=as_captions)
_GENERIC = replace(_TEI, default_replacement="\n")  # for any other XML, given --format xml
_EUROPARL = MarkupDialect(
    blocks=frozenset(("p",)),
    hidden=frozenset(),
    turn_starts=frozenset(("speaker", "chapter")),
    postprocess=lambda prose: (without_remarks(prose.sub(_LANGUAGE_MARK, "")), []),
)
_DOCX = MarkupDialect(
    blocks=frozenset(("w:p", "w:br", "w:cr")),
    postprocess=maybe_as_transcript,
    spaces=frozenset(("w:tab", "w:nobreakhyphen")),
    hidden=frozenset("w:del w:movefrom w:instrtext w:drawing w:pict mc:alternatecontent".split()),
)


def _read_xml(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    head = Head(stream.file)
    if _EUROPARL_START.match(head.content):
        return read_elements(stream.file, _EUROPARL)
    if not _CORPUS_ROOT.match(head.content):
        return read_elements(stream.file, _GENERIC)
    return read_elements(stream.file, _SUBTITLES if b'<time id="T' in head.content else _TEI)


def _read_docx(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    for item in read_elements(stream.file, _DOCX):
        if isinstance(item, Text):
            refuse_time_stamps(stream.file, item.text)
        yield item


def _recognizes(head: Head) -> bool:
    return bool(_CORPUS_ROOT.match(head.content) or _EUROPARL_START.match(head.content))


XML = Format("xml", _read_xml, _recognizes, needs_parser=True)
DOCX = Format("docx", _read_docx, lambda head: bool(_DOCX_ROOT.match(head.content)), needs_parser=True)
