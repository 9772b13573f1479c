"""The attributes of tags, and the <DOC> tags that Gigaword has, raw or annotated."""

import html
import re

from miner.formats.base import Head
from miner.syntax.documents import Document

_NEAR_THE_START = re.compile(rb"(?is)\s*(<[^>]*>\s*){0,4}<DOC[\s>]|.*?[\r\n]<DOC id=")
_ANNOTATED = re.compile(rb"(?s)(?=.*<(DOC|document)[\s>]).*?<sentences?[\s>/]|[^<]{0,4000}<FILE[ >]")
_USUAL_ATTRIBUTES = re.compile(r'id="([^"&]+)" type="(\w+)" ?')
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def attributes_of(tags: str) -> dict[str, str]:
    """Those that have a value. The first of each name counts."""
    pairs = [(name.lower(), html.unescape("".join(value))) for name, *value in _ATTRIBUTE.findall(tags)]
    return {name: value for name, value in reversed(pairs) if value}


def speaker_of(attributes: dict[str, str]) -> str | None:
    """It is taken out of the attributes."""
    return (attributes.pop("who", "") or attributes.pop("speaker", "")).removeprefix("#") or None


def document_of_tag(attributes: str, file_name: str, place: int) -> Document:
    """The document that a <DOC> tag with these attributes starts."""
    if usual := _USUAL_ATTRIBUTES.fullmatch(attributes):
        return Document(usual[1], file_name, place, usual[2])
    found = attributes_of(attributes)
    return Document(found.pop("id", "") or f"{file_name}@{place}", file_name, place, meta=found)


def is_in_doc_tags(head: Head) -> bool:
    return b"<" in head.content and bool(_ANNOTATED.match(head.content) or _NEAR_THE_START.match(head.content))


def is_annotated(head: Head) -> bool:
    if not is_in_doc_tags(head):
        return False
    if _ANNOTATED.match(head.content):
        has_raw_text = re.search(rb"<(P|TEXT)>\s*[^\s(<]", head.content)
        return b"<tokens" in head.content or not has_raw_text
    # Its first document may be too long for the sentences to show, but it has trees under <TEXT>.
    return bool(re.search(rb"<P>\s*\( \(", head.content))
