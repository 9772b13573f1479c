"""Parse the attributes of tags, and handle the <DOC> elements of raw and annotated Gigaword."""

import html
import re

from miner.formats.base import Head
from miner.syntax.documents import Document

_EARLY_DOC_TAG = re.compile(rb"(?is)\s*(<[^>]*>\s*){0,4}<DOC[\s>]|.*?[\r\n]<DOC id=")
_ANNOTATION_TAGS = re.compile(rb"(?s)(?=.*<(DOC|document)[\s>]).*?<sentences?[\s>/]|[^<]{0,4000}<FILE[ >]")
_USUAL_ATTRIBUTES = re.compile(r'id="([^"&]+)" type="(\w+)" ?')
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def attributes_of(tags: str) -> dict[str, str]:
    """Return the attributes that have a value, by lower-case name. Of several with one name, the first is kept."""
    pairs = [(name.lower(), html.unescape("".join(value))) for name, *value in _ATTRIBUTE.findall(tags)]
    return {name: value for name, value in reversed(pairs) if value}


def pop_speaker(attributes: dict[str, str]) -> str | None:
    return (attributes.pop("who", "") or attributes.pop("speaker", "")).removeprefix("#") or None


def document_of_tag(attributes: str, file_name: str, place: int) -> Document:
    """Return the document that a <DOC> tag with these attributes starts."""
    if usual := _USUAL_ATTRIBUTES.fullmatch(attributes):
        return Document(usual[1], file_name, place, usual[2])
    fields = attributes_of(attributes)
    return Document(fields.pop("id", "") or f"{file_name}@{place}", file_name, place, meta=fields)


def skip_message(document: Document, fault: str) -> str:
    return f"The document at byte {document.place} is skipped: {fault}. Mend or replace it."


def is_in_doc_tags(head: Head) -> bool:
    return b"<" in head.content and bool(_ANNOTATION_TAGS.match(head.content) or _EARLY_DOC_TAG.match(head.content))


def is_annotated_gigaword(head: Head) -> bool:
    if not is_in_doc_tags(head):
        return False
    if _ANNOTATION_TAGS.match(head.content):
        has_raw_text = re.search(rb"<(P|TEXT)>\s*[^\s(<]", head.content)
        return b"<tokens" in head.content or not has_raw_text
    # The first document's <sentences> may lie beyond the head, but its trees under <TEXT> come before them.
    return bool(re.search(rb"<P>\s*\( \(", head.content))
