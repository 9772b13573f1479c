"""Write the same documents in each layout that needs a parser, so that the readers can be timed and tested."""

import csv
import html
import io
import json
import tarfile
import textwrap
import zipfile
from collections.abc import Callable, Iterable
from typing import NamedTuple

from miner.syntax.spelling import detokenize

TokenLists = list[list[str]]  # a document, as the tokens of each sentence


class Layout(NamedTuple):
    file_name: str
    document: Callable[[int, TokenLists], str]  # writes a document, given its id
    header: str = ""
    footer: str = ""

    def content(self, documents: Iterable[TokenLists]) -> bytes:
        return "".join([self.header, *map(self.document, range(1000, 10**9), documents), self.footer]).encode()


def _fill(template: str, pieces: Iterable[str]) -> str:
    """Fill the template with each piece in turn, and concatenate the results."""
    return "".join(map(template.format, pieces))


def _lines(sentences: TokenLists, template: str = "{}\n") -> str:
    return _fill(template, map(detokenize, sentences))


def _escaped(sentences: TokenLists, template: str) -> str:
    return _fill(template, (html.escape(detokenize(tokens), quote=False) for tokens in sentences))


def _wrapped(sentences: TokenLists) -> str:
    return _fill("{}\n\n", (textwrap.fill(detokenize(tokens), 70, break_on_hyphens=False) for tokens in sentences))


def _csv_row(*cells: object) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(cells)
    return row.getvalue()


def _tokens(sentences: TokenLists, per_sentence: str, per_token: str, escape: Callable[[str], str] = str) -> str:
    return _fill(per_sentence, (_fill(per_token, map(escape, tokens)) for tokens in sentences))


def _utterances(n: int, sentences: TokenLists) -> str:
    turns = (
        {"id": f"{n}-{k}", "conversation_id": str(n), "speaker": "AB"[k % 2], "text": detokenize(tokens)}
        for k, tokens in enumerate(sentences)
    )
    return _fill("{}\n", map(json.dumps, turns))


LAYOUTS = {
    "jsonl": Layout("x.jsonl", lambda n, s: json.dumps({"id": n, "text": _lines(s)}) + "\n"),
    "csv": Layout("x.csv", lambda n, s: _csv_row(n, "2001-03-05", _lines(s)), "id,date,text\n"),
    "convokit": Layout("utterances.jsonl", _utterances),
    "coca": Layout("text.txt", lambda n, s: f"@@{n} {_tokens(s, '<p> {}', '{} ')}\n"),
    "wlp": Layout("wlp.txt", lambda n, s: f"{n}\t@@{n}\t\t\n" + _tokens(s, "{}", f"{n}\t{{0}}\t{{0}}\tnn1\n")),
    "vertical": Layout(
        "x.vrt", lambda n, s: f'<doc id="{n}">\n' + _tokens(s, "<s>\n{}</s>\n", "{0}\tNN\t{0}\n") + "</doc>\n"
    ),
    "tagged": Layout("x.pos", lambda n, s: _tokens(s, "{}\n\n", "{}/nn ")),
    "xml": Layout(
        "x.xml",
        lambda n, s: f'<TEI id="{n}">' + _tokens(s, "<s>{}</s>\n", '<w pos="NN">{} </w>', html.escape) + "</TEI>\n",
        "<teiCorpus>\n",
        "</teiCorpus>\n",
    ),
    "docx": Layout(
        "document.xml",
        lambda n, s: _escaped(s, "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"),
        "<w:document><w:body>",
        "</w:body></w:document>",
    ),
    "chat": Layout("x.cha", lambda n, s: "@UTF8\n@Begin\n" + _tokens(s, "*MOT:\t{}\n%com:\tnone\n", "{} ") + "@End\n"),
    "subtitles": Layout("x.srt", lambda n, s: _lines(s, f"{n}\n00:00:01,000 --> 00:00:02,000\n{{}}\n\n")),
    "transcript": Layout("talk.txt", lambda n, s: _lines(s, "JOAN: {}\n")),
    "nexis": Layout(
        "news.txt",
        lambda n, s: f"{n} of 9999 DOCUMENTS\n\nThe Post\n\nMay 3, 2001\n\nLENGTH: 99 words\n\n{_wrapped(s)}",
    ),
    "gutenberg": Layout(
        "book.txt",
        lambda n, s: _wrapped(s),
        "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n",
        "*** END OF THE PROJECT GUTENBERG EBOOK X ***\n",
    ),
    "html": Layout("x.html", lambda n, s: _escaped(s, '<p class="a">{}</p>\n'), "<html><body>\n", "</body></html>\n"),
    "markdown": Layout("x.md", lambda n, s: _wrapped(s)),
    "wet": Layout("x.wet", lambda n, s: f"WARC/1.0\nWARC-Type: conversion\nWARC-Record-ID: <{n}>\n\n{_lines(s)}\n\n"),
    "sgml": Layout("wiki_00", lambda n, s: f'<doc id="{n}" title="X">\nX\n\n' + _escaped(s, "{}\n") + "</doc>\n"),
}


def zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members:
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tarred(members: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, member in members:
            entry = tarfile.TarInfo(name)
            entry.size = len(member)
            archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()
